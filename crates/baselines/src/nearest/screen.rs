//! L1 distances in single precision, and how wrong they can be.

use std::ops::Range;

use chromarank_learn::maths::{Combine, RUN_COLUMNS, pairwise, sum_of};
use rayon::prelude::*;

/// Rows whose distances one task computes.
const BLOCK_ROWS: usize = 96;

/// The kernel adds a run of terms in `f32`, and a distance is twice such a sum. That bounds its
/// error by this share of the two rows' summed magnitudes.
const RELATIVE_ERROR: f64 = (RUN_COLUMNS + 8) as f64 * f32::EPSILON as f64;

/// Rows in single precision.
pub(super) struct Block {
    values: Vec<f32>,
    sums: Vec<f64>,
    signed: bool,
}

impl Block {
    pub(super) fn new(rows: &[&[f64]]) -> Self {
        let mut values: Vec<f32> = Vec::with_capacity(rows.len() * rows[0].len());
        rows.iter().for_each(|row| values.extend(row.iter().map(|&value| value as f32)));
        let sum = |row| sum_of(row, |value| value);
        let signed = values.iter().fold(false, |signed, value| signed | value.is_sign_negative());
        Self { signed, sums: values.chunks(rows[0].len()).map(sum).collect(), values }
    }

    /// For each of the rows `theirs` of `other`, its distances to the first `count` of these.
    pub(super) fn distances(&self, count: usize, other: &Self, theirs: Range<usize>) -> Vec<f32> {
        let columns = self.values.len() / self.sums.len();
        let right = &other.values[theirs.start * columns..theirs.end * columns];
        let minimum =
            if self.signed || other.signed { Combine::Minimum } else { Combine::UnsignedMinimum };
        let minima = pairwise(minimum, &self.values[..count * columns], right, columns);
        let mut distances = Vec::with_capacity(minima.len());
        for (minima, other) in minima.chunks(count).zip(&other.sums[theirs]) {
            let distance =
                |(minimum, own): (&f64, &f64)| (own + other - 2.0 * minimum).max(0.0) as f32;
            distances.extend(minima.iter().zip(&self.sums).map(distance));
        }
        distances
    }
}

/// A row's part in the error of a screened distance, underflow included.
pub(super) fn error_bound(row: &[f64]) -> f64 {
    RELATIVE_ERROR * sum_of(row, f64::abs) + row.len() as f64 * f64::from(f32::MIN_POSITIVE)
}

/// The symmetric matrix of all distances. Each pair is computed once, unless `check` fails.
pub(super) fn all_distances<E: Send>(
    rows: &[&[f64]],
    check: impl Fn() -> Result<(), E> + Sync,
) -> Result<Vec<f32>, E> {
    let count = rows.len();
    let (block, mut matrix) = (Block::new(rows), vec![0.0; count * count]);
    let bands = matrix.par_chunks_mut(BLOCK_ROWS * count).enumerate().with_max_len(1);
    bands.try_for_each(|(at, band)| {
        check()?;
        let end = count.min((at + 1) * BLOCK_ROWS);
        let distances = block.distances(end, &block, at * BLOCK_ROWS..end);
        for (row, part) in band.chunks_mut(count).zip(distances.chunks(end)) {
            row[..end].copy_from_slice(part);
        }
        Ok(())
    })?;
    for start in (0..count).step_by(BLOCK_ROWS) {
        for column in start + BLOCK_ROWS..count {
            for row in start..start + BLOCK_ROWS {
                matrix[row * count + column] = matrix[column * count + row];
            }
        }
    }
    Ok(matrix)
}
