//! The rows that a learner takes: one for each picture, window or row of a table.

mod look;
mod pictures;
mod rows;
mod windows;

pub(crate) use look::{Look, fingerprint};
pub(crate) use pictures::picture_rows;
pub(crate) use rows::{Rows, table_rows};
pub(crate) use windows::is_covered;
