//! From pictures to features, in bounded memory.

mod describer;
mod parts;
mod rows;

pub(crate) use describer::{Converted, Describer};
pub use parts::Cut;
pub use rows::{Description, Row};
