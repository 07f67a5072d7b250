use super::OfSplit;
use crate::prepare::Origin;
use chromarank_learn::{
    Classifier, Dataset, Error, Learner, Progress, Result, Split, Subset, Verdict,
};

/// A learner for rows that depend on the training samples, through a range or imputed values.
pub(super) struct PerSplit<'a, 'r> {
    pub(super) learner: &'a dyn Learner,
    pub(super) origins: &'a [Origin],
    pub(super) of_split: OfSplit<'a, 'r>,
}

impl Learner for PerSplit<'_, '_> {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        self.learner.fit(train)
    }

    fn predict_splits(
        &self,
        shared: &Dataset,
        splits: &[Split],
        progress: Progress,
    ) -> Result<Vec<Vec<Verdict>>> {
        let (mut verdicts, mut sharing) = (Vec::new(), Vec::new());
        for split in splits {
            let training =
                (0..shared.rows()).filter(|row| split.test().binary_search(row).is_err());
            let samples: Vec<_> = training.map(|row| self.origins[row].sample).collect();
            match (self.of_split)(&samples).map_err(|error| Error::Training(error.to_string()))? {
                Some(own) => verdicts.push(
                    self.learner.predict_splits(&own, std::slice::from_ref(split), progress)?.pop(),
                ),
                None => {
                    verdicts.push(None);
                    sharing.push(split.clone());
                }
            }
        }
        let rest = if sharing.is_empty() {
            Vec::new()
        } else {
            self.learner.predict_splits(shared, &sharing, progress)?
        };
        let mut rest = rest.into_iter();
        Ok(verdicts.into_iter().filter_map(|own| own.or_else(|| rest.next())).collect())
    }
}
