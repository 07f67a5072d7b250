#![doc = include_str!("../README.md")]

mod colour_model;
mod formats;
mod limits;
mod mask;
mod options;
mod orientation;
mod pixels;
mod raster;
mod tiff;
mod write;

pub use formats::{has_image_extension, has_image_signature};
pub use limits::DEFAULT_MEMORY_LIMIT;
pub use mask::Mask;
pub use options::ReadOptions;
pub use raster::{Raster, read_image};
pub use tiff::Georeference;
pub use write::{ImageWriter, PixelFormat, png_bytes};
