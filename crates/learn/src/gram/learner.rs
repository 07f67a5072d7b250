//! Fitting and cross-validating a learner that needs only a Gram matrix.

use super::{Basis, Model, Products, Rule};
use crate::{
    Calibration, Dataset, Error, Learner, Progress, Result, Scaler, Scaling, Scores, Split, Subset,
    Verdict, map_splits, refit_splits,
};

/// The most rows whose Gram matrix is shared between splits: it then takes 512 MB.
const MAX_SHARED_ROWS: usize = 8000;

/// A learner that turns a Gram matrix into a [`Rule`].
pub trait GramLearner: Learner {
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
}

/// Scales the rows, fits a rule to their Gram matrix and keeps both.
pub fn fit<L: GramLearner>(learner: &L, train: &Subset) -> Result<Model<L::Rule>> {
    expect_trainable(learner, train)?;
    let scaler = Scaler::fit(learner.scaling(), train).normalised()?;
    let (rule, calibration) = learner.fit_gram(&Products::gram(&scaler, train.rows()), train)?;
    Ok(Model::new(Basis::new(scaler, train.rows()), rule, calibration))
}

/// [`Learner::predict_splits`] from one Gram matrix, if the scaling is `none` or `centre`.
///
/// Nothing leaks: each split centres and normalises its own part of the matrix again, which
/// cancels the scaling of the whole. Other scalings refit everything in each split.
pub fn predict_splits<L: GramLearner>(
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
    let shared = Products::gram(&Scaler::fit(scaling, &all).normalised()?, all.rows());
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

/// The scores and classes of each fold's rows, by a rule fitted to the other rows.
///
/// A row's novelty is its distance to the nearest row of another unit.
pub fn left_out_scores<R: Rule>(
    gram: &Products,
    train: &Subset,
    folds: &[Vec<usize>],
    fit: impl Fn(&Products, &Subset) -> Result<R>,
) -> Result<Vec<(Scores, usize)>> {
    let mut scores = Vec::new();
    for fold in folds {
        let rest = train.complement(fold);
        let rule = fit(&gram.select(&rest, &rest), &train.select(&rest))?;
        scores.extend(rule.scores(&gram.select(&rest, fold)));
    }
    Ok(with_left_out_novelty(gram, train, &folds.concat(), scores))
}

/// Calibrates a rule on [`left_out_scores`] or, if there are none, on its own training rows.
pub fn calibrate(
    rule: &impl Rule,
    gram: &Products,
    train: &Subset,
    left_out: &[(Scores, usize)],
) -> Calibration {
    if !left_out.is_empty() {
        return Calibration::fit(left_out);
    }
    let rows = train.complement(&[]);
    Calibration::fit(&with_left_out_novelty(gram, train, &rows, rule.scores(gram)))
}

fn with_left_out_novelty(
    gram: &Products,
    train: &Subset,
    rows: &[usize],
    mut scores: Vec<Scores>,
) -> Vec<(Scores, usize)> {
    let units = train.units();
    for (scores, &row) in scores.iter_mut().zip(rows) {
        scores.novelty = gram.nearest_distance(row, |other| units[other] != units[row]);
    }
    train.select(rows).label(scores)
}

/// Fails if there are too many rows or too few classes for the learner.
pub fn expect_trainable<L: GramLearner>(learner: &L, train: &Subset) -> Result<()> {
    let (found, limit) = (train.rows().len(), L::MAX_ROWS);
    if found > limit {
        return Err(Error::Limit { learner: learner.name(), what: "training rows", limit, found });
    }
    train.expect_classes(L::MIN_CLASSES)
}
