//! Values that stand for "no data" by convention, in files that do not declare them.

use crate::{Depth, Image, Range, with_samples};

/// Rows of nines such as -9999 and -999.9, the limits of integer types, and huge numbers.
pub(crate) fn is_sentinel(value: f64) -> bool {
    let size = value.abs();
    let is_nines =
        |round: f64| [1.0, 0.1, 0.01].iter().any(|step| (round - size - step).abs() < 0.002);
    let is_just_under = |limit: f64| (0.0..=1.0).contains(&(limit - size));
    // From ten million, a 32-bit float rounds the nines up.
    size >= 1e20
        || value == -8888.0
        || [1e3, 1e4, 1e5, 1e6].into_iter().any(is_nines)
        || [32768.0, 65536.0, 2147483648.0, 4294967296.0, 1e7, 1e8, 1e9, 1e10]
            .into_iter()
            .any(is_just_under)
}

impl Range {
    /// Beyond these, a sentinel is fill. Saturation can give the high ones, so they must be further.
    fn near(self) -> [f64; 2] {
        let span = self.high() - self.low();
        [self.low() - span / 4.0, self.high() + 3.5 * span]
    }

    /// Whether a value is a well-known stand-in for missing data, far outside this range.
    pub fn is_fill(self, value: f64) -> bool {
        let [low, high] = self.near();
        (value < low || value > high) && value.is_finite() && is_sentinel(value)
    }
}

impl Image<'_> {
    /// Masks the pixels with [fill](Range::is_fill) in any band, and gives the first such value.
    ///
    /// In 16-bit samples they stay, and count as white, since saturation gives the same value.
    pub fn without_fill(self, range: Range) -> (Self, Option<f64>) {
        fn find<T: Copy + PartialOrd + Into<f64>>(
            values: &[T],
            bands: usize,
            range: Range,
            [low, high]: [T; 2],
        ) -> Option<(f64, Vec<bool>)> {
            let is_fill = |value: &T| range.is_fill((*value).into());
            // In the samples' own type and without an early exit, this first look is vectorised.
            let is_far = |any, &value: &T| any | (value < low) | (value > high);
            let mut chunks = values.chunks(1024).filter(|chunk| chunk.iter().fold(false, is_far));
            let first = *chunks.find_map(|chunk| chunk.iter().find(|value| is_fill(value)))?;
            Some((
                first.into(),
                values.chunks(bands).map(|pixel| !pixel.iter().any(is_fill)).collect(),
            ))
        }
        if self.depth() == Depth::U8 {
            return (self, None);
        }
        let (bands, near) = (self.bands(), range.near());
        match with_samples!(self.samples(), all => find(all, bands, range, near.map(|end| end as _)))
        {
            Some((value, _)) if self.depth() == Depth::U16 => (self, Some(value)),
            Some((value, mask)) => (self.masked(mask).expect("one flag a pixel"), Some(value)),
            None => (self, None),
        }
    }
}
