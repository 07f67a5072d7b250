//! Products and factorisations of nalgebra matrices, computed by faer.
//!
//! faer runs on one thread. Work is cut into blocks of a fixed width for rayon, so the order of
//! every sum is the same however many threads there are.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::BlockStructure::{self, Rectangular, TriangularUpper};
use faer::linalg::matmul::{matmul, triangular};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Accum, MatMut, MatRef, Par, Side};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::Real;
use crate::{Error, Result};

const BLOCK_COLUMNS: usize = 384;
const LOWER: BlockStructure = BlockStructure::TriangularLower;

/// `a b`.
pub fn product<T: Real>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    multiply(view(a), view(b))
}

/// `a' b`.
pub fn transposed_product<T: Real>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    multiply(view(a).transpose(), view(b))
}

/// `a b'`.
pub fn product_transposed<T: Real>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    multiply(view(a), view(b).transpose())
}

/// Adds `a b'` to `sum`.
pub fn add_product(sum: &mut DMatrix<f64>, a: &DMatrix<f64>, b: &DMatrix<f64>) {
    for_each_block(sum.as_mut_slice(), a.nrows(), |start, block| {
        let b = view(b).subrows(start, block.ncols());
        matmul(block, Accum::Add, view(a), b.transpose(), 1.0, Par::Seq);
    });
}

/// Adds `a a'` to the lower triangle of `sum`, and leaves the rest alone.
pub fn add_outer_products(sum: &mut DMatrix<f64>, a: &DMatrix<f64>) {
    add_square(sum.as_mut_slice(), view(a));
}

/// The same for a row-major `a` with that many `columns`.
pub(crate) fn add_inner_products<T: Real>(sum: &mut [T], a: &[T], columns: usize) {
    add_square(sum, MatRef::from_row_major_slice(a, a.len() / columns, columns));
}

fn add_square<T: Real>(sum: &mut [T], a: MatRef<T>) {
    for_each_block(sum, a.nrows(), |start, block| {
        let (width, one) = (block.ncols(), T::narrow(1.0));
        let (square, below) = block.split_at_row_mut(start).1.split_at_row_mut(width);
        let (own, later) = a.split_at_row(start).1.split_at_row(width);
        let (right, full) = (own.transpose(), Rectangular);
        triangular::matmul(square, LOWER, Accum::Add, own, full, right, full, one, Par::Seq);
        matmul(below, Accum::Add, later, right, one, Par::Seq);
    });
}

/// Copies the lower triangle onto the upper, in bands that stay in the cache.
pub(crate) fn mirror(matrix: &mut DMatrix<f64>) {
    const BAND: usize = 32;
    let order = matrix.nrows();
    let values = matrix.as_mut_slice();
    for start in (0..order).step_by(BAND) {
        for column in start..order {
            for row in start..column.min(start + BAND) {
                values[column * order + row] = values[row * order + column];
            }
        }
    }
}

/// The lower factor `L` of a positive definite `L L'`, of which it reads the lower triangle.
/// What lies above the diagonal is left as it was.
pub fn cholesky(mut matrix: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let scratch = cholesky_in_place_scratch::<f64>(matrix.nrows(), Par::Seq, Default::default());
    let mut scratch = MemBuffer::new(scratch);
    let (lower, stack) = (view_mut(&mut matrix), MemStack::new(&mut scratch));
    cholesky_in_place(lower, Default::default(), Par::Seq, stack, Default::default())
        .map_err(ill_conditioned)?;
    Ok(matrix)
}

/// The inverse of a positive definite matrix, of which it reads the lower triangle.
pub fn inverse(matrix: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let mut matrix = cholesky(matrix)?;
    let mut root = DMatrix::zeros(matrix.nrows(), matrix.ncols());
    invert_lower_triangular(view_mut(&mut root), view(&matrix), Par::Seq);
    let (root, upper, out) = (view(&root), TriangularUpper, view_mut(&mut matrix));
    triangular::matmul(
        out,
        LOWER,
        Accum::Replace,
        root.transpose(),
        upper,
        root,
        LOWER,
        1.0,
        Par::Seq,
    );
    mirror(&mut matrix);
    Ok(matrix)
}

/// `matrix⁻¹ b`, for a positive definite matrix of which it reads the lower triangle.
pub fn solve(matrix: DMatrix<f64>, b: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let lower = cholesky(matrix)?;
    let mut b = solve_lower(&lower, b);
    for_each_block(b.as_mut_slice(), lower.nrows(), |_, block| {
        solve_upper_triangular_in_place(view(&lower).transpose(), block, Par::Seq)
    });
    Ok(b)
}

/// Adds `value` to each element of the diagonal.
pub fn add_to_diagonal(matrix: &mut DMatrix<f64>, value: f64) {
    (0..matrix.nrows()).for_each(|at| matrix[(at, at)] += value);
}

/// `L⁻¹ b`, for a lower triangular `L`.
pub fn solve_lower(lower: &DMatrix<f64>, mut b: DMatrix<f64>) -> DMatrix<f64> {
    for_each_block(b.as_mut_slice(), lower.nrows(), |_, block| {
        solve_lower_triangular_in_place(view(lower), block, Par::Seq)
    });
    b
}

/// The eigenvalues of a symmetric matrix that exceed 1e-10 of the largest, and their vectors.
pub fn eigen(matrix: &DMatrix<f64>) -> Result<(DVector<f64>, DMatrix<f64>)> {
    if matrix.is_empty() {
        return Ok((DVector::zeros(0), DMatrix::zeros(0, 0)));
    }
    let eigen = view(matrix).self_adjoint_eigen(Side::Lower).map_err(ill_conditioned)?;
    let mut values: Vec<f64> = eigen.S().column_vector().iter().copied().collect();
    let floor = 1e-10 * values.last().map_or(0.0, |largest| largest.max(0.0));
    values.retain(|&value| value > floor);
    let mut vectors = DMatrix::zeros(matrix.nrows(), values.len());
    view_mut(&mut vectors).copy_from(eigen.U().split_at_col(matrix.ncols() - values.len()).1);
    Ok((values.into(), vectors))
}

fn multiply<T: Real>(a: MatRef<T>, b: MatRef<T>) -> DMatrix<T> {
    let zeros = vec![T::default(); a.nrows() * b.ncols()];
    let mut result = DMatrix::from_vec(a.nrows(), b.ncols(), zeros);
    for_each_block(result.as_mut_slice(), a.nrows(), |start, block| {
        let b = b.subcols(start, block.ncols());
        matmul(block, Accum::Replace, a, b, T::narrow(1.0), Par::Seq);
    });
    result
}

/// Gives `job` each block of columns, and the index of its first.
fn for_each_block<T: Real>(matrix: &mut [T], rows: usize, job: impl Fn(usize, MatMut<T>) + Sync) {
    matrix.par_chunks_mut(rows.max(1) * BLOCK_COLUMNS).enumerate().for_each(|(at, block)| {
        let columns = block.len() / rows;
        job(at * BLOCK_COLUMNS, MatMut::from_column_major_slice_mut(block, rows, columns));
    });
}

fn view<T: Real>(matrix: &DMatrix<T>) -> MatRef<'_, T> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

fn view_mut(matrix: &mut DMatrix<f64>) -> MatMut<'_, f64> {
    let (rows, columns) = matrix.shape();
    MatMut::from_column_major_slice_mut(matrix.as_mut_slice(), rows, columns)
}

fn ill_conditioned<E>(_: E) -> Error {
    Error::Training("a matrix is numerically singular; try another scaling or kernel".into())
}
