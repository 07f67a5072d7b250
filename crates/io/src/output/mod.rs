//! Results: where they go ([`Output`]), and the formats they go in.

mod csv;
mod destination;
mod image;
mod npy;
mod png;
mod tiff;

pub use csv::CsvRows;
pub use destination::{Output, discard_unfinished};
pub use image::{ImageWriter, PixelFormat};
pub use npy::{NpyNumber, NpyWriter};
pub use png::png_bytes;
