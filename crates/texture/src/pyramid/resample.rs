//! From one level to the next, with the kernel (1, 3, 3, 1) along both axes.

use super::plane::{Plane, STEP};
use chromarank_colour::Level;
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

/// The next coarser level of values within ±4095. An odd last row or column is repeated.
pub(super) fn halve(simd: Level, plane: &Plane) -> Plane {
    let mut half = Plane::zeros(plane.level + 1, plane.width.div_ceil(2), plane.height.div_ceil(2));
    dispatch!(simd, simd => halve_rows(simd, plane, &mut half));
    half.bordered()
}

#[simd]
fn halve_rows<S: Simd>(simd: S, plane: &Plane, half: &mut Plane) {
    let (lanes, stride) = (S::i16s::LEN, plane.stride());
    let load = |values: &[i16], at: usize| S::i16s::from_slice(simd, &values[at..][..lanes]);
    let [left, right] = [[1, 3], [3, 1]].map(|pair| S::i16s::from_fn(simd, |lane| pair[lane % 2]));
    // The vertical pass comes first and ends first, or its stores would stall the other's loads.
    let pitch = (stride + 1).next_multiple_of(lanes);
    let mut sums = vec![0; half.height * pitch + 3 * STEP];
    for (y, sums) in sums.chunks_exact_mut(pitch).take(half.height).enumerate() {
        let row = |i: usize| &plane.values[(2 * y + i).min(plane.height + 1) * stride..][..pitch];
        let [a, b, c, d] = [row(0), row(1), row(2), row(3)];
        for (at, sums) in (0..pitch).step_by(lanes).zip(sums.chunks_exact_mut(lanes)) {
            (load(a, at) + (load(b, at) + load(c, at)) * 3 + load(d, at)).store_slice(sums);
        }
        sums[stride] = sums[stride - 1];
    }
    for y in 0..half.height {
        let start = half.index(0, y);
        for x in (0..half.width).step_by(lanes) {
            let sums = &sums[y * pitch + 2 * x..][..2 * lanes + 2];
            let mut means = [S::i32s::splat(simd, 0); 2];
            for (mean, at) in means.iter_mut().zip([0, lanes]) {
                let sum = load(sums, at).pairwise_dot_product(left)
                    + load(sums, at + 2).pairwise_dot_product(right);
                // Ties go to the even number, so that a change of sign changes nothing else.
                *mean = (sum + 31 + ((sum >> 6) & 1)) >> 6;
            }
            means[0].narrow(means[1]).store_slice(&mut half.values[start + x..][..lanes]);
        }
    }
}

/// The next finer level, of the size of `like`, of values within ±2047. This is bilinear.
pub(super) fn enlarge(simd: Level, plane: &Plane, like: &Plane) -> Plane {
    let mut double = like.blank();
    dispatch!(simd, simd => enlarge_rows(simd, plane, &mut double));
    double.bordered()
}

#[simd]
fn enlarge_rows<S: Simd>(simd: S, plane: &Plane, double: &mut Plane) {
    let (lanes, stride) = (S::i16s::LEN, plane.stride());
    let load = |at: usize| S::i16s::from_slice(simd, &plane.values[at..][..lanes]);
    for y in 0..double.height {
        let (near, far, start) = (y / 2 + 1, y / 2 + 2 * (y % 2), double.index(0, y));
        for x in (0..plane.width).step_by(lanes) {
            let mut columns = [S::i16s::splat(simd, 0); 3];
            for (column, x) in columns.iter_mut().zip(x..) {
                *column = load(near * stride + x) * 3 + load(far * stride + x);
            }
            let [left, middle, right] = columns;
            let middle = middle * 3 + 8;
            let (first, second) = ((middle + left) >> 4).interleave((middle + right) >> 4);
            first.store_slice(&mut double.values[start + 2 * x..][..lanes]);
            second.store_slice(&mut double.values[start + 2 * x + lanes..][..lanes]);
        }
    }
}
