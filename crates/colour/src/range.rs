use crate::{Depth, Image, Rect, with_samples};

/// The sample values that stand for black and white.
///
/// Thresholds, colour bins and clipping are stated in 8-bit levels, each 1/255 of this range.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "[f64; 2]", into = "[f64; 2]")]
pub struct Range {
    low: f64,
    high: f64,
}

impl Range {
    /// The range of 8-bit samples.
    pub const BYTE: Self = Self { low: 0.0, high: 255.0 };

    /// `None` unless both ends are finite and `low < high`.
    pub fn new(low: f64, high: f64) -> Option<Self> {
        (low < high && (high - low).is_finite()).then_some(Self { low, high })
    }

    /// All that whole samples can hold, or 0 to 1 for floats.
    pub fn of(depth: Depth) -> Self {
        match depth {
            Depth::U8 => Self::BYTE,
            Depth::U16 => Self { low: 0.0, high: 65535.0 },
            Depth::F32 | Depth::F64 => Self { low: 0.0, high: 1.0 },
        }
    }

    /// Black.
    pub fn low(self) -> f64 {
        self.low
    }

    /// White.
    pub fn high(self) -> f64 {
        self.high
    }

    /// The size of one 8-bit level.
    pub fn level(self) -> f64 {
        (self.high - self.low) / 255.0
    }
}

impl TryFrom<[f64; 2]> for Range {
    type Error = String;

    fn try_from([low, high]: [f64; 2]) -> Result<Self, String> {
        Self::new(low, high)
            .ok_or(format!("{low} to {high} is not a range: give two finite numbers, low first"))
    }
}

impl From<Range> for [f64; 2] {
    fn from(range: Range) -> Self {
        [range.low, range.high]
    }
}

/// How dark and how bright some images get, leaving out hot and dead pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// The 0.1th and 99.9th percentiles of the samples that count, on the [lattice](Self::lattice).
    pub fn of(image: &Image) -> Self {
        let mut samples = Vec::new();
        for y in Self::lattice(image.height()) {
            Self::sample_row(image, y, &mut samples);
        }
        Self::of_samples(samples)
    }

    /// The same for an image that `read` gives a part at a time.
    pub fn of_parts<E>(
        bounds: Rect,
        read: impl Fn(Rect) -> Result<Image<'static>, E>,
    ) -> Result<Self, E> {
        let mut samples = Vec::new();
        for y in Self::lattice(bounds.height) {
            Self::sample_row(&read(Rect { y, height: 1, ..bounds })?, 0, &mut samples);
        }
        Ok(Self::of_samples(samples))
    }

    fn sample_row(image: &Image, y: usize, samples: &mut Vec<f64>) {
        fn finite<T: Copy + Into<f64>>(pixel: &[T]) -> impl Iterator<Item = f64> {
            pixel.iter().map(|&value| value.into()).filter(|value| value.is_finite())
        }
        let (pixels, bands) =
            (Self::lattice(image.width()).map(|x| y * image.width() + x), image.bands());
        for pixel in pixels.filter(|&pixel| image.mask().is_none_or(|mask| mask[pixel])) {
            with_samples!(image.samples(), values => samples.extend(finite(&values[pixel * bands..][..bands])));
        }
    }

    fn of_samples(mut samples: Vec<f64>) -> Self {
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
            (Some(round), Some(close)) if 16.0 * step < round.high - round.low => close,
            (round, _) => round.unwrap_or(Range::BYTE),
        }
    }
}
