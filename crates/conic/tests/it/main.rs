//! Both conic learners against their definitions.

mod paper;
mod tuned;
