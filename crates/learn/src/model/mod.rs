//! What a learner and a fitted classifier offer.

mod calibration;
mod classifier;
#[cfg(feature = "safetensors")]
mod container;
mod learner;
mod stored;

pub use calibration::{Calibration, Scores};
pub use classifier::{Classifier, Prediction, Verdict};
pub use learner::{Learner, Progress, map_splits, refit_splits};
pub use stored::{Array, Element, Stored, Values};
