#![doc = include_str!("../README.md")]

mod data;
mod error;
mod formula;
mod images;
mod limits;
mod output;
mod table;

pub use data::{Data, Entry};
pub use error::{Error, Problem, Result};
pub use images::{Georeference, Mask, Raster, ReadOptions, read_image};
pub use limits::DEFAULT_MEMORY_LIMIT;
pub use output::{
    CsvRows, ImageWriter, NpyNumber, NpyWriter, Output, PixelFormat, discard_unfinished, png_bytes,
};
pub use table::{Table, TableOptions, column_places, is_identifier, is_remark, is_subject};
