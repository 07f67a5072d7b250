#![doc = include_str!("../README.md")]

mod adjust;
mod extremes;
mod image;
mod planes;
mod range;
mod rect;
mod sample;
pub mod space;
mod split;

pub use extremes::Extremes;
pub use fearless_simd::Level;
pub use image::{Depth, Image, Samples, ShapeError};
pub use planes::{AnyPlanes, Element, Planes};
pub use range::Range;
pub use rect::Rect;
pub use sample::{Sample, nearest};
pub use space::Space;
