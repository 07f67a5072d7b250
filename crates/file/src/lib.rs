#![doc = include_str!("../README.md")]

mod error;
mod output;

pub use error::{Error, Problem, Result, contained, in_file};
pub use output::{Output, discard_unfinished};
