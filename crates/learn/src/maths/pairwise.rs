//! One sum over the columns for every pair of rows: inner products, or sums of minima.
//!
//! A tile of 3 x 3 pairs stays in registers, so each loaded vector is used three times. Vectors
//! have a fixed width, nothing is fused, and every pair is summed in the same order. A result
//! therefore has the same bits on any CPU, and wherever its rows stand among the others.

use std::fmt::Debug;

use fearless_simd::prelude::*;
use fearless_simd::{Level, SimdFloatElement, dispatch, f32x8, f64x4};
use fearless_simd_macros::simd;

use crate::Values;

const TILE: usize = 3;

/// A tile's left rows, this many bytes of each, stay in the first-level cache.
const RUN_BYTES: usize = 8192;

/// This many right rows stay in the second-level cache.
const BLOCK_ROWS: usize = 48;

/// `f32` or `f64`.
pub trait Real: SimdFloatElement + Debug + Default + Into<f64> + Send + Sync + 'static {
    /// 256 bits of this type.
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    /// The nearest value of this type.
    fn narrow(value: f64) -> Self;

    /// Tags values with their type.
    fn wrap(values: Vec<Self>) -> Values;

    /// The values, if they are of this type.
    fn unwrap(values: Values) -> Option<Vec<Self>>;
}

macro_rules! real {
    ($real:ty, $vector:ident, $variant:ident) => {
        impl Real for $real {
            type Vector<S: Simd> = $vector<S>;

            #[inline]
            fn narrow(value: f64) -> Self {
                value as Self
            }

            fn wrap(values: Vec<Self>) -> Values {
                Values::$variant(values)
            }

            fn unwrap(values: Values) -> Option<Vec<Self>> {
                if let Values::$variant(values) = values { Some(values) } else { None }
            }
        }
    };
}

real!(f32, f32x8, F32);
real!(f64, f64x4, F64);

/// What is summed over the columns of two rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// `a × b`.
    Product,
    /// `min(a, b)`, from which `|a - b| = a + b - 2 min(a, b)`.
    Minimum,
}

/// The sums for all pairs of rows of two row-major matrices, on the calling thread.
///
/// The result has one run for each row of `right`, with one sum for each row of `left`.
pub fn pairwise<T: Real>(combine: Combine, left: &[T], right: &[T], columns: usize) -> Vec<f64> {
    pairwise_at(Level::new(), combine, left, right, columns)
}

/// [`pairwise`] with a chosen instruction set.
pub fn pairwise_at<T: Real>(
    level: Level,
    combine: Combine,
    left: &[T],
    right: &[T],
    columns: usize,
) -> Vec<f64> {
    let height = left.len() / columns;
    let mut sums = vec![0.0; height * (right.len() / columns)];
    let blocks =
        right.chunks(BLOCK_ROWS * columns).zip(sums.chunks_mut(BLOCK_ROWS * height.max(1)));
    for (right, sums) in blocks {
        dispatch!(level, simd => match combine {
            Combine::Product => add_block::<_, T, false>(simd, left, right, columns, sums),
            Combine::Minimum => add_block::<_, T, true>(simd, left, right, columns, sums),
        });
    }
    sums
}

#[simd]
fn add_block<S: Simd, T: Real, const MINIMUM: bool>(
    simd: S,
    left: &[T],
    right: &[T],
    columns: usize,
    sums: &mut [f64],
) {
    let (height, width) = (left.len() / columns, right.len() / columns);
    let run = RUN_BYTES / size_of::<T>();
    for start in (0..columns).step_by(run) {
        let length = run.min(columns - start);
        for i in (0..height).step_by(TILE) {
            // A tile that hangs over the edge repeats the last row.
            let row = |k: usize| &left[(i + k).min(height - 1) * columns + start..][..length];
            let a = [row(0), row(1), row(2)];
            for j in (0..width).step_by(TILE) {
                let row = |k: usize| &right[(j + k).min(width - 1) * columns + start..][..length];
                let tile = tile::<S, T, MINIMUM>(simd, a, [row(0), row(1), row(2)]);
                for (y, values) in tile.iter().enumerate().take(width - j) {
                    for (x, value) in values.iter().enumerate().take(height - i) {
                        sums[(j + y) * height + i + x] += value;
                    }
                }
            }
        }
    }
}

#[simd]
fn tile<S: Simd, T: Real, const MINIMUM: bool>(
    simd: S,
    a: [&[T]; TILE],
    b: [&[T]; TILE],
) -> [[f64; TILE]; TILE] {
    let lanes = T::Vector::<S>::LEN;
    let mut vectors = [[T::Vector::<S>::splat(simd, T::default()); TILE]; TILE];
    let [a0, a1, a2] = a.map(|row| row.chunks_exact(lanes));
    let [b0, b1, b2] = b.map(|row| row.chunks_exact(lanes));
    for (((((a0, a1), a2), b0), b1), b2) in a0.zip(a1).zip(a2).zip(b0).zip(b1).zip(b2) {
        let load = |values| T::Vector::<S>::from_slice(simd, values);
        let left = [load(a0), load(a1), load(a2)];
        for (vectors, right) in vectors.iter_mut().zip([load(b0), load(b1), load(b2)]) {
            for (vector, left) in vectors.iter_mut().zip(left) {
                *vector += if MINIMUM { left.min(right) } else { left * right };
            }
        }
    }
    let tail = a[0].len() / lanes * lanes;
    let mut sums = [[0.0; TILE]; TILE];
    for y in 0..TILE {
        for x in 0..TILE {
            let mut values = [T::default(); 8];
            vectors[y][x].store_slice(&mut values[..lanes]);
            let half = |at: usize| values[at].into() + values[at + 4].into();
            sums[y][x] = (half(0) + half(2)) + (half(1) + half(3));
            for (&a, &b) in a[x][tail..].iter().zip(&b[y][tail..]) {
                let (a, b): (f64, f64) = (a.into(), b.into());
                sums[y][x] += if !MINIMUM {
                    a * b
                } else if a < b {
                    a
                } else {
                    b
                };
            }
        }
    }
    sums
}
