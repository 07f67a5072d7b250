#![doc = include_str!("../README.md")]

mod lane;
mod order;
mod relation;
mod rows;

pub use chromarank_colour::{Element, Level};
pub use lane::Lane;
pub use order::Order;
pub use relation::Relation;
