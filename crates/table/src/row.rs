use crate::formula::unescape;
use chromarank_file::{Problem, refuse};
use csv::ByteRecord;

/// The cells of one row, as text in any format.
pub(crate) struct Row {
    /// Its line in the file, from 1.
    pub number: u64,
    pub cells: ByteRecord,
}

impl Row {
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// A cell without the spaces around it; empty past the end of the row.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default().trim_ascii()
    }

    /// The number of cells up to the last that is not blank.
    pub(crate) fn extent(&self) -> usize {
        (0..self.len()).rfind(|&at| !self.cell(at).is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn text(&self, column: usize) -> Result<String, Problem> {
        match str::from_utf8(self.cell(column)) {
            Ok(text) => Ok(unescape(text.trim()).to_owned()),
            Err(_) => refuse!("row {} is not UTF-8 text; save the table as CSV UTF-8", self.number),
        }
    }

    pub(crate) fn texts(&self) -> Result<Vec<String>, Problem> {
        (0..self.len()).map(|column| self.text(column)).collect()
    }
}
