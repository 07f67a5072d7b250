#![doc = include_str!("../README.md")]

mod companions;
mod data;
mod folder;
mod groups;
mod masks;

pub use chromarank_file::{Error, Output, Problem, Result, discard_unfinished};
pub use chromarank_raster::*;
pub use chromarank_table::*;
pub use data::Data;
pub use groups::GroupPattern;
