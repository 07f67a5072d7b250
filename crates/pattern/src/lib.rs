#![doc = include_str!("../README.md")]

mod circle;
mod grid;
mod pack;
mod pattern;
mod rule;
mod square;
mod table;
mod tally;

pub use grid::Grid;
pub use pattern::{Neighbourhood, Pattern, PatternError, Scratch};
pub use rule::Rule;
pub use table::{Invariance, Table};
pub use tally::{Fold, NO_KEY, Tally};
