//! The layers that are images. Each is a file, and a way to paint rows of scores into it.

use super::scores::Rows;
use super::write::Sink;
use super::{Layer, NO_DATA, ScoreMap, heated};
use crate::Result;
use crate::legend::MapKind;
use chromarank_colour::{Depth, Range, Rect, Samples};
use chromarank_io::{ImageWriter, Metadata, Output, PixelFormat};
use rayon::prelude::*;

struct Painter<P> {
    writer: ImageWriter,
    paint: P,
}

impl<P: Fn(Rows) -> Result<Samples> + Send> Sink for Painter<P> {
    fn push(&mut self, rows: Rows) -> Result<()> {
        Ok(self.writer.write_rows((self.paint)(rows)?)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.writer.finish()?)
    }
}

impl ScoreMap<'_> {
    pub(super) fn overlay(&self, output: Output) -> Result<Box<dyn Sink + '_>> {
        let range = match self.picture.layout().0 {
            Depth::U8 => Range::BYTE,
            depth => self.picture.extremes()?.range(depth),
        };
        let colours = self.legend.table([0; 3], |class| class.colour);
        self.painter(Layer::Overlay, output, PixelFormat::Rgb8, Metadata::default(), move |rows| {
            let (mut rgb, width) = (self.picture.read(rows.rect)?.to_rgb8(range), rows.rect.width);
            let is_heat_map = self.legend.kind == MapKind::Faults;
            rgb.as_chunks_mut().0.par_chunks_mut(width).enumerate().for_each(|(row, pixels)| {
                for (at, pixel) in (row * width..).zip(pixels) {
                    *pixel = match rows.classes[at] {
                        class if is_heat_map => heated(*pixel, class, rows.novelty[at]),
                        NO_DATA => [0; 3],
                        class => tinted(*pixel, colours[class]),
                    };
                }
            });
            Ok(rgb.into())
        })
    }

    pub(super) fn labels(&self, output: Output) -> Result<Box<dyn Sink + '_>> {
        let legend = &self.legend;
        // Many readers turn a PNG's palette into colours, which suits only those who painted.
        let has_palette = match legend.kind {
            MapKind::Windows | MapKind::Faults => false,
            MapKind::Pixels { is_painted } => is_painted || !is_png(&output),
        };
        let palette = (legend.is_narrow && has_palette).then(|| {
            let mut palette = Box::new([[0; 3]; 256]);
            legend
                .classes
                .iter()
                .for_each(|class| palette[usize::from(class.value)] = class.colour);
            palette
        });
        // A no-data value makes every other a class, even after an editor has broken our mark.
        let is_doubtful = legend.classes.iter().any(|class| matches!(class.value, 0 | 255));
        let no_data =
            (is_doubtful || self.picture.may_have_gaps()).then_some(legend.no_data.into());
        let format = if legend.is_narrow { PixelFormat::Grey8 } else { PixelFormat::Grey16 };
        let values = legend.table(legend.no_data, |class| class.value);
        let metadata = Metadata { palette, no_data, ..Metadata::default() };
        self.painter(Layer::Labels, output, format, metadata, move |rows| {
            let labels = rows.classes.iter().map(|&class| values[class]);
            Ok(match legend.is_narrow {
                true => Vec::from_iter(labels.map(|label| label as u8)).into(),
                false => Vec::from_iter(labels).into(),
            })
        })
    }

    pub(super) fn confidence(&self, output: Output) -> Result<Box<dyn Sink + '_>> {
        // Windows have 0 for unknown too, which must not be hidden.
        let no_data = (self.legend.kind != MapKind::Windows).then_some(0.0);
        let metadata = Metadata { no_data, ..Metadata::default() };
        self.painter(Layer::Confidence, output, PixelFormat::Grey8, metadata, |rows| {
            let level = |&share: &f32| ((255.0 * share + 0.5) as u8).max(u8::from(share > 0.0));
            Ok(Vec::from_iter(rows.confidence.iter().map(level)).into())
        })
    }

    pub(super) fn novelty(&self, output: Output) -> Result<Box<dyn Sink + '_>> {
        let metadata = Metadata { no_data: Some(f64::NAN), ..Metadata::default() };
        self.painter(Layer::Novelty, output, PixelFormat::Float32, metadata, |rows| {
            Ok(rows.novelty.into())
        })
    }

    fn painter<'s>(
        &self,
        layer: Layer,
        output: Output,
        format: PixelFormat,
        mut metadata: Metadata,
        paint: impl Fn(Rows) -> Result<Samples> + Send + 's,
    ) -> Result<Box<dyn Sink + 's>> {
        let Rect { width, height, .. } = self.bounds();
        metadata.georeference = self.picture.georeference().cloned();
        metadata.pixel_size = self.picture.pixel_size;
        // Some readers add a channel to a PNG that has a transparent value.
        metadata.no_data.take_if(|_| is_png(&output) && !self.picture.may_have_gaps());
        let mut writer = ImageWriter::with_metadata(output, width, height, format, metadata)?;
        writer.set_kind(&match layer {
            Layer::Labels => format!("{}:{}", layer.mark(), self.legend.unknown.value),
            _ => layer.mark().into(),
        })?;
        Ok(Box::new(Painter { writer, paint }))
    }
}

fn is_png(output: &Output) -> bool {
    output.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Over grey, so that the picture's own colours cannot pass for another class's.
fn tinted([r, g, b]: [u8; 3], colour: [u8; 3]) -> [u8; 3] {
    colour.map(|tint| tint.midpoint(r.midpoint(b).midpoint(g)))
}
