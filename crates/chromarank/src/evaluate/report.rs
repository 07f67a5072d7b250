use super::Blunder;
use crate::ClassifierKind;
use chromarank_eval::{Comparison, Interval, Metrics, Protocol};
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
    /// Fixed test samples that have a duplicate or a member of their group in the training data.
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
    pub mistakes: Vec<Blunder>,
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.descriptor {
            Some(descriptor) => f.pad(&format!("{descriptor} + {}", self.classifier)),
            None => f.pad(&self.classifier.to_string()),
        }
    }
}
