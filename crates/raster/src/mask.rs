use crate::colour_model::{ColourModel, Photometric};
use crate::grid::{Grid, misfit};
use crate::note::Note;
use crate::options::ReadOptions;
use crate::pixels::{Pixels, Sample};
use crate::raster::Raster;
use chromarank_colour::{Rect, with_samples};
use chromarank_file::{Problem, Result, in_file, refuse};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Lossy compression leaves faint values around each edge. Up to this, they count as 0.
const FAINT: f64 = 127.0;
/// In a lossy file, values that are this near were one value.
const LOSSY_NOISE: f64 = 32.0;
/// The most values that a message lists.
const LISTED: usize = 6;

/// An image that says which pixels of another count, or which region each belongs to.
pub struct Mask {
    pub(crate) raster: Raster,
    /// Those of its image, which leave out any information bar.
    bounds: Rect,
    /// The palette index of the background, or 0.
    pub(crate) black: u32,
    /// Whether it is known to be neither empty nor a mask that hides nothing.
    usable: AtomicBool,
}

impl Mask {
    /// Opens the mask of an image with those `bounds`. Of `options`, only the limit applies.
    ///
    /// For an image from a file, [`open_for`](Self::open_for) knows more.
    pub fn open(path: impl AsRef<Path>, bounds: Rect, options: &ReadOptions) -> Result<Self> {
        let mask = Self::of_any_size(path.as_ref(), bounds, options.memory_limit)?;
        let why_swapped = "if the image is a photo, EXIF may have turned it";
        let misfit = misfit(mask.raster.bounds(), bounds, why_swapped);
        mask.unless(misfit)
    }

    /// Opens the mask of `image`. It may include an information bar that was cut off the image.
    pub fn open_for(path: impl AsRef<Path>, image: &Raster) -> Result<Self> {
        Self::open_on(path, &Grid::of(image))
    }

    /// Opens the mask of an image with that grid.
    pub fn open_on(path: impl AsRef<Path>, grid: &Grid) -> Result<Self> {
        let mask = Self::of_any_size(path.as_ref(), grid.bounds, grid.memory_limit)?;
        let misfit = grid.misfit(mask.raster.bounds(), mask.raster.notes().contains(&Note::Turned));
        mask.unless(misfit)
    }

    fn of_any_size(path: &Path, bounds: Rect, memory_limit: usize) -> Result<Self> {
        let raster = Raster::open(path, &ReadOptions { memory_limit, ..ReadOptions::default() })?;
        in_file(path, || match raster.bands() {
            1 | 3 => {
                Ok(Self { black: black_index(&raster.model), raster, bounds, usable: false.into() })
            }
            bands => refuse!("the mask has {bands} bands; save it as a grey or RGB image"),
        })
    }

    fn unless(self, misfit: Option<String>) -> Result<Self> {
        match misfit {
            Some(reason) => Err(Problem::Invalid(reason).at(&self.raster.path)),
            None => Ok(self),
        }
    }

    /// One flag a pixel of `rect`: `true` unless it is 0, black or transparent.
    ///
    /// It is an error if the whole mask is empty, or has several values and hides nothing.
    pub fn read(&self, rect: Rect) -> Result<Vec<bool>> {
        let flags = self.map(rect, |pixel| Ok(self.counts(pixel)))?;
        let is_uniform = || !flags.contains(&true) || !flags.contains(&false);
        if !self.usable.load(Relaxed) && is_uniform() {
            self.check_usable()?;
        }
        self.usable.store(true, Relaxed);
        Ok(flags)
    }

    /// Whether a pixel is other than background.
    fn counts(&self, pixel: &[f64]) -> bool {
        let faint = if self.raster.model.lossy { FAINT } else { 0.0 };
        pixel.iter().any(|value| (value - f64::from(self.black)).abs() > faint)
    }

    /// Reads on until it has met a pixel that counts and one that does not.
    fn check_usable(&self) -> Result<()> {
        let lossy = self.raster.model.lossy;
        let noise = if lossy { LOSSY_NOISE } else { 0.0 };
        let (mut values, mut hides) = (Vec::<Vec<f64>>::new(), false);
        let (width, height) = self.raster.piece_size();
        for piece in self.bounds.tiles(width, height) {
            let flags = self.map(piece, |pixel| {
                let is_alike =
                    |seen: &Vec<f64>| seen.iter().zip(pixel).all(|(a, b)| (a - b).abs() <= noise);
                if values.len() <= LISTED && self.counts(pixel) && !values.iter().any(is_alike) {
                    values.push(pixel.to_vec());
                }
                Ok(self.counts(pixel))
            })?;
            hides |= flags.contains(&false);
            if hides && !values.is_empty() {
                return Ok(());
            }
        }
        in_file(&self.raster.path, || match values.len() {
            0 if lossy => refuse!(
                "the mask is empty, since values up to {FAINT} count as 0 in a lossy file; \
                 save it as PNG"
            ),
            0 => refuse!("the mask is empty; paint the pixels that count in white"),
            1 => Ok(()),
            _ => Err(Problem::MaskHidesNothing(list(values))),
        })
    }

    /// One region a pixel of `rect`: its value, its palette index, or its colour as `0xRRGGBB`.
    /// Black, transparent and no-data pixels are 0, the background.
    pub fn labels(&self, rect: Rect) -> Result<Vec<u32>> {
        let (lossy, black) = (self.raster.model.lossy, self.black);
        self.map(rect, |pixel| match *pixel {
            _ if lossy => refuse!("lossy compression has blurred the regions; save them as PNG"),
            [value] if value.is_nan() => Ok(0),
            [value] if f64::from(value as u32) == value => Ok(swapped(value as u32, black)),
            [_, _, _] if pixel.iter().all(|&value| f64::from(value as u8) == value) => {
                Ok(pixel.iter().fold(0, |colour, &value| colour << 8 | value as u32))
            }
            _ => refuse!("{pixel:?} is not a region; use whole numbers from 0, or 8-bit colours"),
        })
    }

    /// A region as its author knows it: `485`, or `#ff8000` in a painted mask.
    pub fn label_name(&self, label: u32) -> String {
        let painted = self.raster.model.palette().is_none() && self.raster.bands() == 3;
        if painted { format!("#{label:06x}") } else { swapped(label, self.black).to_string() }
    }

    /// Converts each pixel's stored values. Those that do not count get the default.
    fn map<T: Default + Clone>(
        &self,
        rect: Rect,
        mut convert: impl FnMut(&[f64]) -> Result<T, Problem>,
    ) -> Result<Vec<T>> {
        let (raster, rect) = (&self.raster, rect.intersect(self.bounds));
        in_file(&raster.path, || {
            let (mut pixels, counts) = raster.stored(rect)?;
            let mut used = raster.model.colour_channels(pixels.channels);
            if matches!(raster.model.photometric, Photometric::Cmyk | Photometric::YCbCr) {
                (pixels, used) = (raster.model.to_bands(pixels)?, 3);
            }
            let Pixels { channels, samples, .. } = pixels;
            let mut converted = Vec::with_capacity(rect.area());
            with_samples!(samples, values => {
                // Masks are mostly long runs of one value, each converted once.
                let mut rest = &values[..];
                while let Some(first) = rest.get(..channels) {
                    let alike = rest.iter().zip(&rest[channels..]).take_while(|(a, b)| a == b).count();
                    let mut run = converted.len()..converted.len() + 1 + alike / channels;
                    if let Some(counts) = &counts {
                        run.end = run.clone().find(|&at| counts[at] != counts[run.start]).unwrap_or(run.end);
                    }
                    let is_shown = counts.as_ref().is_none_or(|counts| counts[run.start]);
                    let value = if is_shown { convert(&widen(&first[..used])[..used])? } else { T::default() };
                    converted.resize(run.end, value);
                    rest = &rest[run.len() * channels..];
                }
            });
            Ok(converted)
        })
    }
}

/// The background. Programs that shrink a picture to a palette may put black anywhere in it.
fn black_index(model: &ColourModel) -> u32 {
    let Photometric::Indexed(palette) = &model.photometric else { return 0 };
    let mut blacks = (0..palette.0.len()).filter(|&index| palette.0[index][..3] == [0; 3]);
    // An inverted gradient, as ImageJ gives its masks, only shows the values.
    if palette.is_gradient() || palette.0.first().is_some_and(|colour| colour[3] == 0) {
        return 0;
    }
    // Several blacks are the padding of a short palette.
    blacks.next().filter(|_| blacks.next().is_none()).unwrap_or(0) as u32
}

/// Values as a message gives them: `1, 2`, or `(68, 1, 84), (253, 231, 37)`.
fn list(mut values: Vec<Vec<f64>>) -> String {
    values.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let name = |pixel: &Vec<f64>| match pixel[..] {
        [red, green, blue] => format!("({red}, {green}, {blue})"),
        _ => pixel[0].to_string(),
    };
    let names = Vec::from_iter(values.iter().take(LISTED).map(name)).join(", ");
    if values.len() > LISTED { names + " and more" } else { names }
}

/// Exchanges 0 and the index of black.
fn swapped(label: u32, black: u32) -> u32 {
    if label == black {
        0
    } else if label == 0 {
        black
    } else {
        label
    }
}

fn widen(pixel: &[impl Sample]) -> [f64; 3] {
    std::array::from_fn(|channel| pixel.get(channel).map_or(0.0, |&value| value.into()))
}
