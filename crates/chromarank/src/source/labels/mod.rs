//! Label masks, and what their values mean. All masks are judged together, since one alone may lack
//! the very value that tells a background from an unlabelled canvas.

mod annotations;
mod blends;
mod classes;
mod meaning;
mod notation;
mod numbering;
mod open;
mod roles;
mod tally;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use annotations::{Annotations, UNLABELLED};
pub use meaning::{Meaning, Role};
pub(super) use open::{LabelSource, OpenLabels};
