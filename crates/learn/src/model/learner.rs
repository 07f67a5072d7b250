//! A method of fitting classifiers.

use rayon::prelude::*;

use crate::{Classifier, Dataset, Prediction, Result, Samples, Split, Subset, Verdict};

/// Splits run together only while their estimated working memory stays under this.
const WORKING_BYTES: usize = 1 << 30;

/// Rows are copied for prediction in batches of this many.
const BATCH_ROWS: usize = 512;

/// Called once for each finished split, from any thread.
pub type Progress<'a> = &'a (dyn Fn() + Sync);

/// Settings that turn training rows into a [`Classifier`].
pub trait Learner: Send + Sync {
    /// Fits a model. The same rows give the same bits at any number of threads.
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>>;

    /// For each split, the verdicts on its test rows of a model fitted to its other rows.
    ///
    /// Learners override this to share work that does not depend on the split.
    fn predict_splits(
        &self,
        data: &Dataset,
        splits: &[Split],
        progress: Progress,
    ) -> Result<Vec<Vec<Verdict>>> {
        refit_splits(self, data, splits, progress)
    }
}

/// [`Learner::predict_splits`] with nothing shared.
pub fn refit_splits(
    learner: &(impl Learner + ?Sized),
    data: &Dataset,
    splits: &[Split],
    progress: Progress,
) -> Result<Vec<Vec<Verdict>>> {
    let rows = data.all().rows().len();
    // A scaled copy of the rows, and a few square matrices of the most rows that learners use.
    let bytes = 8 * (rows * data.samples().columns() + 6 * rows.min(6000).pow(2));
    map_splits(data, splits, bytes, progress, |train, test| {
        let model = learner.fit(train)?;
        let mut verdicts = Vec::with_capacity(test.len());
        for batch in test.chunks(BATCH_ROWS) {
            train.check_cancelled()?;
            let batch = Samples::from_rows(batch.iter().map(|&row| data.samples().row(row)))?;
            verdicts.extend(model.predict(&batch)?.iter().map(Prediction::verdict));
        }
        Ok(verdicts)
    })
}

/// Runs `job` on each split's training and test rows, in parallel as far as `bytes` a job allow.
///
/// The error, if any, is that of the first split that fails.
pub fn map_splits(
    data: &Dataset,
    splits: &[Split],
    bytes: usize,
    progress: Progress,
    job: impl Fn(&Subset, &[usize]) -> Result<Vec<Verdict>> + Sync,
) -> Result<Vec<Vec<Verdict>>> {
    let run = |split: &Split| {
        let train = split.train(data)?;
        train.check_cancelled()?;
        job(&train, split.test()).inspect(|_| progress())
    };
    splits
        .chunks((WORKING_BYTES / bytes.max(1)).max(1))
        .flat_map(|together| together.par_iter().map(run).collect::<Vec<_>>())
        .collect()
}
