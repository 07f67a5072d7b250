use crate::note::Note;
use crate::options::ReadOptions;
use crate::raster::Raster;
use crate::tiff::Georeference;
use chromarank_colour::Rect;
use chromarank_file::Result;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// The grid of an image's pixels, which its masks must fit.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) bounds: Rect,
    /// With any information bar that was cut off.
    uncut: Rect,
    is_turned: bool,
    pub(crate) georeference: Option<Georeference>,
    pub(crate) memory_limit: usize,
}

impl Grid {
    /// That of an image in memory. Of `options`, only the limit applies.
    pub fn new(bounds: Rect, options: &ReadOptions) -> Self {
        let memory_limit = options.memory_limit;
        Self { bounds, uncut: bounds, is_turned: false, georeference: None, memory_limit }
    }

    /// That of an open image.
    pub fn of(image: &Raster) -> Self {
        Self {
            bounds: image.bounds(),
            uncut: image.uncut_bounds(),
            is_turned: image.notes().contains(&Note::Turned),
            georeference: image.georeference().cloned(),
            memory_limit: image.memory_limit,
        }
    }

    /// That of an image file. A TIFF or an ordinary PNG is not decoded for it.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        match plain_png_bounds(path.as_ref()) {
            Some(bounds) => Ok(Self::new(bounds, options)),
            None => Raster::open(path, options).map(|image| Self::of(&image)),
        }
    }

    /// The rectangle of all its pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Why a mask with those bounds does not fit, if it does not.
    pub(crate) fn misfit(&self, found: Rect, mask_is_turned: bool) -> Option<String> {
        let why_swapped = match (self.is_turned, mask_is_turned) {
            (true, _) => "the image's EXIF orientation turned it upright",
            (_, true) => "the mask's EXIF orientation turned it",
            _ => "its rows and columns are exchanged",
        };
        (found != self.uncut).then(|| misfit(found, self.bounds, why_swapped))?
    }
}

/// Why a mask with the bounds `found` does not fit an image, if it does not.
pub(crate) fn misfit(found: Rect, image: Rect, why_swapped: &str) -> Option<String> {
    let Rect { width, height, .. } = image;
    let advice = match found == Rect::of_size(height, width) {
        true => format!("{why_swapped}, so turn the mask to match what a viewer shows"),
        false => "save both at the same size".into(),
    };
    let size = format!("{} x {} pixels", found.width, found.height);
    (found != image)
        .then(|| format!("the mask is {size} but its image is {width} x {height}; {advice}"))
}

/// `None` for any other file, and for a PNG that EXIF may turn.
fn plain_png_bounds(path: &Path) -> Option<Rect> {
    let reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    crate::limits::check_image(width, height, 1).ok()?;
    reader.info().exif_metadata.is_none().then_some(Rect::of_size(width, height))
}
