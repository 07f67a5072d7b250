//! Estimating a range from the samples themselves.

use crate::fill::is_sentinel;
use crate::{Depth, Image, Range, Rect, with_samples};
use std::convert::Infallible;

/// How dark and how bright some images get, leaving out hot and dead pixels and [fill](Range::is_fill).
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Extremes {
    /// The darkest.
    pub least: f64,
    /// The brightest.
    pub greatest: f64,
}

impl Default for Extremes {
    fn default() -> Self {
        Self { least: f64::MAX, greatest: f64::MIN }
    }
}

impl Extremes {
    /// The rows or columns that are looked at, out of `len`: up to 64, evenly spread.
    pub fn lattice(len: usize) -> impl Iterator<Item = usize> {
        (0..len).step_by(len.div_ceil(64).max(1))
    }

    /// Fewer pixels that count than this on the lattice say too little about an image.
    pub const ENOUGH: usize = 256;

    /// The 0.1th and 99.9th percentiles of the samples that count, on the [lattice](Self::lattice).
    /// If a mask leaves too few of those, the least and the greatest of all that count.
    pub fn of(image: &Image) -> Self {
        let Ok(extremes) =
            Self::of_parts(image.bounds(), |rect| Ok::<_, Infallible>(image.crop(rect)));
        extremes
    }

    /// The same for an image that `read` gives a part at a time.
    pub fn of_parts<E>(
        bounds: Rect,
        read: impl Fn(Rect) -> Result<Image<'static>, E>,
    ) -> Result<Self, E> {
        let (mut samples, mut pixels, mut depth) = (Vec::new(), 0, Depth::U8);
        for y in Self::lattice(bounds.height) {
            let row = read(Rect { y, height: 1, ..bounds })?;
            depth = row.depth();
            pixels += Self::sample(&row, Self::lattice(bounds.width), &mut samples);
        }
        if pixels >= Self::ENOUGH {
            return Ok(Self::without_fill(&samples, depth, Self::percentiles));
        }
        bounds.tiles(1024, 256).try_fold(Self::default(), |all, part| {
            samples.clear();
            Self::sample(&read(part)?, 0..part.area(), &mut samples);
            let one = |sample| Self { least: sample, greatest: sample };
            let ends =
                |samples: Vec<f64>| samples.into_iter().map(one).fold(Self::default(), Self::merge);
            Ok(all.merge(Self::without_fill(&samples, depth, ends)))
        })
    }

    /// Adds the samples of those pixels that count, and returns how many did.
    fn sample(image: &Image, pixels: impl Iterator<Item = usize>, samples: &mut Vec<f64>) -> usize {
        fn floats<T: Copy + Into<f64>>(pixel: &[T]) -> impl Iterator<Item = f64> {
            pixel.iter().map(|&value| value.into())
        }
        let (bands, before, mut flags) = (image.bands(), samples.len(), Vec::new());
        let valid = image.validity(image.bounds(), &mut flags);
        for pixel in pixels.filter(|&pixel| valid.is_none_or(|valid| valid[pixel])) {
            with_samples!(image.samples(), values => samples.extend(floats(&values[pixel * bands..][..bands])));
        }
        (samples.len() - before) / bands
    }

    /// What `measure` makes of the samples but those that are fill for the range of the others.
    fn without_fill(samples: &[f64], depth: Depth, measure: impl Fn(Vec<f64>) -> Self) -> Self {
        let but = |is_out: &dyn Fn(f64) -> bool| {
            measure(samples.iter().copied().filter(|&sample| !is_out(sample)).collect())
        };
        let all = measure(samples.to_vec());
        if !is_sentinel(all.least) && !is_sentinel(all.greatest) {
            return all;
        }
        let others = but(&is_sentinel);
        // A 16-bit image of two values is black and white.
        let is_binary = depth == Depth::U16 && others.least >= others.greatest;
        let range = others.range(depth);
        but(&|sample| !is_binary && range.is_fill(sample))
    }

    fn percentiles(mut samples: Vec<f64>) -> Self {
        let Some(last) = samples.len().checked_sub(1) else { return Self::default() };
        let mut ranked = |rank| *samples.select_nth_unstable_by(rank, f64::total_cmp).1;
        Self { least: ranked(last / 1000), greatest: ranked(last - last / 1000) }
    }

    /// Those of both.
    pub fn merge(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    /// The range that such samples most likely come from.
    ///
    /// The ends are rounded outwards to zero or a power of two (less one from 255 up), so that
    /// images from one instrument agree, and 12-bit data in 16-bit files gets 0 to 4095. Values
    /// that vary by under 1/16 of that, such as temperatures in kelvin, get a range around them.
    ///
    /// ```
    /// # use chromarank_colour::{Depth, Extremes, Image, Range};
    /// let image = Image::new(2, 1, 1, vec![40u16, 3000]).unwrap();
    /// assert_eq!(Some(Extremes::of(&image).range(Depth::U16)), Range::new(0.0, 4095.0));
    /// ```
    pub fn range(self, depth: Depth) -> Range {
        let power_above = |value: f64| value.log2().ceil().exp2();
        let outwards = |value: f64| match value {
            ..=0.0 => 0.0,
            ..=1.0 if value > 1.0 / 16.0 && depth != Depth::U16 => 1.0,
            ..=32.0 if depth != Depth::U16 => power_above(value),
            _ => power_above(value + 1.0).max(256.0) - 1.0,
        };
        let round = Range::new(0.0 - outwards(-self.least), outwards(self.greatest));
        let step = power_above(self.greatest - self.least).max(if depth == Depth::U16 {
            128.0
        } else {
            0.0
        });
        let low = (self.least / step).floor() * step;
        match (round, Range::new(low, low + 2.0 * step)) {
            _ if depth == Depth::U8 => Range::BYTE,
            (Some(round), Some(close)) if 16.0 * step < round.high() - round.low() => close,
            (round, _) => round.unwrap_or(Range::BYTE),
        }
    }
}
