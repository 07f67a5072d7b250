use crate::colour_model::Photometric;
use crate::options::ReadOptions;
use crate::pixels::{Pixels, Sample};
use crate::raster::Raster;
use chromarank_colour::{Rect, with_samples};
use chromarank_file::{Problem, Result, in_file, refuse};
use std::path::Path;

/// An image that says which pixels of another count, or which region each belongs to.
pub struct Mask(Raster);

impl Mask {
    /// Opens the mask of an image with those `bounds`. Of `options`, only the limit applies.
    pub fn open(path: impl AsRef<Path>, bounds: Rect, options: &ReadOptions) -> Result<Self> {
        let options = ReadOptions { memory_limit: options.memory_limit, ..ReadOptions::default() };
        let raster = Raster::open(&path, &options)?;
        in_file(path.as_ref(), || {
            let (width, height, bands) = (raster.width(), raster.height(), raster.bands());
            if raster.bounds() != bounds {
                refuse!(
                    "the mask is {width} x {height} pixels but its image is {} x {}; \
                     save both at the same size",
                    bounds.width,
                    bounds.height
                );
            }
            if bands != 1 && bands != 3 {
                refuse!("the mask has {bands} bands; save it as a grey or RGB image");
            }
            Ok(Self(raster))
        })
    }

    /// One flag a pixel of `rect`: `true` unless it is 0, black or transparent.
    pub fn read(&self, rect: Rect) -> Result<Vec<bool>> {
        // Lossy compression leaves faint values around each edge.
        let faint = if self.0.model.lossy { 127.0 } else { 0.0 };
        let background = f64::from(self.black_index());
        self.map(rect, |pixel| Ok(pixel.iter().any(|value| (value - background).abs() > faint)))
    }

    /// One region a pixel of `rect`: its value, its palette index, or its colour as `0xRRGGBB`.
    /// Black, transparent and no-data pixels are 0, the background.
    pub fn labels(&self, rect: Rect) -> Result<Vec<u32>> {
        let (lossy, black) = (self.0.model.lossy, self.black_index());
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
        let painted = self.0.model.palette().is_none() && self.0.bands() == 3;
        if painted {
            format!("#{label:06x}")
        } else {
            swapped(label, self.black_index()).to_string()
        }
    }

    /// The background. Programs that shrink a picture to a palette may put black anywhere in it.
    fn black_index(&self) -> u32 {
        let Photometric::Indexed(palette) = &self.0.model.photometric else { return 0 };
        let mut blacks = (0..palette.0.len()).filter(|&index| palette.0[index][..3] == [0; 3]);
        if palette.0.first().is_some_and(|colour| colour[3] == 0) {
            return 0;
        }
        // Several blacks are the padding of a short palette.
        blacks.next().filter(|_| blacks.next().is_none()).unwrap_or(0) as u32
    }

    /// Converts each pixel's stored values. Those that do not count get the default.
    fn map<T: Default + Clone>(
        &self,
        rect: Rect,
        convert: impl Fn(&[f64]) -> Result<T, Problem>,
    ) -> Result<Vec<T>> {
        let Self(raster) = self;
        in_file(&raster.path, || {
            let mut pixels = raster.stored(rect)?;
            let counts = raster.model.mask(&pixels);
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
