//! Fits the pipeline on each split's training samples. Splits share their rows where they can.

use crate::monitor::Quiet;
use crate::pipeline::{Fitted, Pipeline};
use crate::sample::Rows;
use crate::{Monitor, Result};
use chromarank_learn::{Learner, Split, Verdict};
use chromarank_texture::Settings;
use std::slice::from_ref;

/// Sets of rows that are kept besides the shared one. Pictures seldom have more ranges.
const KEPT: usize = 4;

/// One descriptor's rows, for each input that a split has fitted.
pub(super) struct SplitRows<'a, 'r> {
    pub(super) pipeline: &'a Pipeline<'r>,
    pub(super) descriptor: &'a Settings,
    pub(super) fitted: &'a Fitted,
    pub(super) shared: &'a Rows<'a>,
    pub(super) others: Vec<(Fitted, Rows<'a>)>,
    pub(super) is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl SplitRows<'_, '_> {
    /// For each split, the verdicts on its test rows.
    pub(super) fn verdicts(
        &mut self,
        learner: &dyn Learner,
        splits: &[Split],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Vec<Verdict>>> {
        let (mut verdicts, mut sharing, step) = (Vec::new(), Vec::new(), || monitor.step());
        for split in splits {
            monitor.check()?;
            let rows = self.shared.origins.iter().enumerate();
            let training = rows.filter(|(row, _)| split.test().binary_search(row).is_err());
            let fitted = self.pipeline.fit(training.map(|(_, origin)| origin.sample));
            if self.pipeline.agree(&fitted, self.fitted, self.descriptor) {
                verdicts.push(None);
                sharing.push(split.clone());
            } else {
                let own = &self.rows_for(fitted, monitor)?.dataset;
                verdicts.push(learner.predict_splits(own, from_ref(split), &step)?.pop());
            }
        }
        let mut rest = match sharing.is_empty() {
            true => Vec::new().into_iter(),
            false => learner.predict_splits(&self.shared.dataset, &sharing, &step)?.into_iter(),
        };
        Ok(verdicts.into_iter().filter_map(|own| own.or_else(|| rest.next())).collect())
    }

    fn rows_for(&mut self, fitted: Fitted, monitor: &dyn Monitor) -> Result<&Rows<'_>> {
        if let Some(at) = self.others.iter().position(|(other, _)| *other == fitted) {
            return Ok(&self.others[at].1);
        }
        // The medians of a table differ with almost every split.
        self.others.truncate(if matches!(fitted, Fitted::Medians(_)) { 0 } else { KEPT - 1 });
        let quiet = Quiet(monitor);
        let rows = self.pipeline.rows(&fitted, from_ref(self.descriptor), &quiet)?.remove(0);
        Ok(&self.others.push_mut((fitted, rows.cancellable(self.is_cancelled))).1)
    }
}
