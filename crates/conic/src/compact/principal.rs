//! Principal axes, by randomised subspace iteration.

use std::ops::Range;

use chromarank_learn::maths::{eigen, product, transposed_product};
use chromarank_learn::{Result, Subset};
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Further ones gained no accuracy.
const ITERATIONS: usize = 2;

/// At most `rank` orthonormal axes of some points. Both are the columns of a matrix.
pub(super) fn principal_axes(
    points: &DMatrix<f32>,
    rank: usize,
    train: &Subset,
    seed: u64,
) -> Result<DMatrix<f32>> {
    if points.ncols() <= rank {
        return orthonormal(points);
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let signs =
        DMatrix::from_fn(points.ncols(), rank, |_, _| if random.random() { 1.0 } else { -1.0 });
    let mut axes = orthonormal(&product(points, &signs))?;
    for _ in 0..ITERATIONS {
        train.check_cancelled()?;
        axes = orthonormal(&product(points, &transposed_product(points, &axes)))?;
    }
    Ok(axes)
}

/// A basis for the span of the columns. It has fewer if they are dependent.
fn orthonormal(vectors: &DMatrix<f32>) -> Result<DMatrix<f32>> {
    let vectors = vectors.map(f64::from);
    let (values, mut turn) = eigen(&transposed_product(&vectors, &vectors))?;
    turn.column_iter_mut().zip(&values).for_each(|(mut column, value)| column /= value.sqrt());
    Ok(product(&vectors, &turn).cast())
}

/// Some rows of matrices that stand side by side.
pub(super) fn rows_of(matrices: &[&DMatrix<f32>], rows: Range<usize>) -> DMatrix<f32> {
    let columns = matrices.iter().flat_map(|matrix| matrix.as_slice().chunks(matrix.nrows()));
    let pieces: Vec<_> = columns.map(|column| &column[rows.clone()]).collect();
    DMatrix::from_vec(rows.len(), pieces.len(), pieces.concat())
}
