#![doc = include_str!("../README.md")]

mod cells;
mod draft;
mod formats;
mod formula;
mod frame;
mod groups;
mod header;
mod label_sheet;
mod limits;
mod manifest;
mod matching;
mod names;
mod number;
mod numbering;
mod options;
mod provenance;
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
pub use matching::{column_places, unnamed_places};
pub use names::words;
pub use options::TableOptions;
pub use provenance::Provenance;
pub use read::Contents;
pub use table::Table;
pub use write::{CsvRows, NpyNumber, NpyWriter};
