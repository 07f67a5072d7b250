#![doc = include_str!("../README.md")]

mod chains;
mod holes;
mod open;
mod region;
mod tracer;

pub use region::{Point, Region};
pub use tracer::Tracer;
