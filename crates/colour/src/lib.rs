#![doc = include_str!("../README.md")]

mod image;
mod rect;

pub use image::{Depth, Image, Samples, ShapeError};
pub use rect::Rect;
