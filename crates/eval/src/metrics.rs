//! Scores of a set of outcomes.

use chromarank_learn::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::interval::Estimate;
use crate::{Interval, Outcome};

/// The confusion matrix grows as the square of this.
const MAX_CLASSES: usize = 5000;

/// How well a classifier did. Shares run from 0 to 1, and pool the outcomes of all splits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// The share of outcomes that are right.
    pub accuracy: f64,
    /// The 95% interval of the accuracy on new samples, or on new groups if there are groups.
    pub new_sample_interval: Interval,
    /// The mean of the recalls.
    pub balanced_accuracy: f64,
    /// For each class, the share of its outcomes that are right, if it was tested.
    pub recall: Vec<Option<f64>>,
    /// For two classes that were both tested, the area under the ROC curve.
    pub roc_auc: Option<f64>,
    /// Counts of outcomes, by true class and then by predicted class.
    pub confusion: Vec<Vec<usize>>,
    /// The accuracy of always answering the commonest class of the tested rows.
    pub majority_baseline: f64,
    /// The mean probability given to the predicted class. It should be near the accuracy.
    pub mean_confidence: f64,
    /// The share of outcomes flagged as unlike the training data.
    pub unknown: f64,
}

impl Metrics {
    /// Scores outcomes of `classes` classes. Rows with the same number in `units` are related.
    pub fn of_units(classes: usize, units: &[usize], outcomes: &[Outcome]) -> Result<Self> {
        expect_few_classes(classes)?;
        let valid = |o: &Outcome| o.row < units.len() && o.truth.max(o.verdict.class) < classes;
        if outcomes.is_empty() || !outcomes.iter().all(valid) {
            return Err(Error::Shape("scoring needs outcomes of known rows and classes".into()));
        }
        let mut confusion = vec![vec![0; classes]; classes];
        outcomes.iter().for_each(|outcome| confusion[outcome.truth][outcome.verdict.class] += 1);
        let tested: Vec<usize> = confusion.iter().map(|counts| counts.iter().sum()).collect();
        let recall = |k: usize| (tested[k] > 0).then(|| confusion[k][k] as f64 / tested[k] as f64);
        let recall: Vec<_> = (0..classes).map(recall).collect();
        let recalls = recall.iter().flatten();
        let count = outcomes.len() as f64;
        let mean = |value: fn(&Outcome) -> f64| outcomes.iter().map(value).sum::<f64>() / count;
        let estimate = Estimate::new(outcomes.iter().map(|o| (o.row, o.is_right().into())), units);
        Ok(Self {
            accuracy: estimate.mean,
            new_sample_interval: Interval::of_proportion(&estimate),
            balanced_accuracy: recalls.clone().sum::<f64>() / recalls.count() as f64,
            roc_auc: (classes == 2).then(|| roc_auc(outcomes)).flatten(),
            majority_baseline: tested.iter().copied().fold(0, usize::max) as f64 / count,
            mean_confidence: mean(|outcome| outcome.verdict.confidence),
            unknown: mean(|outcome| outcome.verdict.unknown().into()),
            recall,
            confusion,
        })
    }
}

pub(crate) fn expect_few_classes(found: usize) -> Result<()> {
    Error::expect_at_most("evaluation", "classes", MAX_CLASSES, found)
}

/// The chance that a row of the second class gets a higher probability of that class than a row
/// of the first does.
fn roc_auc(outcomes: &[Outcome]) -> Option<f64> {
    let ranked = |outcome: &Outcome| {
        let sign = if outcome.verdict.class == 1 { 1.0 } else { -1.0 };
        (sign * (outcome.verdict.confidence - 0.5), [0, 1].map(|it| u64::from(outcome.truth == it)))
    };
    area_under_curve(outcomes.iter().map(ranked).collect())
}

/// The chance that a positive scores above a negative, with ties counting half, if there are both.
/// Each score comes with its negatives and its positives.
pub(crate) fn area_under_curve(mut scores: Vec<(f64, [u64; 2])>) -> Option<f64> {
    scores.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut negatives, mut positives, mut wins) = (0.0, 0.0, 0.0);
    for tied in scores.chunk_by(|a, b| a.0 == b.0) {
        let [negative, positive] =
            [0, 1].map(|side| tied.iter().map(|it| it.1[side]).sum::<u64>() as f64);
        wins += positive * (negatives + negative / 2.0);
        (negatives, positives) = (negatives + negative, positives + positive);
    }
    (negatives * positives > 0.0).then(|| wins / (negatives * positives))
}
