//! Keeps training copies from pushing a classifier past its limit of rows.

use chromarank_learn::gram::GramLearner;
use chromarank_learn::{
    Classifier, Dataset, Learner, Progress, Result, Split, Subset, Verdict, refit_splits,
};

/// A learner that takes only as many copies as fit, evenly spread.
pub(super) struct Capped<L>(pub(super) L);

impl<L: GramLearner> Learner for Capped<L> {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        let (mut rows, copies) = (train.originals(), train.copies());
        let kept = copies.len().min(L::MAX_ROWS.saturating_sub(rows.len()));
        rows.extend((0..kept).map(|i| copies[i * copies.len() / kept].0));
        self.0.fit(&train.select(&rows))
    }

    fn predict_splits(
        &self,
        data: &Dataset,
        splits: &[Split],
        progress: Progress,
    ) -> Result<Vec<Vec<Verdict>>> {
        let rows = data.all().rows().len();
        match rows > data.rows() && rows > L::MAX_ROWS {
            true => refit_splits(self, data, splits, progress),
            false => self.0.predict_splits(data, splits, progress),
        }
    }
}

#[test]
fn copies_past_the_limit_are_left_out() {
    use chromarank_learn::{Copies, synthetic::clouds};
    let (data, many) = (clouds(20, 4, 2, 30.0, 1).unwrap(), clouds(6000, 4, 2, 30.0, 2).unwrap());
    let originals = (0..6000).map(|copy| copy % 20).collect();
    let data = data.with_copies(Copies { samples: many.samples().clone(), originals }).unwrap();
    let learner = chromarank_conic::ConicPaper { calibrate: false, ..Default::default() };
    assert!(learner.fit(&data.all()).is_err());
    assert_eq!(Capped(learner).fit(&data.all()).unwrap().store().header["rows"], 4000);
}
