//! Telling table formats apart, and reading each as far as cells or matrices.

mod matlab;
mod npy;
mod text;
mod xlsx;

use super::matrix::Matrix;
use super::row::Row;
use super::sheet::Sheet;
use crate::error::{contained, refuse};
use crate::{Problem, Result, TableOptions};
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

pub(crate) enum Source {
    Sheet(Box<Sheet>),
    Matrices(Vec<Matrix>),
}

impl Source {
    pub(crate) fn open(path: &Path, options: &TableOptions) -> Result<Self, Problem> {
        let file = File::open(path).map_err(Problem::Read)?;
        let mut head = Vec::new();
        (&file).take(16).read_to_end(&mut head).map_err(Problem::Read)?;
        let is = |magic: &[u8]| head.starts_with(magic);
        // Putting the head back, instead of seeking, lets the table come through a pipe.
        let whole = |file| Cursor::new(head.clone()).chain(file);
        let rows = if is(b"\x93NUMPY") {
            return Ok(Self::Matrices(vec![contained(|| npy::read(whole(file)))?]));
        } else if is(b"MATLAB 5.0") {
            return matlab::read(whole(file)).map(Self::Matrices);
        } else if is(b"PK\x03\x04") {
            Rows::Stored(contained(|| xlsx::read(file, options.sheet.as_deref()))?.into_iter())
        } else if is(b"MATLAB 7.3") || is(b"\x89HDF") {
            refuse!("HDF5 and MATLAB 7.3 files are not read; use `save -v7`, or export CSV");
        } else if is(b"\xd0\xcf\x11\xe0") {
            refuse!("old or encrypted Excel files are not read; save it as plain xlsx or CSV");
        } else if is(b"\x1f\x8b") || is(b"PAR1") {
            refuse!("gzip and Parquet files are not read; unpack it, or export CSV");
        } else {
            Rows::Text(Box::new(text::Reader::new(whole(file))?))
        };
        Ok(Self::Sheet(Box::new(Sheet::new(rows, options)?)))
    }
}

pub(super) enum Rows {
    Text(Box<text::Reader>),
    Stored(std::vec::IntoIter<Row>),
}

impl Rows {
    /// The next row that is not blank.
    pub(super) fn next(&mut self) -> Result<Option<Row>, Problem> {
        loop {
            let row = match self {
                Self::Text(reader) => reader.next()?,
                Self::Stored(rows) => rows.next(),
            };
            if row.as_ref().is_none_or(|row| row.extent() > 0) {
                return Ok(row);
            }
        }
    }

    pub(super) fn delimiter(&self) -> Option<u8> {
        match self {
            Self::Text(reader) => Some(reader.delimiter),
            Self::Stored(_) => None,
        }
    }
}
