#![doc = include_str!("../README.md")]

mod circle;
mod error;
mod histogram;
mod invariance;
mod kernel;
mod pack;
mod pattern;
mod rule;
mod square;
mod table;
mod view;

pub use error::PatternError;
pub use histogram::{BinMap, Histogram, NO_KEY};
pub use invariance::Invariance;
pub use pattern::{Neighbourhood, Pattern, Scratch};
pub use rule::Rule;
pub use table::CodeTable;
pub use view::PlaneView;
