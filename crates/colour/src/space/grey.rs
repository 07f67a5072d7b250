//! Spaces of one plane.

use crate::sample::Sample;
use crate::{Element, Range};

#[inline(always)]
pub(super) fn luma<T: Sample>([r, g, b]: [T; 3]) -> [T; 1] {
    let n = T::Wide::from;
    let (r, g, b) = (r.wide(), g.wide(), b.wide());
    [T::narrow(if T::WHOLE {
        (n(299) * r + n(587) * g + n(114) * b + n(500)) / n(1000)
    } else {
        // In this form a grey pixel keeps its value exactly.
        g + (n(299) * (r - g) + n(114) * (b - g)) / n(1000)
    })]
}

#[inline(always)]
pub(super) fn sum<T: Sample>([r, g, b]: [T; 3]) -> [T::Sum; 1] {
    [T::Sum::from(r) + T::Sum::from(g) + T::Sum::from(b)]
}

#[inline(always)]
pub(super) fn norm<T: Sample>([r, g, b]: [T; 3]) -> [T::Square; 1] {
    let (r, g, b) = (T::Square::from(r), T::Square::from(g), T::Square::from(b));
    [r * r + g * g + b * b]
}

pub(super) fn whiteness<T: Sample>(range: Range) -> impl Fn([T; 3]) -> [T::Square; 1] + Copy {
    let white = T::Square::from_f64(range.high());
    #[inline(always)]
    move |[r, g, b]| {
        let below = |sample: T| white - T::Square::from(sample);
        let (r, g, b) = (below(r), below(g), below(b));
        [T::Square::default() - (r * r + g * g + b * b)]
    }
}
