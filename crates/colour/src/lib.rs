#![doc = include_str!("../README.md")]

mod adjust;
mod extremes;
mod fill;
#[cfg(feature = "image")]
mod from_image;
#[cfg(feature = "ndarray")]
mod from_ndarray;
mod image;
mod planes;
mod range;
mod rect;
mod sample;
pub mod simd;
pub mod space;
mod split;

pub use extremes::Extremes;
pub use fearless_simd::Level;
pub use image::{Depth, Image, Samples, ShapeError};
pub use planes::{AnyPlanes, Element, Planes};
pub use range::Range;
pub use rect::Rect;
pub use space::Space;
