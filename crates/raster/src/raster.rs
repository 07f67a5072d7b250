use crate::colour_model::{ColourModel, Photometric};
use crate::formats::{Decoded, Format};
use crate::limits::{PIECE_SIDE, check_memory};
use crate::note::Note;
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::pixel_size::PixelSize;
use crate::pixels::{Pixels, bytes_per_sample};
use crate::tiff::{Georeference, Tiff};
use chromarank_colour::{Depth, Image, Rect};
use chromarank_file::{Problem, Result, in_file, refuse};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Small images arrive whole in the read that tells their format.
const FIRST_READ: u64 = 256 << 10;

/// Reads a whole image, upright. The content tells the format, not the extension.
pub fn read_image(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Image<'static>> {
    Raster::open(path, options)?.into_image()
}

/// An open image, read a rectangle at a time, from any number of threads.
///
/// A TIFF is decoded as it is read. Other formats are decoded when they are opened.
pub struct Raster {
    pub(crate) path: PathBuf,
    pub(crate) model: ColourModel,
    source: Source,
    orientation: Orientation,
    /// The bands still to pick after decoding, from 0. Empty keeps all.
    picked: Vec<usize>,
    pub(crate) memory_limit: usize,
}

enum Source {
    Whole(Pixels, Option<PixelSize>),
    Tiff(Box<Tiff>),
}

impl Raster {
    /// Opens an image. A header that is past the limits is refused before any decoding.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        in_file(path, || {
            let (source, model, orientation) = open_source(path, options)?;
            let (path, memory_limit) = (path.to_owned(), options.memory_limit);
            Self { path, model, source, orientation, picked: Vec::new(), memory_limit }
                .with_bands(&options.bands)
        })
    }

    fn with_bands(mut self, named: &[usize]) -> Result<Self, Problem> {
        if named.is_empty() {
            return Ok(self);
        }
        let channels = self.channels();
        self.picked = self.model.choose_bands(named, channels)?;
        // Three bands of a hyperspectral scene should not cost the memory of all.
        if let (Source::Tiff(tiff), Photometric::Direct) =
            (&mut self.source, &self.model.photometric)
        {
            let alpha = self.model.alpha.map(|_| channels - 1);
            tiff.keep_channels(self.picked.drain(..).chain(alpha));
        }
        Ok(self)
    }

    /// What was set aside or decided when it was opened, in a fixed order.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::from_iter(self.model.notes());
        if let Source::Tiff(tiff) = &self.source {
            notes.extend(tiff.notes());
        }
        notes.extend((!self.orientation.is_upright()).then_some(Note::Turned));
        notes
    }

    /// The number of columns, once upright.
    pub fn width(&self) -> usize {
        self.bounds().width
    }

    /// The number of rows, once upright.
    pub fn height(&self) -> usize {
        self.bounds().height
    }

    /// The rectangle of all its pixels.
    pub fn bounds(&self) -> Rect {
        let (width, height) = self.orientation.turn(self.stored_size());
        Rect::of_size(width, height)
    }

    /// The number of bands that [`read`](Self::read) gives.
    pub fn bands(&self) -> usize {
        if self.picked.is_empty() { self.model.bands(self.channels()) } else { self.picked.len() }
    }

    /// The type of the samples that [`read`](Self::read) gives.
    pub fn depth(&self) -> Depth {
        self.model.depth(match &self.source {
            Source::Whole(pixels, _) => pixels.samples.depth(),
            Source::Tiff(tiff) => tiff.depth(),
        })
    }

    /// A width and height in which to walk the image row by row, so that each part of the file is
    /// decoded about once. That is 1024 x 1024, but for very wide strips or very many bands.
    pub fn piece_size(&self) -> (usize, usize) {
        let pixel_bytes = self.channels() * bytes_per_sample(self.depth());
        let side = PIECE_SIDE / pixel_bytes.div_ceil(32).isqrt().next_power_of_two();
        let rows = match &self.source {
            Source::Whole(..) => side,
            Source::Tiff(tiff) => side.min(tiff.piece_rows()),
        };
        self.orientation.turn((side, rows))
    }

    /// Where a GeoTIFF lies on the Earth.
    pub fn georeference(&self) -> Option<&Georeference> {
        match &self.source {
            // The tags describe the stored grid, not the turned one.
            Source::Tiff(tiff) if self.orientation.is_upright() => tiff.georeference.as_ref(),
            _ => None,
        }
    }

    /// The size of a pixel once upright, if a microscope or a calibrated resolution gives it.
    pub fn pixel_size(&self) -> Option<PixelSize> {
        let stored = match &self.source {
            Source::Whole(_, pixel_size) => (*pixel_size)?,
            Source::Tiff(tiff) => tiff.pixel_size?,
        };
        let (width, height) = self.orientation.turn((stored.width, stored.height));
        Some(PixelSize { width, height })
    }

    /// Whether the file has a way to leave pixels out, such as alpha or a no-data value.
    pub fn can_mask(&self) -> bool {
        self.stored(Rect::of_size(1, 1)).is_ok_and(|(_, mask)| mask.is_some())
    }

    /// The part of the image that lies in `rect`. Transparent, no-data and absent pixels are masked.
    pub fn read(&self, rect: Rect) -> Result<Image<'static>> {
        in_file(&self.path, || {
            self.stored(rect).and_then(|(pixels, mask)| self.interpret(pixels, mask))
        })
    }

    /// The whole image, without the copy that [`read`](Self::read) makes.
    pub fn into_image(mut self) -> Result<Image<'static>> {
        let Source::Whole(pixels, _) = &mut self.source else { return self.read(self.bounds()) };
        let samples = std::mem::replace(&mut pixels.samples, Vec::<u8>::new().into());
        let stored = self.orientation.apply(Pixels { samples, ..*pixels });
        let mask = self.model.mask(&stored);
        in_file(&self.path, || self.interpret(stored, mask))
    }

    /// The channels in `rect` as the file has them, but upright, and which pixels count.
    pub(crate) fn stored(&self, rect: Rect) -> Result<(Pixels, Option<Vec<bool>>), Problem> {
        let rect = rect.intersect(self.bounds());
        if rect.area() == 0 {
            refuse!("has no pixels in {rect:?}; read within its bounds");
        }
        let rect = self.orientation.stored_rect(rect, self.stored_size());
        let (pixels, coverage) = match &self.source {
            Source::Whole(pixels, _) => (pixels.crop(rect), None),
            Source::Tiff(tiff) => (tiff.read(rect)?, tiff.coverage(rect)?),
        };
        let pixels = self.orientation.apply(pixels);
        let mut mask = self.model.mask(&pixels);
        if let Some(coverage) = coverage.map(|coverage| self.orientation.apply(coverage)) {
            let mask = mask.get_or_insert_with(|| vec![true; rect.area()]);
            mask.iter_mut()
                .zip(coverage.bytes())
                .for_each(|(flag, &covered)| *flag &= covered != 0);
        }
        Ok((pixels, mask))
    }

    fn interpret(
        &self,
        stored: Pixels,
        mask: Option<Vec<bool>>,
    ) -> Result<Image<'static>, Problem> {
        check_memory(&[stored.width, stored.height, self.bands()], self.memory_limit)?;
        let bands = self.model.to_bands(stored)?;
        if self.picked.is_empty() { bands } else { bands.pick(&self.picked) }.into_image(mask)
    }

    /// Its bounds with any information bar that was cut off.
    pub(crate) fn uncut_bounds(&self) -> Rect {
        match &self.source {
            Source::Whole(..) => self.bounds(),
            Source::Tiff(tiff) => Rect::of_size(self.width(), self.height() + tiff.bar_rows),
        }
    }

    fn stored_size(&self) -> (usize, usize) {
        match &self.source {
            Source::Whole(pixels, _) => (pixels.width, pixels.height),
            Source::Tiff(tiff) => tiff.size(),
        }
    }

    pub(crate) fn channels(&self) -> usize {
        match &self.source {
            Source::Whole(pixels, _) => pixels.channels,
            Source::Tiff(tiff) => tiff.channels(),
        }
    }
}

fn open_source(
    path: &Path,
    options: &ReadOptions,
) -> Result<(Source, ColourModel, Orientation), Problem> {
    let mut file = File::open(path).map_err(Problem::Read)?;
    let length = file.metadata().map_err(Problem::Read)?.len();
    let mut bytes = Vec::with_capacity(length.min(FIRST_READ) as usize);
    (&file).take(FIRST_READ).read_to_end(&mut bytes).map_err(Problem::Read)?;
    match Format::of(&bytes) {
        Some(Format::Tiff) => {
            let (tiff, model, orientation) = Tiff::open(file, length, options)?;
            Ok((Source::Tiff(Box::new(tiff)), model, orientation))
        }
        Some(Format::Whole(decode)) => {
            if let Some(page) = options.page.filter(|&page| page != 1) {
                refuse!("page {page} cannot be read from this format, only page 1");
            }
            if bytes.len() as u64 == FIRST_READ {
                check_memory(&[length.try_into().unwrap_or(usize::MAX)], options.memory_limit)?;
                file.read_to_end(&mut bytes).map_err(Problem::Read)?;
            }
            let Decoded { pixels, model, orientation, pixel_size } =
                chromarank_file::contained(|| decode(&bytes, options))?;
            Ok((Source::Whole(pixels, pixel_size), model, orientation))
        }
        Some(Format::Unsupported(name)) => Err(Problem::Unsupported(format!("the {name} format"))),
        None if bytes.is_empty() => Err(Problem::damaged("it is empty")),
        None => refuse!(
            "is not a PNG, JPEG, JPEG 2000, TIFF, BMP, PNM, WebP or Sun raster image; \
             convert it to one"
        ),
    }
}
