//! A classifier made of a basis, a scorer and a calibration.

use std::fmt::Debug;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::{Basis, Products};
use crate::{
    Calibration, Classifier, Element, Prediction, Result, Samples, Scores, Stored, Subset,
};

/// Rows scored by one task: enough to pay for reading the model from memory.
const BATCH_ROWS: usize = 96;

/// The part of a [`GramModel`] that differs between learners.
pub trait Scorer: Debug + Send + Sync + Sized + 'static {
    /// The precision that the scorer needs of inner products.
    type Precision: Element;

    /// The names that its classifier can have, the usual one first.
    const NAMES: &[&str];

    /// The classifier's name.
    fn name(&self) -> &'static str {
        Self::NAMES[0]
    }

    /// The number of classes.
    fn class_count(&self) -> usize;

    /// Scores each query. The result for one must not depend on the others.
    fn scores(&self, products: &Products) -> Vec<Scores>;

    /// Directions that tell classes apart, as columns of weights on the basis rows.
    fn directions(&self) -> Option<DMatrix<f64>>;

    /// See [`Classifier::summary`].
    fn summary(&self) -> Vec<(&'static str, String)>;

    /// Adds the scorer to a stored model.
    fn store(&self, stored: &mut Stored);

    /// Takes out and checks a scorer for a basis of this many rows.
    fn restore(stored: &mut Stored, rows: usize) -> Result<Self>;
}

/// Each class's column of weights less the mean of all, as [`Scorer::directions`].
pub fn contrasts(weights: &DMatrix<f64>) -> DMatrix<f64> {
    let mean = weights.column_mean();
    weights.map_with_location(|row, _, weight| weight - mean[row])
}

/// A fitted classifier that works on inner products with its basis.
#[derive(Clone, Debug)]
pub struct GramModel<S: Scorer> {
    basis: Basis<S::Precision>,
    scorer: S,
    calibration: Calibration,
    pub(super) class_names: Vec<String>,
}

impl<S: Scorer> GramModel<S> {
    /// Joins a scorer to the basis and the classes that it was fitted on.
    pub fn new(
        basis: Basis<S::Precision>,
        scorer: S,
        calibration: Calibration,
        train: &Subset,
    ) -> Self {
        Self { basis, scorer, calibration, class_names: train.names.to_vec() }
    }

    /// Rebuilds the model that [`Classifier::store`] gave, checking every shape and value.
    pub fn restore(mut stored: Stored) -> Result<Self> {
        stored.expect_classifier(S::NAMES)?;
        let basis = Basis::restore(&mut stored)?;
        let scorer = S::restore(&mut stored, basis.rows())?;
        let calibration = stored.get::<Calibration>("calibration")?.validated()?;
        let class_names = (0..scorer.class_count()).map(|class| class.to_string()).collect();
        Ok(Self { basis, scorer, calibration, class_names })
    }

    /// The name of each class, by [`Prediction::class`]. A [`Stored`] has no names, so after
    /// [`restore`](Self::restore) they are the classes' numbers.
    pub fn class_names(&self) -> &[String] {
        &self.class_names
    }

    /// The scaled rows.
    pub fn basis(&self) -> &Basis<S::Precision> {
        &self.basis
    }

    /// What was learned.
    pub fn scorer(&self) -> &S {
        &self.scorer
    }

    /// Each row's scores before calibration.
    pub fn scores(&self, samples: &Samples) -> Result<Vec<Scores>> {
        samples.expect_columns(self.columns())?;
        let rows: Vec<_> = samples.iter().collect();
        let scores = |batch| self.scorer.scores(&self.basis.products(batch));
        Ok(rows.par_chunks(BATCH_ROWS).flat_map_iter(scores).collect())
    }
}

impl<S: Scorer> Classifier for GramModel<S> {
    fn name(&self) -> &'static str {
        self.scorer.name()
    }

    fn columns(&self) -> usize {
        self.basis.scaler().columns()
    }

    fn class_count(&self) -> usize {
        self.scorer.class_count()
    }

    fn predict(&self, samples: &Samples) -> Result<Vec<Prediction>> {
        self.scores(samples)?.into_iter().map(|scores| self.calibration.predict(scores)).collect()
    }

    /// A column's weight in the scorer's directions, times its spread.
    fn importance(&self) -> Option<Vec<f64>> {
        let directions = self.basis.combine(&self.scorer.directions()?);
        let columns = directions.row_iter().zip(self.basis.scaler().spreads());
        let effects: Vec<f64> = columns.map(|(weights, spread)| weights.norm() * spread).collect();
        let total: f64 = effects.iter().sum();
        total.is_normal().then(|| effects.iter().map(|effect| effect / total).collect())
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let mut summary = vec![("scaling", self.basis.scaler().scaling().to_string())];
        summary.extend(self.scorer.summary());
        summary
    }

    fn store(&self) -> Stored {
        let mut stored = Stored::new(self.scorer.name());
        stored.set("calibration", self.calibration);
        self.basis.store(&mut stored);
        self.scorer.store(&mut stored);
        stored
    }
}
