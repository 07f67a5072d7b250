//! One sum over the columns for every pair of rows: inner products, or sums of minima.
//!
//! Each lane of a vector holds another right row, and the left rows' values are broadcast, so a
//! tile of 4 left rows by 2 vectors stays in registers. Nothing is fused, and every pair is summed
//! column by column. A result therefore has the same bits on any CPU, and wherever its rows stand
//! among the others.

use fearless_simd::prelude::*;
use fearless_simd::{Level, SimdFloatElement, dispatch, f32x8, f64x4};
use fearless_simd_macros::simd;

/// Left rows in a tile. More would spill out of 16 registers.
const TILE_ROWS: usize = 4;

/// Columns that are summed in the rows' own precision before the sum moves to `f64`.
pub const RUN_COLUMNS: usize = 512;

/// Right rows that are packed at once. A run of them stays in the second-level cache.
const BLOCK_ROWS: usize = 96;

/// `f32` or `f64`.
pub trait Real: SimdFloatElement + faer::traits::RealField + Default + Into<f64> + 'static {
    /// 256 bits of this type.
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    /// The nearest value of this type.
    fn narrow(value: f64) -> Self;
}

impl Real for f32 {
    type Vector<S: Simd> = f32x8<S>;

    #[inline]
    fn narrow(value: f64) -> Self {
        value as Self
    }
}

impl Real for f64 {
    type Vector<S: Simd> = f64x4<S>;

    #[inline]
    fn narrow(value: f64) -> Self {
        value
    }
}

/// What is summed over the columns of two rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// `a × b`.
    Product,
    /// `min(a, b)`, from which `|a - b| = a + b - 2 min(a, b)`.
    Minimum,
    /// The same, if no value has its sign bit set. Such floats are ordered as their bits are, and
    /// an integer minimum does not compete with the additions for the floating-point units.
    UnsignedMinimum,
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
    let (height, width) = (left.len() / columns, right.len() / columns);
    if 2 * height < width.min(BLOCK_ROWS) {
        // The sums are the same either way round, and packing the fewer rows is quicker.
        let turned = pairwise_at(level, combine, right, left, columns);
        return (0..width * height).map(|at| turned[at % height * width + at / height]).collect();
    }
    let all = |_| columns;
    dispatch!(level, simd => match combine {
        Combine::Product => sums(simd, left, right, columns, all, |a, b| a * b),
        Combine::Minimum => sums(simd, left, right, columns, all, |a, b| a.min(b)),
        Combine::UnsignedMinimum => sums(simd, left, right, columns, all, |a, b| {
            SimdFloat::from_bits(a.to_bits().min(b.to_bits()))
        }),
    })
}

/// `x' M x` for each row `x` of a row-major matrix. It reads only half of the symmetric `M`.
pub fn quadratic_forms(symmetric: &[f64], rows: &[f64], columns: usize) -> Vec<f64> {
    let halves = dispatch!(Level::new(), simd => {
        sums(simd, symmetric, rows, columns, |first_row| first_row, |a, b| a * b)
    });
    let form = |(x, halves): (&[f64], &[f64])| {
        let term = |i: usize| {
            let tile = i - i % TILE_ROWS..columns.min(i - i % TILE_ROWS + TILE_ROWS);
            let diagonal: f64 = tile.map(|j| symmetric[i * columns + j] * x[j]).sum();
            x[i] * (2.0 * halves[i] + diagonal)
        };
        (0..columns).map(term).sum()
    };
    rows.chunks(columns).zip(halves.chunks(columns)).map(form).collect()
}

/// A tile whose first left row is `i` sums only the first `reach(i)` columns.
#[simd]
fn sums<S: Simd, T: Real>(
    simd: S,
    left: &[T],
    right: &[T],
    columns: usize,
    reach: impl Fn(usize) -> usize + Copy,
    term: impl Fn(T::Vector<S>, T::Vector<S>) -> T::Vector<S> + Copy,
) -> Vec<f64> {
    let height = left.len() / columns;
    let mut sums = vec![0.0; height * (right.len() / columns)];
    let blocks =
        right.chunks(BLOCK_ROWS * columns).zip(sums.chunks_mut(BLOCK_ROWS * height.max(1)));
    for (right, sums) in blocks {
        if right.len() / columns <= T::Vector::<S>::LEN {
            add_block::<S, T, 1>(simd, left, right, columns, sums, reach, term);
        } else {
            add_block::<S, T, 2>(simd, left, right, columns, sums, reach, term);
        }
    }
    sums
}

/// With tiles that are `N` vectors wide.
#[simd]
fn add_block<S: Simd, T: Real, const N: usize>(
    simd: S,
    left: &[T],
    right: &[T],
    columns: usize,
    sums: &mut [f64],
    reach: impl Fn(usize) -> usize,
    term: impl Fn(T::Vector<S>, T::Vector<S>) -> T::Vector<S> + Copy,
) {
    let (height, width, lanes) = (left.len() / columns, right.len() / columns, T::Vector::<S>::LEN);
    let zero = T::Vector::<S>::splat(simd, T::default());
    let stride = RUN_COLUMNS.min(columns);
    let mut packed = vec![[zero; N]; width.div_ceil(N * lanes) * stride];
    for start in (0..columns).step_by(RUN_COLUMNS) {
        for (j, row) in right.chunks(columns).enumerate() {
            let panel = &mut packed[j / (N * lanes) * stride..][..stride];
            for (vectors, &value) in panel.iter_mut().zip(&row[start..]) {
                vectors[j / lanes % N][j % lanes] = value;
            }
        }
        for i in (0..height).step_by(TILE_ROWS).filter(|&i| reach(i) > start) {
            let length = RUN_COLUMNS.min(reach(i) - start);
            // A tile that hangs over the edge repeats the last row.
            let row = |x: usize| &left[(i + x).min(height - 1) * columns + start..][..length];
            let rows = std::array::from_fn(row);
            for (j, panel) in (0..).step_by(N * lanes).zip(packed.chunks(stride)) {
                let tile = tile::<S, T, N>(simd, rows, &panel[..length], term);
                for y in 0..(N * lanes).min(width - j) {
                    let run = &mut sums[(j + y) * height..][i..height];
                    for (sum, vectors) in run.iter_mut().zip(&tile) {
                        *sum += vectors[y / lanes][y % lanes].into();
                    }
                }
            }
        }
    }
}

#[simd]
fn tile<S: Simd, T: Real, const N: usize>(
    simd: S,
    [a, b, c, d]: [&[T]; TILE_ROWS],
    panel: &[[T::Vector<S>; N]],
    term: impl Fn(T::Vector<S>, T::Vector<S>) -> T::Vector<S>,
) -> [[T::Vector<S>; N]; TILE_ROWS] {
    let mut sums = [[T::Vector::<S>::splat(simd, T::default()); N]; TILE_ROWS];
    // Zipping leaves the loop one counter and no bounds checks.
    for ((((right, &a), &b), &c), &d) in panel.iter().zip(a).zip(b).zip(c).zip(d) {
        for (sums, left) in sums.iter_mut().zip([a, b, c, d]) {
            let left = T::Vector::<S>::splat(simd, left);
            for (sum, &right) in sums.iter_mut().zip(right) {
                *sum += term(left, right);
            }
        }
    }
    sums
}

/// The sum of `term` over the values, in four chains so that additions do not wait for each other.
pub fn sum_of<T: Real>(values: &[T], term: impl Fn(f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        (0..4).for_each(|chain| sums[chain] += term(four[chain].into()));
    }
    sums.into_iter().chain(rest.iter().map(|&value| term(value.into()))).sum()
}
