//! Inner products between the rows of a basis and rows to be scored.

use std::borrow::Cow;

use nalgebra::DMatrix;

use crate::maths::{Real, add_inner_products, mirror, sum_of};
use crate::{Error, Kernel, Result, Scaler, Subset};

/// Rows are scaled this many columns at a time, so that no full copy is made.
const PANEL_COLUMNS: usize = 512;

/// Inner products of basis rows with query rows. In a Gram matrix the two are the same.
#[derive(Clone, Debug, PartialEq)]
pub struct Products {
    /// One matrix row for each basis row, and one column for each query.
    pub values: DMatrix<f64>,
    /// Each basis row's product with itself.
    pub basis_norms: Vec<f64>,
    /// Each query's product with itself.
    pub query_norms: Vec<f64>,
}

impl Products {
    /// The Gram matrix of scaled rows, summed in the precision `T`.
    pub fn gram<T: Real>(scaler: &Scaler, train: &Subset) -> Result<Self> {
        let (rows, mut scaled) = (train.rows(), [0.0; PANEL_COLUMNS]);
        Self::of_panels(train, |row, start, piece: &mut [T]| {
            let scaled = &mut scaled[..piece.len()];
            scaler.scale(&rows[row][start..][..piece.len()], start, scaled);
            piece.iter_mut().zip(scaled).for_each(|(value, scaled)| *value = T::narrow(*scaled));
        })
    }

    /// The same, of rows that `fill(row, first column, values)` writes a piece at a time.
    pub fn of_panels<T: Real>(
        train: &Subset,
        mut fill: impl FnMut(usize, usize, &mut [T]),
    ) -> Result<Self> {
        let (rows, columns) = (train.rows().len(), train.columns());
        let mut sums = vec![T::default(); rows * rows];
        let mut panel = vec![T::default(); rows * PANEL_COLUMNS.min(columns)];
        for start in (0..columns).step_by(PANEL_COLUMNS) {
            train.check_cancelled()?;
            let width = PANEL_COLUMNS.min(columns - start);
            panel.truncate(rows * width);
            panel.chunks_mut(width).enumerate().for_each(|(row, piece)| fill(row, start, piece));
            add_inner_products(&mut sums, &panel, width);
        }
        let mut values = DMatrix::from_vec(rows, rows, sums.into_iter().map(Into::into).collect());
        mirror(&mut values);
        let norms: Vec<f64> = values.diagonal().data.into();
        Ok(Self { values, basis_norms: norms.clone(), query_norms: norms })
    }

    /// The products of some basis rows with some queries.
    pub fn select(&self, basis: &[usize], queries: &[usize]) -> Self {
        let mut values = Vec::with_capacity(basis.len() * queries.len());
        for &query in queries {
            let column = self.query(query);
            values.extend(basis.iter().map(|&row| column[row]));
        }
        Self {
            values: DMatrix::from_vec(basis.len(), queries.len(), values),
            basis_norms: basis.iter().map(|&row| self.basis_norms[row]).collect(),
            query_norms: queries.iter().map(|&query| self.query_norms[query]).collect(),
        }
    }

    /// One query's products with the basis.
    pub fn query(&self, index: usize) -> &[f64] {
        let rows = self.basis_norms.len();
        &self.values.as_slice()[index * rows..][..rows]
    }

    /// The products in a kernel's feature space.
    pub fn through(&self, kernel: Kernel) -> Cow<'_, Self> {
        match kernel {
            Kernel::Linear => Cow::Borrowed(self),
            _ => Cow::Owned(self.clone().into_kernel(kernel)),
        }
    }

    /// The same, without a copy.
    pub fn into_kernel(mut self, kernel: Kernel) -> Self {
        let queries = self.values.as_mut_slice().chunks_mut(self.basis_norms.len().max(1));
        for (products, &norm) in queries.zip(&self.query_norms) {
            kernel.apply(products, norm, &self.basis_norms);
        }
        for norm in self.basis_norms.iter_mut().chain(&mut self.query_norms) {
            let before = *norm;
            kernel.apply(std::slice::from_mut(norm), before, &[before]);
        }
        self
    }

    /// The distance from a query to the nearest basis row that is allowed.
    pub fn nearest_distance(&self, query: usize, allowed: impl Fn(usize) -> bool) -> f64 {
        let mut least = f64::INFINITY;
        for (row, (norm, product)) in self.basis_norms.iter().zip(self.query(query)).enumerate() {
            if norm - 2.0 * product < least && allowed(row) {
                least = norm - 2.0 * product;
            }
        }
        (least + self.query_norms[query]).max(0.0).sqrt()
    }

    /// The total variance of the rows of a Gram matrix.
    pub fn variance(&self) -> f64 {
        let count = self.values.nrows() as f64;
        (self.values.trace() - sum_of(self.values.as_slice(), |value| value) / count) / count
    }

    /// Makes a Gram matrix and its basis's products with other rows what they would be had the
    /// scaler been fitted to the basis alone: centred, if asked, and of total variance 1.
    pub(super) fn refit_scaling(gram: &mut Self, others: &mut Self, centre: bool) -> Result<()> {
        let count = gram.basis_norms.len() as f64;
        let means = |products: &Self| -> Vec<f64> {
            let queries = 0..products.query_norms.len();
            queries.map(|query| products.query(query).iter().sum::<f64>() / count).collect()
        };
        let basis_means = means(gram);
        let grand_mean = basis_means.iter().sum::<f64>() / count;
        let mean_norm = gram.basis_norms.iter().sum::<f64>() / count;
        if mean_norm - grand_mean <= 1e-14 * mean_norm {
            return Err(Error::no_variation());
        }
        let (scale, shift) = (1.0 / (mean_norm - grand_mean), f64::from(centre));
        let refit = |product: f64, means: f64| (product + shift * (grand_mean - means)) * scale;
        for (query_means, products) in [(basis_means.clone(), gram), (means(others), others)] {
            let columns = products.values.as_mut_slice().chunks_exact_mut(basis_means.len());
            for (column, query_mean) in columns.zip(&query_means) {
                for (product, mean) in column.iter_mut().zip(&basis_means) {
                    *product = refit(*product, mean + query_mean);
                }
            }
            let basis = products.basis_norms.iter_mut().zip(&basis_means);
            for (norm, mean) in basis.chain(products.query_norms.iter_mut().zip(&query_means)) {
                *norm = refit(*norm, 2.0 * mean);
            }
        }
        Ok(())
    }
}
