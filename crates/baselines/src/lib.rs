#![doc = include_str!("../README.md")]

mod fisher;
mod nearest;
mod svm;
mod tuning;

pub use fisher::{Fisher, FisherModel, FisherScorer};
pub use nearest::{Nearest, NearestModel, l1_distances};
pub use svm::{Svm, SvmModel, SvmScorer};
pub use tuning::Grid;
