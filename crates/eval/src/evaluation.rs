//! Runs a learner over splits.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use chromarank_learn::{Dataset, Error, Learner, Progress, Split, Verdict};
use serde::{Deserialize, Serialize};

use crate::metrics::expect_few_classes;
use crate::{Interval, Metrics, Outcome};

/// A row that was predicted wrongly at least once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// Its most confident wrong outcome.
    pub outcome: Outcome,
    /// The number of splits that got it wrong.
    pub wrong: usize,
    /// The number of splits that tested it.
    pub tested: usize,
}

/// The result of [`evaluate`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// The scores of all outcomes together.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The accuracy of each split.
    pub split_accuracies: Vec<f64>,
    /// The texture paper's interval: the noise of the mean over splits, given at least two. More
    /// repeats shrink it, so it says nothing about new samples.
    pub split_interval: Option<Interval>,
    /// The number of outcomes whose row has a duplicate or a group member among its training
    /// rows. Only a fixed test set can have any.
    pub leaks: usize,
    /// Every outcome, by split and then by row. They are not serialised with the rest.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

/// Fits and tests a learner on each split, in parallel. `progress` is called once a split.
pub fn evaluate(
    learner: &dyn Learner,
    data: &Dataset,
    splits: &[Split],
    progress: Progress,
) -> Result<Evaluation, Error> {
    Evaluation::of(data, splits, || learner.predict_splits(data, splits, progress))
}

impl Evaluation {
    /// Scores verdicts that the caller makes: for each split, one for each of its test rows.
    ///
    /// `verdicts` is called only once the data and the splits have passed their checks.
    pub fn of<E: From<Error>>(
        data: &Dataset,
        splits: &[Split],
        verdicts: impl FnOnce() -> Result<Vec<Vec<Verdict>>, E>,
    ) -> Result<Self, E> {
        let (labels, classes) = (data.labels().indices(), data.labels().names().len());
        if classes < 2 {
            let cause = "all samples are of one class, so none can be wrong";
            return Err(Error::Split(cause.into()).into());
        }
        expect_few_classes(classes)?;
        let leaks = splits.iter().map(|split| split.leaks(data)).sum::<Result<_, _>>()?;
        let verdicts = verdicts()?;
        if !verdicts.iter().map(Vec::len).eq(splits.iter().map(|split| split.test().len())) {
            return Err(Error::Shape("each test row of each split needs one verdict".into()).into());
        }
        let mut outcomes = Vec::new();
        for (split, (rows, verdicts)) in splits.iter().map(Split::test).zip(verdicts).enumerate() {
            let outcome = |(&row, verdict)| Outcome { split, row, truth: labels[row], verdict };
            outcomes.extend(rows.iter().zip(verdicts).map(outcome));
        }
        let accuracy = |split: &[Outcome]| {
            split.iter().filter(|o| o.is_right()).count() as f64 / split.len() as f64
        };
        let split_accuracies: Vec<_> =
            outcomes.chunk_by(|a, b| a.split == b.split).map(accuracy).collect();
        Ok(Self {
            metrics: Metrics::of_units(classes, data.units(), &outcomes)?,
            split_interval: Interval::of_mean(&split_accuracies),
            split_accuracies,
            leaks,
            outcomes,
        })
    }

    /// The rows that were ever wrong: those wrong most often first, then the most confident.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut rows = BTreeMap::<usize, Mistake>::new();
        for &outcome in &self.outcomes {
            let row = rows.entry(outcome.row).or_insert(Mistake { outcome, wrong: 0, tested: 0 });
            row.tested += 1;
            if !outcome.is_right() {
                if row.wrong == 0 || outcome.verdict.confidence > row.outcome.verdict.confidence {
                    row.outcome = outcome;
                }
                row.wrong += 1;
            }
        }
        let mut mistakes: Vec<_> = rows.into_values().filter(|row| row.wrong > 0).collect();
        mistakes.sort_by(worst_first);
        mistakes
    }
}

fn worst_first(a: &Mistake, b: &Mistake) -> Ordering {
    let confidence = |mistake: &Mistake| mistake.outcome.verdict.confidence;
    (b.wrong * a.tested).cmp(&(a.wrong * b.tested)).then(confidence(b).total_cmp(&confidence(a)))
}
