//! The scaled rows that a model keeps.

use nalgebra::DMatrix;

use super::Products;
use crate::maths::{Combine, Real, pairwise, product, sum_of};
use crate::{Element, Result, Scaler, Stored};

/// Scaled values are cut off here, far from any training row, so that products fit in `f32`.
pub const MAX_SCALED: f64 = 1e15;

/// A scaler, and scaled rows in the precision `T` to take inner products with.
#[derive(Clone, Debug)]
pub struct Basis<T> {
    scaler: Scaler,
    values: Vec<T>,
    norms: Vec<f64>,
}

impl<T: Element> Basis<T> {
    /// Scales rows and keeps them.
    pub fn new(scaler: Scaler, rows: &[&[f64]]) -> Self {
        let values = scaler.scale_rows(rows, MAX_SCALED);
        Self::of_scaled(scaler, values)
    }

    /// The unit vectors, with which a row's products are its own scaled values.
    pub fn axes(scaler: Scaler) -> Self {
        let columns = scaler.columns();
        let values = (0..columns * columns).map(|at| T::narrow(f64::from(at % (columns + 1) == 0)));
        Self::of_scaled(scaler, values.collect())
    }

    /// Any vectors in the space of the scaled rows, one after the other.
    pub fn of_scaled(scaler: Scaler, values: Vec<T>) -> Self {
        Self { norms: norms(&values, scaler.columns()), scaler, values }
    }

    /// The scaler.
    pub fn scaler(&self) -> &Scaler {
        &self.scaler
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.norms.len()
    }

    /// Scales rows and takes their products with the basis, on the calling thread.
    pub fn products(&self, rows: &[&[f64]]) -> Products {
        let (columns, queries) = (self.scaler.columns(), self.scaler.scale_rows(rows, MAX_SCALED));
        let values = pairwise(Combine::Product, &self.values, &queries, columns);
        Products {
            values: DMatrix::from_vec(self.rows(), rows.len(), values),
            basis_norms: self.norms.clone(),
            query_norms: norms(&queries, columns),
        }
    }

    /// Weighted sums of the scaled rows: one column for each column of weights.
    pub fn combine(&self, weights: &DMatrix<f64>) -> DMatrix<f64> {
        const ROWS: usize = 256;
        let columns = self.scaler.columns();
        let mut sums = DMatrix::zeros(columns, weights.ncols());
        for (at, block) in self.values.chunks(ROWS * columns).enumerate() {
            let rows = block.len() / columns;
            let block = DMatrix::from_iterator(columns, rows, block.iter().map(|&v| v.into()));
            sums += product(&block, &weights.rows(at * ROWS, rows).into_owned());
        }
        sums
    }

    pub(super) fn store(&self, stored: &mut Stored) {
        self.scaler.store(stored);
        stored.set("rows", self.rows());
        stored.put("basis", &[self.rows(), self.scaler.columns()], &self.values);
    }

    pub(super) fn restore(stored: &mut Stored) -> Result<Self> {
        let (scaler, rows) = (Scaler::restore(stored)?, stored.get("rows")?);
        Stored::ensure(rows > 0, "it has no rows")?;
        let values = stored.take("basis", &[rows, scaler.columns()])?;
        Ok(Self::of_scaled(scaler, values))
    }
}

fn norms<T: Real>(values: &[T], columns: usize) -> Vec<f64> {
    values.chunks(columns).map(|row| sum_of(row, |value| value * value)).collect()
}
