//! Rows that depend on which samples train.

use crate::prepare::{Origin, describe_all};
use crate::{Data, Format, Options};
use chromarank_colour::Range;
use chromarank_learn::{
    Classifier, Dataset, Error, Learner, Progress, Result, Split, Subset, Verdict,
};
use chromarank_texture::Settings;
use std::sync::{Arc, Mutex, PoisonError};

/// The rows that a split with those training samples must use, unless they are the shared ones.
pub(super) type OfSplit<'a, 'r> =
    &'a (dyn Fn(&[usize]) -> crate::Result<Option<Arc<Dataset<'r>>>> + Sync);

/// The rows of some pictures in each range that a split asks for.
pub(super) struct ByRange<'a> {
    data: &'a Data<'a>,
    settings: &'a Settings,
    options: &'a Options,
    /// That of the shared rows.
    shared: Format,
    made: Mutex<Vec<(Range, Arc<Dataset<'static>>)>>,
}

impl<'a> ByRange<'a> {
    pub(super) fn new(
        data: &'a Data,
        settings: &'a Settings,
        options: &'a Options,
        shared: Format,
    ) -> Self {
        Self { data, settings, options, shared, made: Mutex::default() }
    }

    /// `None` if the shared rows serve.
    pub(super) fn rows<'r>(&self, range: Range) -> crate::Result<Option<Arc<Dataset<'r>>>> {
        let made = || self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let find =
            || made().iter().find(|(made_for, _)| *made_for == range).map(|(_, rows)| rows.clone());
        if range != self.shared.range && find().is_none() {
            let (settings, format) =
                (std::slice::from_ref(self.settings), Format { range, ..self.shared });
            let rows = describe_all(self.data, settings, format, self.options, &())?.rows.remove(0);
            made().push((range, rows.dataset.into()));
        }
        Ok(find())
    }
}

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
