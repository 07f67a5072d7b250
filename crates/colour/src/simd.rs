//! Loops and rounding in the forms that the compiler vectorises.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

/// The nearest whole number, which must fit.
///
/// A cast saturates, and so does not vectorise. This addition leaves the answer in the low bits.
#[inline(always)]
pub fn nearest(value: f32) -> i16 {
    (value + (3 << 22) as f32).to_bits() as i16
}

/// Fills `out` from one row, as far as both reach.
pub fn map<A: Copy, B>(level: Level, row: &[A], out: &mut [B], f: impl Fn(A) -> B + Copy) {
    zip_map(
        level,
        row,
        row,
        out,
        #[inline(always)]
        move |value, _| f(value),
    );
}

/// Fills `out` from two rows, as far as all reach.
pub fn zip_map<A: Copy, B: Copy, C>(
    level: Level,
    a: &[A],
    b: &[B],
    out: &mut [C],
    f: impl Fn(A, B) -> C + Copy,
) {
    dispatch!(level, simd => run(simd, a, b, out, f));
}

#[simd]
fn run<S: Simd, A: Copy, B: Copy, C>(_: S, a: &[A], b: &[B], out: &mut [C], f: impl Fn(A, B) -> C) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = f(a, b);
    }
}
