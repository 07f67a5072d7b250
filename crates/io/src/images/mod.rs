//! From a file to an [`Image`](chromarank_colour::Image).
//!
//! `formats` and `tiff` give `Pixels` as the file stores them. Their `Meaning` turns those into
//! bands and a mask, their `Orientation` sets them upright, and [`Raster`] joins the three.

mod formats;
mod mask;
mod meaning;
mod orientation;
mod pixels;
mod raster;
mod tiff;

pub(crate) use formats::{has_image_extension, has_image_signature};
pub use mask::Mask;
pub use raster::{Raster, ReadOptions, read_image};
pub use tiff::Georeference;
