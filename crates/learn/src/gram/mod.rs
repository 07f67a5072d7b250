//! The frame for learners that need only inner products of rows.
//!
//! Such a learner turns a Gram matrix into a [`Scorer`]. The frame does the rest: it scales the
//! rows to a total variance of 1, keeps them in a [`GramModel`], stores and restores that, and
//! shares one Gram matrix between splits when the scaling allows.

mod basis;
#[cfg(feature = "safetensors")]
mod bytes;
mod kernel;
mod learner;
mod model;
mod one_vs_one;
mod products;

pub use basis::{Basis, MAX_SCALED};
pub use kernel::{Kernel, KernelKind};
pub use learner::{GramLearner, calibrate, expect_trainable};
pub use model::{GramModel, Scorer, contrasts};
pub use one_vs_one::{BinaryModel, OneVsOne};
pub use products::Products;
