//! Products and factorisations of nalgebra matrices, computed by faer.
//!
//! faer runs on one thread. Work is cut into blocks of a fixed width for rayon, so the order of
//! every sum is the same however many threads there are.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::{Accum, MatMut, MatRef, Par, Side};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::{Error, Result};

const BLOCK_COLUMNS: usize = 384;

/// `a b`.
pub fn product(a: &DMatrix<f64>, b: &DMatrix<f64>) -> DMatrix<f64> {
    multiply(view(a), view(b))
}

/// `a' b`.
pub fn transposed_product(a: &DMatrix<f64>, b: &DMatrix<f64>) -> DMatrix<f64> {
    multiply(view(a).transpose(), view(b))
}

/// Adds `a a'` to the lower triangle of `sum`, and leaves the rest alone.
pub fn add_outer_products(sum: &mut DMatrix<f64>, a: &DMatrix<f64>) {
    add_square(sum, view(a));
}

/// Adds `a' a` to the lower triangle of `sum`, and leaves the rest alone.
pub(crate) fn add_inner_products(sum: &mut DMatrix<f64>, a: &DMatrix<f64>) {
    add_square(sum, view(a).transpose());
}

fn add_square(sum: &mut DMatrix<f64>, a: MatRef<f64>) {
    use BlockStructure::{Rectangular, TriangularLower};
    for_each_block(sum, |start, block| {
        let width = block.ncols();
        let (square, below) = block.split_at_row_mut(start).1.split_at_row_mut(width);
        let (own, later) = a.split_at_row(start).1.split_at_row(width);
        let (right, full) = (own.transpose(), Rectangular);
        triangular::matmul(
            square,
            TriangularLower,
            Accum::Add,
            own,
            full,
            right,
            full,
            1.0,
            Par::Seq,
        );
        matmul(below, Accum::Add, later, right, 1.0, Par::Seq);
    });
}

/// The lower factor `L` of a positive definite `L L'`, of which it reads the lower triangle.
pub fn cholesky(matrix: &DMatrix<f64>) -> Result<DMatrix<f64>> {
    Ok(owned(view(matrix).llt(Side::Lower).map_err(ill_conditioned)?.L()))
}

/// The inverse of a positive definite matrix, of which it reads the lower triangle.
pub fn inverse(matrix: &DMatrix<f64>) -> Result<DMatrix<f64>> {
    Ok(owned(view(matrix).llt(Side::Lower).map_err(ill_conditioned)?.inverse().as_ref()))
}

/// `matrix⁻¹ b`, for a positive definite matrix of which it reads the lower triangle.
pub fn solve(matrix: &DMatrix<f64>, mut b: DMatrix<f64>) -> Result<DMatrix<f64>> {
    let factor = view(matrix).llt(Side::Lower).map_err(ill_conditioned)?;
    for_each_block(&mut b, |_, block| factor.solve_in_place(block));
    Ok(b)
}

/// Adds `value` to each element of the diagonal.
pub fn add_to_diagonal(matrix: &mut DMatrix<f64>, value: f64) {
    (0..matrix.nrows()).for_each(|at| matrix[(at, at)] += value);
}

/// `L⁻¹ b`, for a lower triangular `L`.
pub fn solve_lower(lower: &DMatrix<f64>, mut b: DMatrix<f64>) -> DMatrix<f64> {
    for_each_block(&mut b, |_, block| {
        solve_lower_triangular_in_place(view(lower), block, Par::Seq)
    });
    b
}

/// The eigenvalues of a symmetric matrix that exceed 1e-10 of the largest, and their vectors.
pub fn eigen(matrix: &DMatrix<f64>) -> Result<(DVector<f64>, DMatrix<f64>)> {
    let eigen = view(matrix).self_adjoint_eigen(Side::Lower).map_err(ill_conditioned)?;
    let mut values: Vec<f64> = eigen.S().column_vector().iter().copied().collect();
    let floor = 1e-10 * values.last().map_or(0.0, |largest| largest.max(0.0));
    values.retain(|&value| value > floor);
    let vectors = owned(eigen.U().split_at_col(matrix.ncols() - values.len()).1);
    Ok((values.into(), vectors))
}

fn multiply(a: MatRef<f64>, b: MatRef<f64>) -> DMatrix<f64> {
    let mut result = DMatrix::zeros(a.nrows(), b.ncols());
    for_each_block(&mut result, |start, block| {
        let b = b.subcols(start, block.ncols());
        matmul(block, Accum::Replace, a, b, 1.0, Par::Seq);
    });
    result
}

/// Gives `job` each block of columns, and the index of its first.
fn for_each_block(matrix: &mut DMatrix<f64>, job: impl Fn(usize, MatMut<f64>) + Sync) {
    let rows = matrix.nrows().max(1);
    matrix.as_mut_slice().par_chunks_mut(rows * BLOCK_COLUMNS).enumerate().for_each(
        |(at, block)| {
            let columns = block.len() / rows;
            job(at * BLOCK_COLUMNS, MatMut::from_column_major_slice_mut(block, rows, columns));
        },
    );
}

fn view(matrix: &DMatrix<f64>) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.as_slice(), matrix.nrows(), matrix.ncols())
}

fn owned(matrix: MatRef<f64>) -> DMatrix<f64> {
    let (rows, columns) = matrix.shape();
    let mut copy = DMatrix::zeros(rows, columns);
    MatMut::from_column_major_slice_mut(copy.as_mut_slice(), rows, columns).copy_from(matrix);
    copy
}

fn ill_conditioned<E>(_: E) -> Error {
    Error::Training("a matrix is numerically singular; try another scaling or kernel".into())
}
