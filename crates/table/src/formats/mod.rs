//! Telling table formats apart, and reading each as far as cells or matrices.

mod matlab;
mod matrix;
mod npy;
mod text;
mod xlsx;

pub(crate) use matrix::Matrix;

use crate::row::Row;
use chromarank_file::{Problem, contained, refuse};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

/// What a format holds.
pub(crate) enum Stored {
    Rows(Rows),
    Matrices(Vec<Matrix>),
}

/// Opens a file by its first bytes. `sheet` chooses among the sheets of a workbook.
pub(crate) fn open(path: &Path, sheet: Option<&str>) -> Result<Stored, Problem> {
    let file = File::open(path).map_err(Problem::Read)?;
    let mut head = Vec::new();
    (&file).take(16).read_to_end(&mut head).map_err(Problem::Read)?;
    let is = |magic: &[u8]| head.starts_with(magic);
    // Putting the head back, instead of seeking, lets the table come through a pipe.
    let whole = |file| Cursor::new(head.clone()).chain(file);
    let rows = if is(b"\x93NUMPY") {
        return Ok(Stored::Matrices(vec![contained(|| npy::read(whole(file)))?]));
    } else if is(b"MATLAB 5.0") {
        return matlab::read(whole(file)).map(Stored::Matrices);
    } else if is(b"PK\x03\x04") {
        Rows::Worksheet(contained(|| xlsx::read(file, sheet))?.into_iter())
    } else if is(b"MATLAB 7.3") || is(b"\x89HDF") {
        refuse!("HDF5 and MATLAB 7.3 files are not read; use `save -v7`, or export CSV");
    } else if is(b"\xd0\xcf\x11\xe0") {
        refuse!("old or encrypted Excel files are not read; save it as plain xlsx or CSV");
    } else if is(b"PAR1") {
        refuse!("Parquet files are not read; export CSV");
    } else if is(b"\x1f\x8b") {
        Rows::Text(Box::new(text::Reader::new(MultiGzDecoder::new(whole(file)))?))
    } else {
        Rows::Text(Box::new(text::Reader::new(whole(file))?))
    };
    Ok(Stored::Rows(rows))
}

pub(crate) enum Rows {
    Text(Box<text::Reader>),
    Worksheet(std::vec::IntoIter<Row>),
}

impl Rows {
    /// The next row that is not blank.
    pub(crate) fn next(&mut self) -> Result<Option<Row>, Problem> {
        loop {
            let row = match self {
                Self::Text(reader) => reader.next()?,
                Self::Worksheet(rows) => rows.next(),
            };
            if row.as_ref().is_none_or(|row| row.extent() > 0) {
                return Ok(row);
            }
        }
    }

    pub(crate) fn last_comment(&mut self) -> Option<Row> {
        match self {
            Self::Text(reader) => reader.last_comment.take(),
            Self::Worksheet(_) => None,
        }
    }

    pub(crate) fn encoding(&self) -> Option<&'static str> {
        if let Self::Text(reader) = self { reader.encoding } else { None }
    }

    pub(crate) fn delimiter(&self) -> Option<u8> {
        match self {
            Self::Text(reader) => Some(reader.delimiter),
            Self::Worksheet(_) => None,
        }
    }
}
