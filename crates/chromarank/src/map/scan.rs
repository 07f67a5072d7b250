//! Scores the windows of a picture, a block at a time.

use super::windows::{Answer, Axis, WindowGrid};
use crate::describe::Converted;
use crate::sample::is_covered;
use crate::source::{Colour, OpenPicture};
use crate::{Error, Input, Misuse, Model, Monitor, Result};
use chromarank_colour::Rect;
use chromarank_texture::TextureError;
use chromarank_texture::pyramid::{ALIGNMENT, MARGIN};
use rayon::prelude::*;

/// The most windows in a map.
const MAX_WINDOWS: usize = 1 << 25;

/// Windows along each side of a block, whose counts are held and classified together.
const BLOCK: usize = 16;

impl Model {
    /// The side of the windows that it maps: that of what it was trained on.
    pub fn window(&self) -> Option<usize> {
        match self.input() {
            Input::Images { window, .. } => Some(*window),
            _ => None,
        }
    }

    /// The stride of a map, and how many pixels around a chunk of the picture its scores depend on.
    /// Chunks that start at multiples of the stride can be mapped apart. Only windows have a
    /// stride to choose, and another model gives the multiple that its chunks start at.
    pub fn stride_and_margin(&self, stride: Option<usize>) -> Result<(usize, usize)> {
        if let Input::Pixels { .. } | Input::Parts { .. } = self.input() {
            return stride.map_or(Ok((ALIGNMENT, MARGIN)), |_| Err(Misuse::StrideForPixels.into()));
        }
        let (side, alignment) =
            (self.window().unwrap_or(0), self.describer()?.extractor.alignment());
        // Windows share their counting at multiples of the alignment.
        let half = side / 2;
        match stride.unwrap_or(if half < alignment { half.max(1) } else { half - half % alignment })
        {
            0 => Err(Misuse::Stride.into()),
            stride => Ok((stride, side.next_multiple_of(stride).saturating_add(stride))),
        }
    }

    pub(super) fn scan(
        &self,
        picture: &OpenPicture,
        stride: Option<usize>,
        monitor: &dyn Monitor,
    ) -> Result<WindowGrid> {
        let (describer, (stride, _)) = (self.describer()?, self.stride_and_margin(stride)?);
        let side = self.window().unwrap_or(0).max(1);
        let Rect { width, height, .. } = picture.bounds();
        if width.min(height) < side {
            return Err(Error::SmallerThanWindow { width, height, side });
        } else if width.div_ceil(stride) * height.div_ceil(stride) > MAX_WINDOWS {
            return Err(Error::invalid(format!(
                "a stride of {stride} gives more than {MAX_WINDOWS} windows; use a larger one"
            )));
        }
        let stride = stride.min(width.max(height));
        let (across, down) = (Axis::new(width, side, stride), Axis::new(height, side, stride));
        let converted = describer.convert(picture, monitor)?;

        let (part_width, part_height) = picture.part_size();
        let per_block = |part: usize| (part / stride).clamp(1, BLOCK);
        let grid = Rect::of_size(across.starts.len(), down.starts.len());
        let blocks: Vec<_> = grid.tiles(per_block(part_width), per_block(part_height)).collect();
        monitor.begin("mapping", blocks.len());
        let mut answers = vec![Answer::NONE; grid.area()];
        // A few blocks at a time and in order, which keeps the reader's cache useful.
        for batch in blocks.chunks(4 * rayon::current_num_threads()) {
            let features = |block: &Rect| {
                let (xs, ys) = (&across.starts[block.columns()], &down.starts[block.rows()]);
                describe_block(&converted, side, xs, ys).inspect(|_| monitor.step())
            };
            let features: Vec<_> = batch.par_iter().map(features).collect::<Result<_>>()?;
            let places = batch.iter().flat_map(|block| block.tiles(1, 1));
            for (place, outcome) in
                places.zip(self.classify(features.into_iter().flatten().collect()))
            {
                match outcome {
                    Ok(answer) => answers[place.y * grid.width + place.x] = Answer::new(&answer),
                    Err(
                        Error::NoWindowInMask { .. }
                        | Error::Texture(TextureError::TooSmall { .. }),
                    ) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(WindowGrid { across, down, answers, fill_range: converted.fill_range })
    }
}

fn describe_block(
    converted: &Converted,
    side: usize,
    xs: &[usize],
    ys: &[usize],
) -> Result<Vec<Result<Vec<f64>>>> {
    let extractor = &converted.describer.extractor;
    let span = |starts: &[usize]| starts[0]..starts[starts.len() - 1] + side;
    let rect = Rect::spanning(span(xs), span(ys));
    let within =
        |starts: &[usize]| starts.iter().map(|start| start - starts[0]).collect::<Vec<_>>();
    let (image, xs, ys) = (converted.read(rect)?, within(xs), within(ys));
    let has_colour = converted.colour_in(rect)? != Colour::None;
    let placed = |window: Rect| Rect { x: rect.x + window.x, y: rect.y + window.y, ..window };
    let is_whole = image.validity(image.bounds(), &mut Vec::new()).is_none();
    let windows =
        ys.iter().flat_map(|&y| xs.iter().map(move |&x| Rect { x, y, width: side, height: side }));
    let features = |(counts, window): (Vec<u64>, Rect)| match is_whole || is_covered(&image, window)
    {
        true if has_colour && converted.colour_in(placed(window))? == Colour::Speck => {
            converted.features(placed(window))
        }
        true => Ok(extractor.finish(&counts)?),
        false => Err(Error::NoWindowInMask { side }),
    };
    Ok(extractor
        .window_counts(&image, side, &xs, &ys)?
        .into_iter()
        .zip(windows)
        .map(features)
        .collect())
}
