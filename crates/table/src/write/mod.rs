//! Results as CSV or as a NumPy matrix.

mod csv;
mod npy;

pub use csv::CsvRows;
pub use npy::{NpyNumber, NpyWriter};
