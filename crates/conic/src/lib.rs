#![doc = include_str!("../README.md")]

pub mod compact;
mod judge;
pub mod paper;
pub mod tuned;

pub use chromarank_learn::{
    Classifier, Dataset, Error, Kernel, KernelKind, Labels, Prediction, Result, Samples, Scaling,
};
pub use compact::{Compact, CompactModel};
pub use paper::{ConicPaper, ConicSection, CrossHair, PaperModel};
pub use tuned::{Conic, ConicModel};
