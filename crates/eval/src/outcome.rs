//! The answer for one tested row.

use chromarank_learn::Verdict;
use serde::{Deserialize, Serialize};

/// What was predicted for one test row of one split.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The split's index.
    pub split: usize,
    /// The row of the data set.
    pub row: usize,
    /// Its true class.
    pub truth: usize,
    /// The classifier's answer.
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl Outcome {
    /// Whether the predicted class is the true one.
    pub(crate) fn is_right(&self) -> bool {
        self.verdict.class == self.truth
    }
}
