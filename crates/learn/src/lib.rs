#![doc = include_str!("../README.md")]

mod data;
mod error;
pub mod gram;
pub mod maths;
mod model;
mod scaling;
pub mod synthetic;

pub use data::{Balance, Copies, Dataset, Labels, Samples, Split, Subset};
pub use error::{Error, Result, ok_unless_cancelled};
pub use gram::{Kernel, KernelKind};
pub use model::{
    Array, Calibration, Classifier, Element, Learner, Prediction, Progress, Scores, Stored, Values,
    Verdict, map_splits, refit_splits,
};
pub use scaling::{Scaler, Scaling};
