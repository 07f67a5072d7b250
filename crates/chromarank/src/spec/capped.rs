//! Keeps training copies from pushing a classifier past its limit of rows.

use chromarank_learn::gram::GramLearner;
use chromarank_learn::{
    Classifier, Dataset, Learner, Progress, Result, Split, Subset, Verdict, refit_splits,
};

/// A learner that does without copies when they would not fit.
pub(super) struct Capped<L>(pub(super) L);

impl<L: GramLearner> Learner for Capped<L> {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        match train.rows().len() > L::MAX_ROWS {
            true => self.0.fit(&train.select(&train.originals())),
            false => self.0.fit(train),
        }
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
    let (data, many) = (clouds(20, 4, 2, 6.0, 1).unwrap(), clouds(6000, 4, 2, 6.0, 2).unwrap());
    let originals = (0..6000).map(|copy| copy % 20).collect();
    let copied =
        data.clone().with_copies(Copies { samples: many.samples().clone(), originals }).unwrap();
    let svm = chromarank_baselines::Svm::default();
    assert!(svm.fit(&copied.all()).is_err());
    let alone = svm.fit(&data.all()).unwrap();
    assert_eq!(Capped(svm).fit(&copied.all()).unwrap().store(), alone.store());
}
