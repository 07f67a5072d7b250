//! `conic`: many classes, conics that need not be axially symmetric, and nothing to tune.
//!
//! # The model
//!
//! Each class has a focus `mu_k` at its mean and a metric of its own, so its conics are
//! ellipsoids. In substance this is regularised discriminant analysis with an optional kernel.
//! With `S_k` the scatter of class `k`, `S` their sum and `A = alpha × classes`,
//!
//! ```text
//! d_k(x)² = λ (x - mu_k)' (S + A S_k + λ I)⁻¹ (x - mu_k)                           (1)
//! ```
//!
//! and the nearest class wins. The kernel, `λ` and `alpha` are its [`Hyperparameters`], which
//! are chosen by leaving out each unit in turn, in closed form.
//!
//! Unless the scaling is `none` or `centre`, columns are first weighted by how well each one
//! separates the classes, if inner folds show that this helps.
//!
//! # Rare classes
//!
//! All classes are taken as equally likely. If they are [uneven](chromarank_learn::Balance), tuning
//! weights their rows to match, and (1) gains a constant for each class, which makes up for the
//! greater error in the mean of fewer rows.
//!
//! # Confidence and novelty
//!
//! Probabilities are a power of `1 / d_k`, calibrated on the left-out distances. Novelty is the
//! distance to the best class over that class's median left-out distance, times the ratio of
//! the best distance to the second best. With one class the ratio is left out.
//!
//! # Many rows
//!
//! Past 4,000 rows, (1) is solved in the span of 4,000 landmark rows, or on the columns
//! themselves if they are fewer. Time is then linear in the rows, and memory does not grow.

mod exact;
mod hyperparameters;
mod landmarks;
mod learner;
mod leave_out;
mod metric;
mod scorer;
mod search;
mod weighting;

pub use hyperparameters::Hyperparameters;
pub use learner::Conic;
pub use scorer::{ConicModel, ConicScorer};
