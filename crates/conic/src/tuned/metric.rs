//! The squared distances to all classes, as functions of a row's kernel values `g`.
//!
//! ```text
//! d_k(x)² = k(x, x) - g' P g - 2 b_k·g - c_k - Σ_j (w_kj·g + o_kj)²
//! ```
//!
//! The exact and the landmark solution both take this form.

use chromarank_learn::gram::Products;
use chromarank_learn::maths::{Combine, pairwise, quadratic_forms};
use chromarank_learn::{Result, Stored};
use nalgebra::DMatrix;

use crate::judge::{Handicaps, MIN_SQUARED_DISTANCE};

/// Functions `weights' g + offsets`, one a column.
#[derive(Clone, Debug)]
pub(super) struct Affine {
    pub(super) weights: DMatrix<f64>,
    pub(super) offsets: Vec<f64>,
}

impl Affine {
    fn store(&self, stored: &mut Stored, name: &str) {
        stored.put_matrix(&format!("{name}.weights"), &self.weights);
        stored.put(&format!("{name}.offsets"), &[self.offsets.len()], &self.offsets);
    }

    fn restore(stored: &mut Stored, name: &str, rows: usize, count: usize) -> Result<Self> {
        let weights = stored.take_matrix(&format!("{name}.weights"), rows, count)?;
        Ok(Self { weights, offsets: stored.take(&format!("{name}.offsets"), &[count])? })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Metric {
    /// `P`.
    pub(super) shared: DMatrix<f64>,
    /// `b_k` and `c_k`.
    pub(super) foci: Affine,
    /// Each class's `w` and `o`. There are none if `alpha` is 0.
    pub(super) shapes: Vec<Affine>,
}

impl Metric {
    pub(super) fn add(&mut self, handicaps: &Handicaps) {
        self.foci.offsets.iter_mut().enumerate().for_each(|(class, c)| *c -= handicaps.of(class));
    }

    /// For each query of the kernel's products, its squared distance to each class.
    pub(super) fn squared_distances(&self, products: &Products) -> Vec<Vec<f64>> {
        let (rows, classes) = (self.shared.nrows(), self.foci.offsets.len());
        let apply = |weights: &DMatrix<f64>| {
            pairwise(Combine::Product, weights.as_slice(), products.values.as_slice(), rows)
        };
        let shared = quadratic_forms(self.shared.as_slice(), products.values.as_slice(), rows);
        let foci = apply(&self.foci.weights);
        let shapes: Vec<_> = self.shapes.iter().map(|shape| apply(&shape.weights)).collect();
        let distances = |(query, norm): (usize, &f64)| {
            let common = norm - shared[query];
            let foci = foci[query * classes..].iter().zip(&self.foci.offsets);
            let mut squares: Vec<f64> = foci.map(|(b, c)| common - 2.0 * b - c).collect();
            for ((square, shape), values) in squares.iter_mut().zip(&self.shapes).zip(&shapes) {
                let terms = values[query * shape.offsets.len()..].iter().zip(&shape.offsets);
                *square -= terms.map(|(w, o)| (w + o).powi(2)).sum::<f64>();
            }
            // Unlike `max`, `clamp` keeps a NaN, which must end as an error.
            squares.iter().map(|square| square.clamp(MIN_SQUARED_DISTANCE, f64::INFINITY)).collect()
        };
        products.query_norms.iter().enumerate().map(distances).collect()
    }

    pub(super) fn store(&self, stored: &mut Stored) {
        stored.set("ranks", self.shapes.iter().map(|s| s.offsets.len()).collect::<Vec<_>>());
        stored.put_matrix("shared", &self.shared);
        self.foci.store(stored, "foci");
        for (class, shape) in self.shapes.iter().enumerate() {
            shape.store(stored, &format!("shape{class}"));
        }
    }

    pub(super) fn restore(stored: &mut Stored, rows: usize, classes: usize) -> Result<Self> {
        let ranks: Vec<usize> = stored.get("ranks")?;
        Stored::ensure(ranks.is_empty() || ranks.len() == classes, "a class has no shape")?;
        let shared = stored.take_matrix("shared", rows, rows)?;
        let foci = Affine::restore(stored, "foci", rows, classes)?;
        let shape = |(class, &rank)| Affine::restore(stored, &format!("shape{class}"), rows, rank);
        Ok(Self {
            shared,
            foci,
            shapes: ranks.iter().enumerate().map(shape).collect::<Result<_>>()?,
        })
    }
}
