//! `conic` for the features of pictures: tolerant of what copies change, and of a bounded size.
//!
//! 1. Rows are reduced to their principal axes. What lies outside those is kept as one length.
//! 2. The axes along which [copies](chromarank_learn::Copies) move away from their originals are
//!    shrunk, unless that erases the difference between the classes. Copies count as rows only if
//!    [changes are expected](Compact::expects_changes), since they blur the classes.
//! 3. In that space, the classes share one metric, as in [`tuned`](crate::tuned) with `alpha = 0`.
//!    Up to 1,100 rows it is exact. Past that, all rows count through 1,100 landmarks.
//!
//! # Distance, confidence and novelty
//!
//! A conic's squared distance is a part within the span of the foci, plus a remainder that is the
//! same for every class. The remainder is mostly the row's own noise, so it hides whether the row
//! is of another class, and it takes a square matrix to compute. It is replaced by the squared
//! distance to the nearest basis row, with a weight that falls as more classes widen the span.
//!
//! Probabilities and novelty then follow as in [`tuned`](crate::tuned), from inner folds. A quarter
//! of the copies take no part in fitting. These *probes* raise a tolerant model's threshold of
//! novelty until most of them pass.

mod discriminant;
mod folds;
mod learner;
mod principal;
mod reduction;
mod scorer;
mod search;
mod space;

pub use learner::Compact;
pub use scorer::{CompactModel, CompactScorer};
