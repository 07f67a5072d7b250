//! Fitting and cross-validating a learner that needs only a Gram matrix.

use super::{Basis, GramModel, Products, Scorer};
use crate::{
    Calibration, Classifier, Dataset, Error, Learner, Progress, Result, Scaler, Scaling, Scores,
    Split, Subset, Verdict, map_splits, refit_splits,
};

/// The most rows whose Gram matrix is shared between splits: it then takes 512 MB.
const MAX_SHARED_ROWS: usize = 8000;

/// A [`Learner`] that turns a Gram matrix into a [`Scorer`].
pub trait GramLearner: Send + Sync + Sized {
    /// What it learns.
    type Scorer: Scorer;

    /// The most training rows that it takes as one Gram matrix.
    const MAX_ROWS: usize;

    /// The fewest classes that it takes.
    const MIN_CLASSES: usize = 2;

    /// Its name in messages.
    fn name(&self) -> &'static str {
        Self::Scorer::NAMES[0]
    }

    /// How rows are scaled before their products are taken.
    fn scaling(&self) -> Scaling;

    /// Fits a scorer to the Gram matrix of `train`.
    fn fit_gram(&self, gram: &Products, train: &Subset) -> Result<(Self::Scorer, Calibration)>;

    /// Scales the rows, fits a scorer to their Gram matrix and keeps both.
    fn fit_model(&self, train: &Subset) -> Result<GramModel<Self::Scorer>> {
        expect_trainable(self, train)?;
        let scaler = Scaler::fit(self.scaling(), train)?.normalised()?;
        let gram = Products::gram::<f64>(&scaler, train)?;
        let (scorer, calibration) = self.fit_gram(&gram, train)?;
        Ok(GramModel::new(Basis::new(scaler, train.rows()), scorer, calibration, train))
    }
}

impl<L: GramLearner> Learner for L {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        Ok(Box::new(self.fit_model(train)?))
    }

    /// Uses one Gram matrix for all splits, if the scaling is `none` or `centre`.
    ///
    /// Nothing leaks: each split centres and normalises its own part of the matrix again, which
    /// cancels the scaling of the whole. Other scalings refit everything in each split.
    fn predict_splits(
        &self,
        data: &Dataset,
        splits: &[Split],
        progress: Progress,
    ) -> Result<Vec<Vec<Verdict>>> {
        let (all, scaling) = (data.all(), self.scaling());
        let rows = all.rows().len();
        let shares = matches!(scaling, Scaling::None | Scaling::Centre)
            && splits.len() > 1
            && rows <= MAX_SHARED_ROWS
            && splits.iter().all(|split| rows - split.test().len().min(rows) <= L::MAX_ROWS);
        if !shares {
            return refit_splits(self, data, splits, progress);
        }
        let shared = Products::gram::<f64>(&Scaler::fit(scaling, &all)?.normalised()?, &all)?;
        map_splits(data, splits, 48 * rows * rows, progress, |train, test| {
            expect_trainable(self, train)?;
            let basis = train.positions();
            let (mut gram, mut products) =
                (shared.select(basis, basis), shared.select(basis, test));
            Products::refit_scaling(&mut gram, &mut products, scaling == Scaling::Centre)?;
            let (scorer, calibration) = self.fit_gram(&gram, train)?;
            calibration.verdicts(scorer.scores(&products))
        })
    }
}

/// Calibrates a scorer on the `scores` that some `rows` got from scorers fitted without them or, if
/// there are none, on its own training rows.
///
/// A row's novelty is its distance to the nearest row that is not left out with it.
pub fn calibrate(
    scorer: &impl Scorer,
    gram: &Products,
    train: &Subset,
    rows: &[usize],
    scores: Vec<Scores>,
) -> Calibration {
    let (rows, mut scores) = match scores.is_empty() {
        true => (&train.complement(&[])[..], scorer.scores(gram)),
        false => (rows, scores),
    };
    let ids = train.leave_out_ids();
    for (scores, &row) in scores.iter_mut().zip(rows) {
        scores.novelty = gram.nearest_distance(row, |other| ids[other] != ids[row]);
    }
    Calibration::fit(&train.select(rows).label(scores))
}

/// Fails if there are too many rows or too few classes for the learner.
pub fn expect_trainable<L: GramLearner>(learner: &L, train: &Subset) -> Result<()> {
    Error::expect_at_most(learner.name(), "training rows", L::MAX_ROWS, train.rows().len())?;
    train.expect_classes(L::MIN_CLASSES)
}
