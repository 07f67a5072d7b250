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
    /// The rows cannot be divided as asked, because groups and identical rows must stay whole.
    #[error("cannot split the samples: {0}")]
    Groups(String),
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
    /// The data set's [check](crate::Dataset::cancellable) asked to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// The bytes are not those of a whole model.
    #[error("it is not a chromarank model, or it is cut short or damaged")]
    NotAModel,
    /// The model is of a format that came after this library.
    #[error(
        "it is a model of version {version}, and this chromarank reads up to version {newest}; upgrade chromarank"
    )]
    NewerModel {
        /// The model's version.
        version: u32,
        /// The newest that can be read.
        newest: u32,
    },
    /// A stored model is incomplete or inconsistent.
    #[error("the model is damaged: {0}")]
    Damaged(String),
    /// A stored model is of another kind than the type that reads it.
    #[error("the model's classifier is {found}, not {expected}")]
    OtherClassifier {
        /// The kind that is stored.
        found: String,
        /// The kind that was asked for.
        expected: &'static str,
    },
}

impl Error {
    /// Fails with [`Error::Limit`] if `found` exceeds `limit`.
    pub fn expect_at_most(
        subject: &'static str,
        what: &'static str,
        limit: usize,
        found: usize,
    ) -> Result<()> {
        if found <= limit { Ok(()) } else { Err(Self::Limit { subject, what, limit, found }) }
    }

    pub(crate) fn no_variation() -> Self {
        Self::Training("every column is constant, as with 1 sample or identical rows".into())
    }
}

/// [`Result::ok`] for one trial of a search, which goes on after any error but a cancellation.
pub fn ok_unless_cancelled<T>(trial: Result<T>) -> Result<Option<T>> {
    match trial {
        Err(Error::Cancelled) => Err(Error::Cancelled),
        other => Ok(other.ok()),
    }
}
