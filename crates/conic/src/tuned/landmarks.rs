//! The solution for many rows, in the span of some landmarks (Nyström's approximation).
//!
//! Every row counts, through its kernel values `g` with the landmarks. Let `K` be the landmarks'
//! own kernel matrix, `S` and `m_k` the within-class scatter and class means of `g`, and
//! `M = λ (S + λ K)⁻¹`. Then, for `alpha = 0`,
//!
//! ```text
//! d_k(x)² = k(x, x) - g' K⁻¹ g + (g - m_k)' M (g - m_k)
//! ```
//!
//! A class's own scatter is approximated as `F F'`, from its columns at the class's own landmarks,
//! and enters by Woodbury's identity. With the unit vectors as landmarks this is the primal form,
//! and exact.

use std::ops::Range;

use chromarank_learn::gram::{Basis, Products};
use chromarank_learn::maths::{
    add_outer_products, add_to_diagonal, cholesky, inverse, product, solve_lower,
    transposed_product,
};
use chromarank_learn::{Kernel, Result, Scaler, Subset};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::Hyperparameters;
use super::metric::{Affine, Metric};

/// Rows whose kernel values are held at once.
const BLOCK_ROWS: usize = 768;

/// Rows whose kernel values one task computes.
const TASK_ROWS: usize = 96;

/// Added to the diagonal of `K`, relative to its mean, as landmarks may be dependent.
const JITTER: f64 = 1e-4;

/// The rows, or unit vectors, in whose span the distances are computed.
pub(super) struct Landmarks {
    pub(super) basis: Basis<f32>,
    setting: Hyperparameters,
    /// `K`.
    gram: DMatrix<f64>,
    /// For each class, the landmarks that describe its shape.
    of_class: Vec<Range<usize>>,
}

impl Landmarks {
    /// The unit vectors, if they give the exact solution in less room than that many rows would.
    pub(super) fn axes(
        scaler: &Scaler,
        train: &Subset,
        setting: Hyperparameters,
        rows: usize,
    ) -> Option<Self> {
        let (columns, classes) = (scaler.columns(), train.class_count());
        let shapes = if setting.alpha > 0.0 { classes } else { 1 };
        let suffice = setting.kernel == Kernel::Linear && shapes * columns * columns <= rows * rows;
        suffice.then(|| Self {
            basis: Basis::axes(scaler.clone()),
            setting,
            gram: DMatrix::identity(columns, columns),
            of_class: vec![0..columns; classes],
        })
    }

    /// At most about `limit` landmarks for these rows.
    pub(super) fn new(
        scaler: Scaler,
        train: &Subset,
        setting: Hyperparameters,
        limit: usize,
        seed: u64,
    ) -> Result<Self> {
        if let Some(axes) = Self::axes(&scaler, train, setting, limit) {
            return Ok(axes);
        }
        let mut rows = train.sample(limit, seed);
        rows.sort_by_key(|&row| train.classes()[row]);
        let chosen = train.select(&rows);
        let first = |class: usize| chosen.classes().partition_point(|&other| other < class);
        let mut gram = Products::gram::<f64>(&scaler, &chosen)?.into_kernel(setting.kernel).values;
        let jitter = JITTER * gram.diagonal().mean();
        add_to_diagonal(&mut gram, jitter);
        let of_class = (0..train.class_count()).map(|k| first(k)..first(k + 1)).collect();
        Ok(Self { basis: Basis::new(scaler, chosen.rows()), setting, gram, of_class })
    }

    /// Solves for the distances in one pass over the rows.
    pub(super) fn metric(&self, train: &Subset, lambda: f64) -> Result<Metric> {
        let mut system = &self.gram * lambda;
        let (mut means, mut factors) = (Vec::new(), Vec::new());
        for (members, own) in train.members().iter().zip(&self.of_class) {
            let own = if self.setting.alpha > 0.0 { own.clone() } else { 0..0 };
            let mut columns = DMatrix::zeros(own.len(), self.basis.rows());
            means.push(self.stream(&train.select(members), |deviations| {
                add_outer_products(&mut system, deviations);
                if !own.is_empty() {
                    let own_rows = deviations.rows_range(own.clone()).into();
                    columns += product(&own_rows, &deviations.transpose());
                }
            })?);
            if !own.is_empty() {
                factors.push(factor(columns, own)?);
            }
        }
        let weights = inverse(system)? * lambda;
        let means = DMatrix::from_columns(&means);
        let pulls = product(&weights, &means);
        let offsets =
            means.column_iter().zip(pulls.column_iter()).map(|(m, b)| -m.dot(&b)).collect();
        let softness = lambda / (self.setting.alpha * means.ncols() as f64);
        let shape = |(factor, mean): (DMatrix<f64>, _)| {
            train.check_cancelled()?;
            let weighted = product(&weights, &factor);
            let mut core = transposed_product(&factor, &weighted);
            add_to_diagonal(&mut core, softness);
            let rows = solve_lower(&cholesky(core)?, weighted.transpose());
            let offsets: DVector<f64> = &rows * mean;
            Ok(Affine { offsets: (-offsets).data.into(), weights: rows.transpose() })
        };
        let shapes =
            factors.into_iter().zip(means.column_iter()).map(shape).collect::<Result<_>>()?;
        train.check_cancelled()?;
        Ok(Metric {
            shared: inverse(self.gram.clone())? - weights,
            foci: Affine { weights: pulls, offsets },
            shapes,
        })
    }

    /// Returns the rows' mean kernel values, and gives `add` blocks `D` whose `D D'` sum to their
    /// scatter. Each block is centred on itself, with one more column for the shift of the mean.
    fn stream(&self, train: &Subset, mut add: impl FnMut(&DMatrix<f64>)) -> Result<DVector<f64>> {
        let height = self.basis.rows();
        let (mut mean, mut seen) = (DVector::zeros(height), 0.0);
        for block in train.rows().chunks(BLOCK_ROWS) {
            train.check_cancelled()?;
            let mut values = DMatrix::zeros(height, block.len() + 1);
            let tasks = values.as_mut_slice().par_chunks_mut(height * TASK_ROWS);
            tasks.zip(block.par_chunks(TASK_ROWS)).for_each(|(values, rows)| {
                let products = self.basis.products(rows).into_kernel(self.setting.kernel);
                values[..height * rows.len()].copy_from_slice(products.values.as_slice());
            });
            let count = block.len() as f64;
            let own_mean = values.column_sum() / count;
            values.column_iter_mut().for_each(|mut column| column -= &own_mean);
            let shift = own_mean - &mean;
            values.set_column(block.len(), &(&shift * (seen * count / (seen + count)).sqrt()));
            seen += count;
            mean += shift * (count / seen);
            add(&values);
        }
        Ok(mean)
    }
}

/// `F`, from the rows `own` of a scatter matrix.
fn factor(rows: DMatrix<f64>, own: Range<usize>) -> Result<DMatrix<f64>> {
    let mut corner: DMatrix<f64> = rows.columns_range(own).into();
    let jitter = 1e-12 * corner.trace() + f64::MIN_POSITIVE.sqrt();
    add_to_diagonal(&mut corner, jitter);
    Ok(solve_lower(&cholesky(corner)?, rows).transpose())
}
