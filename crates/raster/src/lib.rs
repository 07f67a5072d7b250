#![doc = include_str!("../README.md")]

mod colour_model;
mod formats;
mod grid;
mod labels;
mod limits;
mod mark;
mod mask;
mod note;
mod options;
mod orientation;
mod palette;
mod pixel_size;
mod pixels;
mod raster;
mod tiff;
mod write;

pub use formats::{has_image_extension, has_image_signature, is_tiff};
pub use grid::Grid;
pub use labels::{Label, LabelMask, ShapeClass, has_geojson_extension};
pub use limits::DEFAULT_MEMORY_LIMIT;
pub use mark::mark_of;
pub use mask::Mask;
pub use note::Note;
pub use options::ReadOptions;
pub use pixel_size::PixelSize;
pub use raster::{Raster, read_image};
pub use tiff::Georeference;
pub use write::{ImageWriter, Metadata, PixelFormat, marked_png_bytes, png_bytes};
