//! The frame for learners that need only inner products of rows.
//!
//! Such a learner turns a Gram matrix into a [`Rule`]. The frame does the rest: it scales the
//! rows to a total variance of 1, keeps them in a [`Model`], stores and restores that, and shares
//! one Gram matrix between splits when the scaling allows.

mod basis;
mod duels;
mod kernel;
mod learner;
mod model;
mod products;

pub use basis::Basis;
pub use duels::{Duel, Duels};
pub use kernel::{Kernel, KernelKind};
pub use learner::{GramLearner, calibrate, expect_trainable};
pub use model::{Model, Rule, contrasts};
pub use products::Products;
