//! `exp` and `asinh` as series, good to about 1e-15. Unlike those of a maths library, they
//! vectorise and give the same bits on every system.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this to a number under 2^51 leaves the nearest whole number in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// Smaller results would only lead to subnormal products, which are slow.
const LEAST_EXPONENT: f64 = -300.0;

/// The polynomial with these coefficients, the constant first. Its even and odd terms form two
/// chains, so that the multiplications do not all wait for each other.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, pairs: &[[f64; 2]; N]) -> f64 {
    let [mut even, mut odd] = pairs[N - 1];
    for [next_even, next_odd] in pairs[..N - 1].iter().rev() {
        [even, odd] = [even * (x * x) + next_even, odd * (x * x) + next_odd];
    }
    even + x * odd
}

/// `e^-x`, or 1 for a negative `x`.
#[inline(always)]
pub(crate) fn decay(x: f64) -> f64 {
    const TAYLOR: [[f64; 2]; 7] = {
        let (mut terms, mut k) = ([[1.0; 2]; 7], 2);
        while k < 14 {
            terms[k / 2][k % 2] = terms[(k - 1) / 2][(k - 1) % 2] / k as f64;
            k += 1;
        }
        terms
    };
    let x = (-x).clamp(LEAST_EXPONENT, 0.0);
    let rounded = x * LOG2_E + ROUNDER;
    let power_of_two = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    power_of_two * polynomial(x - (rounded - ROUNDER) * LN_2, &TAYLOR)
}

/// Its error is absolute near zero, not relative.
#[inline(always)]
pub(crate) fn asinh(x: f64) -> f64 {
    ln(x.abs() + (x * x + 1.0).sqrt()).copysign(x)
}

/// For `x` of at least 1, from `ln(m) = 2 atanh((m - 1) / (m + 1))`.
#[inline(always)]
fn ln(x: f64) -> f64 {
    const ATANH: [[f64; 2]; 5] = {
        let (mut terms, mut k) = ([[0.0; 2]; 5], 0);
        while k < 10 {
            terms[k / 2][k % 2] = 2.0 / (2 * k + 1) as f64;
            k += 1;
        }
        terms
    };
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) >> 52;
    let mantissa = f64::from_bits(x.to_bits().wrapping_sub(exponent << 52));
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    (f64::from_bits(ROUNDER.to_bits() | exponent) - ROUNDER) * LN_2 + s * polynomial(s * s, &ATANH)
}

#[test]
fn they_agree_with_the_standard_library() {
    for x in (-4000..6000).map(|step| 1.01_f64.powi(step)).chain([0.0]) {
        assert!((asinh(-x) + x.asinh()).abs() <= 1e-15 * x.asinh().max(1.0), "asinh {x}");
        assert!((decay(x) - (-x).exp()).abs() <= 1e-15, "decay {x}");
        assert!(x > 300.0 || (decay(x) / (-x).exp() - 1.0).abs() < 1e-13, "decay {x}");
    }
    assert_eq!([decay(0.0), decay(-1e-9), asinh(0.0)], [1.0, 1.0, 0.0]);
}
