use crate::formula::unescape;
use crate::number::{is_missing, is_number, is_text};
use chromarank_file::{Problem, refuse};
use csv::ByteRecord;
use unicode_normalization::UnicodeNormalization;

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
            Ok(text) if text.is_ascii() => Ok(unescape(text.trim()).to_owned()),
            // macOS writes an accent apart from its letter.
            Ok(text) => Ok(unescape(text.trim()).nfc().collect()),
            Err(_) => refuse!(
                "row {} is in another encoding than the rows before it; save the table as CSV UTF-8",
                self.number
            ),
        }
    }

    /// Whether it starts with a `#` that is no part of a number, a colour or an error value.
    pub(crate) fn is_marked(&self) -> bool {
        let (cell, is_colour) =
            (self.cell(0), |rest: &[u8]| rest.len() == 6 && rest.iter().all(u8::is_ascii_hexdigit));
        cell.strip_prefix(b"#")
            .is_some_and(|rest| !is_number(rest) && !is_colour(rest) && !is_missing(cell))
    }

    /// Whether it starts as comments do, and is no row of a table of that width.
    pub(crate) fn is_comment(&self, width: usize) -> bool {
        let is_alone = self.extent() == 1 && width > 1;
        self.is_marked() && (self.len() != width || is_alone)
            || is_alone && matches!(self.cell(0), [b'!' | b'%', ..])
    }

    /// Whether the two have text in the same columns, and numbers in some.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (0..self.len()).all(|at| is_text(self.cell(at)) == is_text(other.cell(at)))
            && self.cells.iter().any(is_number)
    }

    pub(crate) fn texts(&self) -> Result<Vec<String>, Problem> {
        (0..self.len()).map(|column| self.text(column)).collect()
    }
}
