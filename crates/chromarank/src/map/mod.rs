//! Classifying every window of a large image.
//!
//! Windows lie `stride` apart, and a last one touches the far edge. Each window answers for the
//! `stride` pixels around its middle, and the outer ones also for the rest. A window's answer is that
//! for the window cut out, however the image is divided for reading, so a map has no seams.

mod layer;
mod scan;
mod scores;
mod write;

pub use layer::{Layer, class_colour};
pub use scan::MapOptions;
pub use scores::{Score, ScoreMap};
