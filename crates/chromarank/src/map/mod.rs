//! Classifying every place of a large image.
//!
//! A model gives a [`Scorer`], which is asked for one band of rows after another. Every layer, the
//! areas and the outlines are views of its planes.

mod areas;
mod faults;
mod inputs;
mod layer;
mod model;
mod outlines;
mod paint;
mod planes;
mod scan;
mod scorer;
mod scores;
#[cfg(test)]
mod tests;
mod windows;
mod write;

pub use areas::{Area, Areas};
pub use faults::Fault;
pub(crate) use faults::heated;
pub use inputs::Scene;
pub use layer::Layer;
pub use model::MapOptions;
pub use planes::Planes;
pub use scorer::Wanted;
pub(crate) use scorer::{NO_DATA, Scorer, Scores, UNKNOWN};
pub use scores::{Score, ScoreMap};
