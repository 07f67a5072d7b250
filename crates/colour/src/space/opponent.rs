//! Spaces of one intensity and two colour differences.

use crate::Range;
use crate::sample::Sample;

#[inline(always)]
pub(super) fn ohta<T: Sample>([r, g, b]: [T; 3]) -> [T; 3] {
    [intensity([r, g, b]), half_difference(r, b), quarter_difference([g, g], [r, b])]
}

#[inline(always)]
pub(super) fn opponent<T: Sample>([r, g, b]: [T; 3]) -> [T; 3] {
    [intensity([r, g, b]), half_difference(r, g), quarter_difference([r, g], [b, b])]
}

pub(super) fn clipped<T: Sample>(range: Range) -> impl Fn([T; 3]) -> [T; 3] + Copy {
    let black = T::from_f64(range.low()).wide();
    let top = T::from_f64(range.high() - range.low()).wide();
    #[inline(always)]
    move |[r, g, b]| {
        let (r, g, b) = (r.wide(), g.wide(), b.wide());
        let clip = |plus: T::Wide, minus: T::Wide| {
            let difference = if plus > minus { plus } else { minus } - minus;
            T::narrow(if difference < top { difference } else { top })
        };
        [clip(r + g + b, black + black + black), clip(r, g), clip(b + b, r + g)]
    }
}

#[inline(always)]
fn intensity<T: Sample>([r, g, b]: [T; 3]) -> T {
    let n = T::Wide::from;
    T::narrow((n(T::WHOLE.into()) + r.wide() + g.wide() + b.wide()) / n(3))
}

#[inline(always)]
fn half_difference<T: Sample>(plus: T, minus: T) -> T {
    let n = T::Wide::from;
    T::narrow((n(2) * n(T::MIDDLE) + plus.wide() - minus.wide()) / n(2))
}

#[inline(always)]
fn quarter_difference<T: Sample>([a, b]: [T; 2], [c, d]: [T; 2]) -> T {
    let n = T::Wide::from;
    T::narrow((n(4) * n(T::MIDDLE) + a.wide() + b.wide() - c.wide() - d.wide()) / n(4))
}
