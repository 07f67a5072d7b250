//! Samples, their labels and groups, and the ways to divide them.

mod balance;
mod cancel;
mod dataset;
mod interop;
mod labels;
mod samples;
mod split;
mod stratify;
mod subset;

pub use balance::Balance;
pub use dataset::{Copies, Dataset};
pub use labels::Labels;
pub use samples::Samples;
pub use split::Split;
pub use subset::Subset;
