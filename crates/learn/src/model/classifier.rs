//! A fitted classifier and its answers.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::{Result, Samples, Stored};

/// A fitted, immutable model. Classes are indices into the training set's sorted names.
pub trait Classifier: Debug + Send + Sync {
    /// Its kind, such as `conic` or `nearest`.
    fn name(&self) -> &'static str;

    /// The number of columns that it takes.
    fn columns(&self) -> usize;

    /// The number of classes.
    fn class_count(&self) -> usize;

    /// One prediction a row. It depends on neither the other rows nor the number of threads.
    fn predict(&self, samples: &Samples) -> Result<Vec<Prediction>>;

    /// Each column's share of the difference between the classes, if the model can tell.
    fn importance(&self) -> Option<Vec<f64>> {
        None
    }

    /// What was chosen in training, as names and values for people to read.
    fn summary(&self) -> Vec<(&'static str, String)>;

    /// Everything needed to restore the model.
    fn store(&self) -> Stored;
}

/// A classifier's answer for one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// The best class, even for an unknown row.
    pub class: usize,
    /// The probability of each class, given that the row is of one of them.
    pub probabilities: Vec<f64>,
    /// How unlike the training data the row is. Up to about 5% of rows like them exceed 1.
    pub novelty: f64,
}

impl Prediction {
    /// The probability of the best class.
    pub fn confidence(&self) -> f64 {
        self.probabilities[self.class]
    }

    /// Whether the row is unlike the training data.
    pub fn unknown(&self) -> bool {
        self.verdict().unknown()
    }

    /// The prediction without the other classes' probabilities.
    pub fn verdict(&self) -> Verdict {
        Verdict { class: self.class, confidence: self.confidence(), novelty: self.novelty }
    }
}

/// The part of a [`Prediction`] that an evaluation keeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The best class.
    pub class: usize,
    /// Its probability.
    pub confidence: f64,
    /// See [`Prediction::novelty`].
    pub novelty: f64,
}

impl Verdict {
    /// Whether the row is unlike the training data.
    pub fn unknown(&self) -> bool {
        self.novelty > 1.0
    }
}
