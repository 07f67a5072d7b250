//! The one error type of all learners.

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why data could not be split, learned or predicted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Sizes that should agree do not.
    #[error("{0}")]
    Shape(String),
    /// A value is NaN, infinite or too large.
    #[error(
        "row {}, column {} holds {value:e}; values must be finite and within ±1e30",
        row + 1,
        column + 1
    )]
    Value {
        /// The row, counted from 0. The message counts from 1.
        row: usize,
        /// The column, counted from 0. The message counts from 1.
        column: usize,
        /// What was found there.
        value: f64,
    },
    /// The rows cannot be divided as asked.
    #[error("cannot split the samples: {0}")]
    Split(String),
    /// A setting is out of range.
    #[error("{0}")]
    Setting(String),
    /// The training rows do not determine a model.
    #[error("cannot train: {0}")]
    Training(String),
    /// The cost would be out of proportion.
    #[error("{subject} takes at most {limit} {what}, not {found}")]
    Limit {
        /// The learner, or the step, that has the limit.
        subject: &'static str,
        /// What is limited, in the plural.
        what: &'static str,
        /// The most that it takes.
        limit: usize,
        /// What it was given.
        found: usize,
    },
    /// A row's scores overflowed.
    #[error("a row is too far from the training data to be scored")]
    Overflow,
    /// A stored model is incomplete or inconsistent.
    #[error("the model is damaged: {0}")]
    Damaged(String),
}
