//! Fitting and cross-validating a learner that needs only a Gram matrix.

use super::{Basis, Model, Products, Rule};
use crate::{
    Calibration, Classifier, Dataset, Error, Learner, Progress, Result, Scaler, Scaling, Scores,
    Split, Subset, Verdict, map_splits, refit_splits,
};

/// The most rows whose Gram matrix is shared between splits: it then takes 512 MB.
const MAX_SHARED_ROWS: usize = 8000;

/// A [`Learner`] that turns a Gram matrix into a [`Rule`].
pub trait GramLearner: Send + Sync + Sized {
    /// What it learns.
    type Rule: Rule;

    /// The most training rows that it takes as one Gram matrix.
    const MAX_ROWS: usize;

    /// The fewest classes that it takes.
    const MIN_CLASSES: usize;

    /// Its name in messages.
    fn name(&self) -> &'static str;

    /// How rows are scaled before their products are taken.
    fn scaling(&self) -> Scaling;

    /// Fits a rule to the Gram matrix of `train`.
    fn fit_gram(&self, gram: &Products, train: &Subset) -> Result<(Self::Rule, Calibration)>;

    /// Scales the rows, fits a rule to their Gram matrix and keeps both.
    fn fit_model(&self, train: &Subset) -> Result<Model<Self::Rule>> {
        expect_trainable(self, train)?;
        let scaler = Scaler::fit(self.scaling(), train).normalised()?;
        let gram = Products::gram::<f64>(&scaler, train.rows());
        let (rule, calibration) = self.fit_gram(&gram, train)?;
        Ok(Model::new(Basis::new(scaler, train.rows()), rule, calibration))
    }
}

impl<L: GramLearner> Learner for L {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        Ok(Box::new(self.fit_model(train)?))
    }

    fn predict_splits(
        &self,
        data: &Dataset,
        splits: &[Split],
        progress: Progress,
    ) -> Result<Vec<Vec<Verdict>>> {
        predict_splits(self, data, splits, progress)
    }
}

/// Uses one Gram matrix for all splits, if the scaling is `none` or `centre`.
///
/// Nothing leaks: each split centres and normalises its own part of the matrix again, which
/// cancels the scaling of the whole. Other scalings refit everything in each split.
fn predict_splits<L: GramLearner>(
    learner: &L,
    data: &Dataset,
    splits: &[Split],
    progress: Progress,
) -> Result<Vec<Vec<Verdict>>> {
    let (all, scaling) = (data.all(), learner.scaling());
    let rows = all.rows().len();
    let shares = matches!(scaling, Scaling::None | Scaling::Centre)
        && splits.len() > 1
        && rows <= MAX_SHARED_ROWS
        && splits.iter().all(|split| rows - split.test().len().min(rows) <= L::MAX_ROWS);
    if !shares {
        return refit_splits(learner, data, splits, progress);
    }
    let shared = Products::gram::<f64>(&Scaler::fit(scaling, &all).normalised()?, all.rows());
    map_splits(data, splits, 48 * rows * rows, progress, |train, test| {
        expect_trainable(learner, train)?;
        let basis = train.positions();
        let (mut gram, mut products) = (shared.select(basis, basis), shared.select(basis, test));
        Products::refit_scaling(&mut gram, &mut products, scaling == Scaling::Centre)?;
        let (rule, calibration) = learner.fit_gram(&gram, train)?;
        let scores = rule.scores(&products).into_iter();
        scores.map(|scores| Ok(calibration.predict(scores)?.verdict())).collect()
    })
}

/// Calibrates a rule on the `scores` that some `rows` got from rules fitted without them or, if
/// there are none, on its own training rows.
///
/// A row's novelty is its distance to the nearest row that is not its kin.
pub fn calibrate(
    rule: &impl Rule,
    gram: &Products,
    train: &Subset,
    rows: &[usize],
    scores: Vec<Scores>,
) -> Calibration {
    let (rows, mut scores) = match scores.is_empty() {
        true => (&train.complement(&[])[..], rule.scores(gram)),
        false => (rows, scores),
    };
    let kin = train.kin();
    for (scores, &row) in scores.iter_mut().zip(rows) {
        scores.novelty = gram.nearest_distance(row, |other| kin[other] != kin[row]);
    }
    Calibration::fit(&train.select(rows).label(scores))
}

/// Fails if there are too many rows or too few classes for the learner.
pub fn expect_trainable<L: GramLearner>(learner: &L, train: &Subset) -> Result<()> {
    let (found, limit) = (train.rows().len(), L::MAX_ROWS);
    if found > limit {
        return Err(Error::Limit { subject: learner.name(), what: "training rows", limit, found });
    }
    train.expect_classes(L::MIN_CLASSES)
}
