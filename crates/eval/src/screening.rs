//! Scores of an inspection, in which a score above 1 rejects a part.

use crate::metrics::area_under_curve;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::AddAssign;

/// How the scores separate faulty parts from good ones.
///
/// ```
/// let parts = [(None, 0.5), (None, 1.1), (Some("dent"), 0.9), (Some("crack"), 3.0)];
/// let screening = chromarank_eval::Screening::new(parts);
/// assert_eq!((screening.roc_auc, screening.caught, screening.false_rejects), (Some(0.75), Some(0.5), Some(0.5)));
/// assert_eq!((screening.kinds[1].kind.as_str(), screening.kinds[1].roc_auc), ("dent", Some(0.5)));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Screening {
    /// The chance that a faulty part scores above a good one, if there are both.
    pub roc_auc: Option<f64>,
    /// The share of the faulty parts that are rejected, if there are any.
    pub caught: Option<f64>,
    /// The same of the good parts.
    pub false_rejects: Option<f64>,
    /// The number of good parts.
    pub good_parts: usize,
    /// How many of them are rejected.
    pub good_rejected: usize,
    /// Each kind of fault, by name.
    pub kinds: Vec<FaultKind>,
}

/// The parts with one kind of fault.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FaultKind {
    /// Its name.
    pub kind: String,
    /// Their number.
    pub parts: usize,
    /// How many are rejected.
    pub caught: usize,
    /// As [`Screening::roc_auc`].
    pub roc_auc: Option<f64>,
}

impl Screening {
    /// From each part's kind of fault, if it has one, and its score.
    pub fn new<'a>(parts: impl IntoIterator<Item = (Option<&'a str>, f64)>) -> Self {
        let (mut good, mut by_kind) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (kind, score) in parts {
            kind.map_or(&mut good, |kind| by_kind.entry(kind).or_default()).push(score);
        }
        let rejected = |scores: &[f64]| scores.iter().filter(|&&score| score > 1.0).count();
        let share = |scores: &[f64]| {
            (!scores.is_empty()).then(|| rejected(scores) as f64 / scores.len() as f64)
        };
        let roc_auc = |faulty: &[f64]| {
            let parts =
                good.iter().map(|&it| (it, [1, 0])).chain(faulty.iter().map(|&it| (it, [0, 1])));
            area_under_curve(parts.collect())
        };
        let kind = |(&kind, scores): (&&str, &Vec<f64>)| FaultKind {
            kind: kind.into(),
            parts: scores.len(),
            caught: rejected(scores),
            roc_auc: roc_auc(scores),
        };
        let faulty = Vec::from_iter(by_kind.values().flatten().copied());
        Self {
            roc_auc: roc_auc(&faulty),
            caught: share(&faulty),
            false_rejects: share(&good),
            good_parts: good.len(),
            good_rejected: rejected(&good),
            kinds: by_kind.iter().map(kind).collect(),
        }
    }
}

/// Negatives and positives by their score, in steps of 1/1024 up to 16, for an ROC curve of very many.
///
/// ```
/// let counts = chromarank_eval::RocCounts::of(&[0.2, 0.7, 0.7, f32::NAN], &[false, false, true, true]);
/// assert_eq!(counts.area(), Some(0.75));
/// ```
#[derive(Clone, Debug, Default)]
pub struct RocCounts(Vec<[u64; 2]>);

impl RocCounts {
    /// Scores that are NaN are not counted.
    pub fn of(scores: &[f32], positives: &[bool]) -> Self {
        let mut counts = Vec::new();
        for (score, &is_positive) in scores.iter().zip(positives).filter(|it| !it.0.is_nan()) {
            let step = (1024.0 * score.min(16.0)) as usize;
            counts.resize(counts.len().max(step + 1), [0; 2]);
            counts[step][usize::from(is_positive)] += 1;
        }
        Self(counts)
    }

    /// The area under the curve, if there are both negatives and positives.
    pub fn area(&self) -> Option<f64> {
        area_under_curve(
            self.0.iter().enumerate().map(|(step, &counts)| (step as f64, counts)).collect(),
        )
    }
}

impl AddAssign<&Self> for RocCounts {
    fn add_assign(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), [0; 2]);
        let counts = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        counts.for_each(|(count, more)| *count += more);
    }
}
