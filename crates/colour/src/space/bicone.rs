//! The HCL bicone.
//!
//! Many pairs of colours lie exactly on the Loewner cone, where rounding a comparison would break
//! transitivity. So each point is rounded to whole numbers once, here, and compared exactly.

use crate::Range;
use crate::sample::Sample;
use std::f32::consts::FRAC_PI_3;

/// Units of the bicone in one step of a whole sample. 8-bit points then fit an `i16`.
const BICONE_UNITS: f32 = 64.0;

/// Floats are resolved as finely as 16-bit samples that fill their range.
pub(super) fn units(range: Range, whole_samples: bool) -> f32 {
    BICONE_UNITS * if whole_samples { 1.0 } else { (257.0 / range.level()) as f32 }
}

pub(super) fn point<T: Sample>(range: Range) -> impl Fn([T; 3]) -> [T::Cone; 3] + Copy {
    let units = units(range, T::WHOLE);
    let ends = (range.low() + range.high()) as f32;
    // The order ignores a shift along the axis, and this one keeps 8-bit points in range.
    let ends = if size_of::<T>() == 1 { 255.0 } else { ends };
    #[inline(always)]
    move |[r, g, b]| {
        let (r, g, b) = (r.to_f32(), g.to_f32(), b.to_f32());
        let (greater, lesser) =
            (|a, b| if a > b { a } else { b }, |a, b| if a < b { a } else { b });
        let (max, min) = (greater(greater(r, g), b), lesser(lesser(r, g), b));
        let chroma = max - min;
        // The hue lies within 60° of the primary whose band is greatest.
        let (ahead, cos_primary, sin_primary) = if r == max {
            (g - b, 1.0, 0.0)
        } else if g == max {
            (b - r, -0.5, 0.866_025_4)
        } else {
            (r - g, -0.5, -0.866_025_4)
        };
        let (sin, cos) = sin_cos(FRAC_PI_3 * ahead / greater(chroma, f32::MIN_POSITIVE));
        let radius = chroma * units;
        [
            T::cone(radius * (cos * cos_primary - sin * sin_primary)),
            T::cone(radius * (sin * cos_primary + cos * sin_primary)),
            T::cone((max + min - ends) * units),
        ]
    }
}

/// Taylor series, good to an `f32` within 60°. Unlike a maths library, it vectorises and gives
/// the same bits on every system.
#[inline(always)]
fn sin_cos(angle: f32) -> (f32, f32) {
    let s = angle * angle;
    let sin = 1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362_880.0));
    let cos = 1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40_320.0 - s * (1.0 / 3_628_800.0)));
    (angle + angle * s * (-1.0 / 6.0 + s * sin), 1.0 + s * (-0.5 + s * cos))
}
