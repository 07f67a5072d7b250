//! Values that stand for "no data" by convention, in files that do not declare them.

use crate::{Depth, Image, Range, with_samples};

/// Rows of nines such as -9999 and -999.9, the limits of integer types, and huge numbers.
pub(crate) fn is_sentinel(value: f64) -> bool {
    let size = value.abs();
    let is_nines = || {
        let below = 10f64.powf(size.log10().ceil()) - size;
        [1.0, 0.1, 0.01].iter().any(|step| (below - step).abs() < 0.002)
            || below == 0.0 && size >= 1e6
    };
    let is_limit = || {
        [15, 16, 31, 32].iter().any(|&bits| (0.0..=1.0).contains(&((1u64 << bits) as f64 - size)))
    };
    size >= 999.0 && (size >= 1e20 || value == -8888.0 || is_limit() || is_nines())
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
        fn find<T: Copy + Into<f64>>(
            values: &[T],
            bands: usize,
            range: Range,
        ) -> Option<(f64, Vec<bool>)> {
            let ([low, high], is_fill) = (range.near(), |value: &T| range.is_fill((*value).into()));
            // Without an early exit, this first look is vectorised.
            let is_far = |any, &value: &T| any | (value.into() < low) | (value.into() > high);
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
        match with_samples!(self.samples(), values => find(values, self.bands(), range)) {
            Some((value, _)) if self.depth() == Depth::U16 => (self, Some(value)),
            Some((value, mask)) => (self.masked(mask).expect("one flag a pixel"), Some(value)),
            None => (self, None),
        }
    }
}
