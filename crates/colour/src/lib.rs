#![doc = include_str!("../README.md")]

mod adjust;
mod image;
mod planes;
mod range;
mod rect;
mod sample;
pub mod space;
mod split;

pub use fearless_simd::Level;
pub use image::{Depth, Image, Samples, ShapeError};
pub use planes::{AnyPlanes, Element, Planes, SLACK};
pub use range::{Extremes, Range};
pub use rect::Rect;
pub use sample::Sample;
pub use space::Space;
