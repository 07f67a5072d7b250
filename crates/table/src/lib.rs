#![doc = include_str!("../README.md")]

mod cells;
mod formats;
mod formula;
mod frame;
mod label_sheet;
mod limits;
mod manifest;
mod names;
mod number;
mod options;
mod read;
mod roles;
mod row;
mod sheet;
mod table;
mod variables;
mod wide;
mod write;

pub use frame::Frame;
pub use manifest::Entry;
pub use options::TableOptions;
pub use read::Contents;
pub use table::{Table, column_places};
pub use write::{CsvRows, NpyNumber, NpyWriter};
