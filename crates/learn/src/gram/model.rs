//! A classifier made of a basis, a rule and a calibration.

use std::fmt::Debug;

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::{Basis, Products};
use crate::maths::Real;
use crate::{Calibration, Classifier, Prediction, Result, Samples, Scores, Stored};

/// Rows scored by one task: enough to pay for reading the model from memory.
const BATCH_ROWS: usize = 96;

/// The part of a [`Model`] that differs between learners.
pub trait Rule: Debug + Send + Sync + Sized + 'static {
    /// The precision that the rule needs of inner products.
    type Precision: Real;

    /// The classifier's name.
    fn name(&self) -> &'static str;

    /// The number of classes.
    fn class_count(&self) -> usize;

    /// Scores each query. The result for one must not depend on the others.
    fn scores(&self, products: &Products) -> Vec<Scores>;

    /// Directions that tell classes apart, as columns of weights on the basis rows.
    fn directions(&self) -> Option<DMatrix<f64>>;

    /// See [`Classifier::summary`].
    fn summary(&self) -> Vec<(&'static str, String)>;

    /// Adds the rule to a stored model.
    fn store(&self, stored: &mut Stored);

    /// Takes out and checks a rule for a basis of this many rows.
    fn restore(stored: &mut Stored, rows: usize) -> Result<Self>;
}

/// Each class's column of weights less the mean of all, as [`Rule::directions`].
pub fn contrasts(weights: &DMatrix<f64>) -> DMatrix<f64> {
    let mean = weights.column_mean();
    weights.map_with_location(|row, _, weight| weight - mean[row])
}

/// A fitted classifier that works on inner products with its basis.
#[derive(Clone, Debug)]
pub struct Model<R: Rule> {
    basis: Basis<R::Precision>,
    rule: R,
    calibration: Calibration,
}

impl<R: Rule> Model<R> {
    /// Joins a rule to the basis that it was fitted on.
    pub fn new(basis: Basis<R::Precision>, rule: R, calibration: Calibration) -> Self {
        Self { basis, rule, calibration }
    }

    /// Rebuilds the model that [`Classifier::store`] gave, checking every shape and value.
    pub fn restore(mut stored: Stored) -> Result<Self> {
        let basis = Basis::restore(&mut stored)?;
        let rule = R::restore(&mut stored, basis.rows())?;
        Stored::ensure(stored.classifier()? == rule.name(), "it is another kind of classifier")?;
        Ok(Self::new(basis, rule, stored.get::<Calibration>("calibration")?.validated()?))
    }

    /// The scaled rows.
    pub fn basis(&self) -> &Basis<R::Precision> {
        &self.basis
    }

    /// What was learned.
    pub fn rule(&self) -> &R {
        &self.rule
    }

    /// Each row's scores before calibration.
    pub fn scores(&self, samples: &Samples) -> Result<Vec<Scores>> {
        samples.expect_columns(self.columns())?;
        Ok(self.basis.scores(&self.rule, &samples.iter().collect::<Vec<_>>()))
    }
}

impl<T: Real> Basis<T> {
    /// Scores rows by a rule that was fitted on this basis, in parallel.
    pub fn scores(&self, rule: &impl Rule, rows: &[&[f64]]) -> Vec<Scores> {
        let batches = rows.par_chunks(BATCH_ROWS);
        batches.flat_map_iter(|batch| rule.scores(&self.products(batch))).collect()
    }
}

impl<R: Rule> Classifier for Model<R> {
    fn name(&self) -> &'static str {
        self.rule.name()
    }

    fn columns(&self) -> usize {
        self.basis.scaler().columns()
    }

    fn class_count(&self) -> usize {
        self.rule.class_count()
    }

    fn predict(&self, samples: &Samples) -> Result<Vec<Prediction>> {
        self.scores(samples)?.into_iter().map(|scores| self.calibration.predict(scores)).collect()
    }

    /// A column's weight in the rule's directions, times its spread.
    fn importance(&self) -> Option<Vec<f64>> {
        let directions = self.basis.combine(&self.rule.directions()?);
        let columns = directions.row_iter().zip(self.basis.scaler().spreads());
        let effects: Vec<f64> = columns.map(|(weights, spread)| weights.norm() * spread).collect();
        let total: f64 = effects.iter().sum();
        total.is_normal().then(|| effects.iter().map(|effect| effect / total).collect())
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let mut summary = vec![("scaling", self.basis.scaler().scaling().to_string())];
        summary.extend(self.rule.summary());
        summary
    }

    fn store(&self) -> Stored {
        let mut stored = Stored::new(self.rule.name());
        stored.set("calibration", self.calibration);
        self.basis.store(&mut stored);
        self.rule.store(&mut stored);
        stored
    }
}
