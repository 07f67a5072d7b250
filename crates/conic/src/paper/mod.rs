//! `conic-paper`: the concept class and Algorithm 1 of "A Conic Section Classifier and its
//! Application to Image Datasets".
//!
//! # The model
//!
//! Class `k` has a focus `F`, a directrix with unit normal `D` and offset `b`, and an
//! eccentricity `e`. A point goes to the class whose `e` is nearest to its own
//!
//! ```text
//! eps(x) = |x - F| / (b + D·x)                                                   (1)
//! ```
//!
//! # Learning
//!
//! 1. Start with the foci outside the data, on the line through the class means (section 3.6).
//! 2. Find the pair of class eccentricities with the fewest errors, the [`CrossHair`] (3.1).
//! 3. Move one focus or directrix so that each misclassified point approaches its side of the
//!    cross-hair by a margin (3.2), while no other point's eccentricity changes (3.3 to 3.5).
//! 4. Repeat from 2, cycling through both foci and both directrices. Stop at no errors, after
//!    four steps without gain, or after 50 cycles.
//!
//! # Departures from the paper
//!
//! - Foci and normals are weighted sums of training rows, so only a Gram matrix is needed. Each
//!   has one more *ghost* coordinate, on an axis orthogonal to all data, which stands for the
//!   rest of the null space.
//! - The intersection of spheres has a closed form, which costs O(N) a move.
//! - More than two classes are learned one against one.

mod cross_hair;
mod learner;
mod optimiser;
mod scorer;
mod section;
mod start;
#[cfg(test)]
mod tests;
mod update;

pub use cross_hair::CrossHair;
pub use learner::ConicPaper;
pub use optimiser::FitSummary;
pub use scorer::{PaperModel, PaperScorer, sections};
pub use section::ConicSection;
pub use start::{Directrices, Normals};
