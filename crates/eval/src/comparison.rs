//! Paired comparison of two evaluations.

use chromarank_learn::{Dataset, Error, Result};
use serde::{Deserialize, Serialize};

use crate::interval::Estimate;
use crate::{Evaluation, Interval, Outcome};

/// How much better one classifier did than another on the same rows of the same splits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The first accuracy less the second.
    pub difference: f64,
    /// The 95% interval of that difference on new samples, or on new groups if there are groups.
    pub interval: Interval,
    /// The two-sided p-value of no difference.
    pub p_value: f64,
}

impl Comparison {
    /// Compares two evaluations, which may be of different features of the samples in `data`.
    pub fn new(data: &Dataset, first: &Evaluation, second: &Evaluation) -> Result<Self> {
        let pairs = || first.outcomes.iter().zip(&second.outcomes);
        let matched = |(a, b): (&Outcome, &Outcome)| {
            (a.split, a.row, a.truth) == (b.split, b.row, b.truth) && a.row < data.rows()
        };
        let count = first.outcomes.len();
        if count == 0 || count != second.outcomes.len() || !pairs().all(matched) {
            return Err(Error::Shape("only outcomes of the same splits can be compared".into()));
        }
        let gains =
            pairs().map(|(a, b)| (a.row, f64::from(a.is_right()) - f64::from(b.is_right())));
        let estimate = Estimate::new(gains, data.units());
        let (interval, p_value) = Interval::of_difference(&estimate);
        Ok(Self { difference: estimate.mean, interval, p_value })
    }

    /// Whether the p-value is below 5%.
    pub fn is_significant(&self) -> bool {
        self.p_value < 0.05
    }
}
