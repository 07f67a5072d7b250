//! The exact solution, from the Gram matrix `G`.
//!
//! The distance to class `k` is a constrained ridge regression of `x` on the training rows:
//!
//! ```text
//! d_k(x)² = min |x - X'β|² + Σ λ_i β_i² - λ_k / n_k     subject to   Y'β = e_k
//! ```
//!
//! `Y` indicates the classes, and `λ_i` is `λ_k = λ / (1 + A)` in class `k` and `λ` elsewhere. So
//!
//! ```text
//! d_k(x)² = k(x, x) - [g; e_k]' H_k [g; e_k] - λ_k / n_k       H_k = [G + Λ, Y; Y', 0]⁻¹
//! ```
//!
//! With `A = 0` all classes share one `H`. Otherwise Woodbury's identity gives
//! `H_k = H + Q_k' Q_k`, where `Q_k` has one row for each member of the class.

use std::ops::Range;

use chromarank_learn::gram::Products;
use chromarank_learn::maths::{
    add_product, add_to_diagonal, cholesky, inverse, product, solve_lower,
};
use chromarank_learn::{Result, Subset};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::Hyperparameters;
use super::metric::{Affine, Metric};

/// `H` for one kernel and one `λ`.
pub(super) struct System {
    /// The rows of each class.
    pub(super) members: Vec<Vec<usize>>,
    pub(super) lambda: f64,
    pub(super) inverse: DMatrix<f64>,
}

impl System {
    pub(super) fn new(gram: &DMatrix<f64>, train: &Subset, lambda: f64) -> Result<Self> {
        train.check_cancelled()?;
        let (rows, classes, members) = (gram.nrows(), train.class_count(), train.members());
        // `H` is `P = (G + λI)⁻¹`, padded with zeros, less `U (Y'PY)⁻¹ U'` with `U = [PY; -I]`.
        let order = rows + classes;
        let mut padded = Vec::with_capacity(order * order);
        for column in gram.as_slice().chunks(rows) {
            padded.extend_from_slice(column);
            padded.resize(padded.len() + classes, 0.0);
        }
        padded.resize(order * order, 0.0);
        let mut padded = DMatrix::from_vec(order, order, padded);
        add_to_diagonal(&mut padded, lambda);
        let mut whole = inverse(padded)?;
        whole.columns_mut(rows, classes).fill(0.0);
        let mut sums = class_sums(&whole, &members);
        let corner = inverse(class_sums(&sums.rows(0, rows).transpose(), &members))?;
        sums.rows_mut(rows, classes).fill_diagonal(-1.0);
        add_product(&mut whole, &product(&sums, &-corner), &sums);
        Ok(Self { members, lambda, inverse: whole })
    }

    /// The system for a setting, from the rows' plain inner products.
    pub(super) fn of_setting(
        gram: &Products,
        train: &Subset,
        setting: Hyperparameters,
    ) -> Result<Self> {
        let gram = gram.through(setting.kernel);
        Self::new(&gram.values, train, setting.ridge * gram.variance())
    }

    pub(super) fn rows(&self) -> usize {
        self.inverse.nrows() - self.members.len()
    }

    /// `λ_k`.
    pub(super) fn own_lambda(&self, alpha: f64) -> f64 {
        self.lambda / (1.0 + alpha * self.members.len() as f64)
    }

    /// `Q_k`, for a positive `alpha`.
    pub(super) fn shape(&self, class: usize, alpha: f64) -> Result<DMatrix<f64>> {
        let members = &self.members[class];
        let rows = self.inverse.select_columns(members).transpose();
        let mut core = -rows.select_columns(members);
        let relief = self.lambda - self.own_lambda(alpha);
        add_to_diagonal(&mut core, 1.0 / relief);
        Ok(solve_lower(&cholesky(core)?, rows))
    }

    /// The distances for new rows.
    pub(super) fn metric(&self, alpha: f64) -> Result<Metric> {
        let (rows, classes) = (self.rows(), self.members.len());
        let shape = |class: usize| {
            let shape = self.shape(class, alpha)?;
            let offsets = shape.column(rows + class).iter().copied().collect();
            Ok(Affine { weights: shape.columns(0, rows).transpose(), offsets })
        };
        let offset = |k: usize| {
            self.inverse[(rows + k, rows + k)]
                + self.own_lambda(alpha) / self.members[k].len() as f64
        };
        let shaped = if alpha > 0.0 { classes } else { 0 };
        Ok(Metric {
            shared: top_rows(&self.inverse, rows, 0..rows),
            foci: Affine {
                weights: top_rows(&self.inverse, rows, rows..rows + classes),
                offsets: (0..classes).map(offset).collect(),
            },
            shapes: (0..shaped).into_par_iter().map(shape).collect::<Result<_>>()?,
        })
    }
}

/// The first `rows` of some columns.
fn top_rows(matrix: &DMatrix<f64>, rows: usize, columns: Range<usize>) -> DMatrix<f64> {
    let pieces: Vec<_> =
        columns.map(|at| &matrix.as_slice()[at * matrix.nrows()..][..rows]).collect();
    DMatrix::from_vec(rows, pieces.len(), pieces.concat())
}

/// `matrix Y`: the sum of each class's columns.
fn class_sums(matrix: &DMatrix<f64>, members: &[Vec<usize>]) -> DMatrix<f64> {
    let mut sums = DMatrix::zeros(matrix.nrows(), members.len());
    for (mut sum, members) in sums.column_iter_mut().zip(members) {
        members.iter().for_each(|&member| sum += matrix.column(member));
    }
    sums
}
