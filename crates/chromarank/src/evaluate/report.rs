use super::{HeldOut, Misclassified};
use crate::{Account, ClassifierKind, Result};
use chromarank_eval::{Comparison, Evaluation, Interval, Metrics, Protocol};
use chromarank_learn::Dataset;
use chromarank_texture::Descriptor;
use serde::Serialize;

/// A descriptor with a classifier.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Method {
    /// `None` for a table.
    pub descriptor: Option<Descriptor>,
    /// The classifier.
    pub classifier: ClassifierKind,
}

/// How one method did.
#[derive(Debug, Serialize)]
pub struct Assessment {
    /// The method.
    #[serde(flatten)]
    pub method: Method,
    /// For halves, the texture paper's interval: the noise of the mean over splits. Otherwise the
    /// interval for new samples, which is always among the metrics.
    pub interval: Interval,
    /// Its scores.
    #[serde(flatten)]
    pub metrics: Metrics,
    /// Its accuracy less that of the best method, unless it is the best.
    pub against_best: Option<Comparison>,
    /// Fixed test samples that have a near copy or a member of their group in the training data.
    pub leaks: usize,
}

/// The result of [`evaluate`](crate::evaluate()).
#[derive(Debug, Serialize)]
pub struct Report {
    /// The number of samples or windows.
    pub samples: usize,
    /// The number of classes.
    pub classes: usize,
    /// Their names, in the order of the recalls and the confusion matrix.
    pub class_names: Vec<String>,
    /// The number of sets of samples that no split divides: groups, or else distinct samples.
    pub units: usize,
    /// The protocol.
    pub protocol: Protocol,
    /// The number of splits.
    pub splits: usize,
    /// In the order asked: by descriptor, then by classifier.
    pub results: Vec<Assessment>,
    /// The index of the most accurate result.
    pub best: usize,
    /// Its worst mistakes.
    pub mistakes: Vec<Misclassified>,
    /// Its answer for every tested sample, the likeliest wrong labels first. They are not
    /// serialised with the rest.
    #[serde(skip)]
    pub predictions: Vec<HeldOut>,
    /// What was read.
    pub account: Account,
}

impl Report {
    pub(super) fn new(
        dataset: &Dataset,
        protocol: Protocol,
        results: &[(Method, Evaluation)],
        best: usize,
        mistakes: Vec<Misclassified>,
        predictions: Vec<HeldOut>,
        account: Account,
    ) -> Result<Self> {
        let winner = &results[best].1;
        let assess = |(index, (method, evaluation)): (usize, &(Method, Evaluation))| {
            let of_halves =
                evaluation.split_interval.filter(|_| matches!(protocol, Protocol::Half { .. }));
            Ok(Assessment {
                method: *method,
                interval: of_halves.unwrap_or(evaluation.metrics.new_sample_interval),
                metrics: evaluation.metrics.clone(),
                against_best: (index != best)
                    .then(|| Comparison::new(dataset, evaluation, winner))
                    .transpose()?,
                leaks: evaluation.leaks,
            })
        };
        Ok(Self {
            samples: dataset.rows(),
            classes: dataset.labels().names().len(),
            class_names: dataset.labels().names().to_vec(),
            units: dataset.units().iter().enumerate().filter(|(row, first)| row == *first).count(),
            protocol,
            splits: winner.split_accuracies.len(),
            results: results.iter().enumerate().map(assess).collect::<Result<_>>()?,
            best,
            mistakes,
            predictions,
            account,
        })
    }
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.descriptor {
            Some(descriptor) => f.pad(&format!("{descriptor} + {}", self.classifier)),
            None => f.pad(&self.classifier.to_string()),
        }
    }
}
