#![doc = include_str!("../README.md")]

pub mod paper;
pub mod tuned;

pub use paper::{ConicPaper, ConicSection, CrossHair, PaperModel};
pub use tuned::{Conic, ConicModel};
