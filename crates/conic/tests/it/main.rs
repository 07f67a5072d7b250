//! The conic learners against their definitions.

mod compact;
mod paper;
mod tuned;
