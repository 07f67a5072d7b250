use super::number::{self, Cell};
use crate::error::refuse;
use crate::formula::unescape;
use crate::{Problem, Result};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

/// The cells of one row, as text in any format.
pub(crate) struct Row {
    /// Its line in the file, from 1.
    pub number: u64,
    /// The cells, each followed by one byte that is not part of it.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Row {
    /// A row without cells, and with room for as many as the one before it had.
    pub(super) fn new(number: u64, width: usize) -> Self {
        Self { number, bytes: Vec::new(), ends: Vec::with_capacity(width) }
    }

    pub(super) fn push(&mut self, cell: &[u8]) {
        self.bytes.extend_from_slice(cell);
        self.ends.push(self.bytes.len());
        self.bytes.push(0);
    }

    /// Adds the cells between the delimiters of `text`, which has no quotes.
    pub(super) fn push_split(&mut self, text: &[u8], delimiter: u8) {
        let start = self.bytes.len();
        // Cells are so short that one search for each would cost more than parsing it.
        let (blocks, rest) = text.as_chunks::<64>();
        dispatch!(Level::new(), simd => for (block, at) in blocks.iter().zip((start..).step_by(64)) {
            let mut found = u8x64::from_slice(simd, block).simd_eq(delimiter).to_bitmask();
            self.ends.extend((0..found.count_ones()).map(|_| {
                let end = at + found.trailing_zeros() as usize;
                found &= found - 1;
                end
            }));
        });
        let at = start + text.len() - rest.len();
        self.ends.extend(memchr::memchr_iter(delimiter, rest).map(|end| at + end));
        self.bytes.reserve(text.len() + 1);
        self.push(text);
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub(super) fn untrimmed(&self, column: usize) -> &[u8] {
        let Some(&end) = self.ends.get(column) else { return &[] };
        &self.bytes[column.checked_sub(1).map_or(0, |before| self.ends[before] + 1)..end]
    }

    /// A cell without the spaces around it; empty past the end of the row.
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        self.untrimmed(column).trim_ascii()
    }

    /// The number of cells up to the last that is not blank.
    pub(super) fn extent(&self) -> usize {
        (0..self.len()).rfind(|&at| !self.cell(at).is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn text(&self, column: usize) -> Result<String, Problem> {
        match str::from_utf8(self.cell(column)) {
            Ok(text) => Ok(unescape(text.trim()).to_owned()),
            Err(_) => refuse!("row {} is not UTF-8 text; save the table as CSV UTF-8", self.number),
        }
    }

    /// Whom the row was measured on. Rows that do not say are unrelated.
    pub(crate) fn subject(&self, column: usize) -> Result<String, Problem> {
        match number::read(self.cell(column)) {
            Cell::Missing => Ok(format!("row {}", self.number)),
            _ => self.text(column),
        }
    }

    pub(super) fn texts(&self) -> Result<Vec<String>, Problem> {
        (0..self.len()).map(|column| self.text(column)).collect()
    }
}
