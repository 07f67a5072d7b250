use crate::formula::needs_escape;
use csv::{ByteRecord, QuoteStyle, WriterBuilder};

/// Rows of CSV, built in memory so that worker threads can format them.
///
/// ```
/// let mut rows = chromarank_table::CsvRows::default();
/// rows.text("a, b").text("=1+1").text("-1").floats([0.1, 2.0]).integers([7]).end_row();
/// assert_eq!(rows.as_ref(), b"\"a, b\",'=1+1,-1,0.1,2,7\n");
/// ```
#[derive(Clone, Debug, Default)]
pub struct CsvRows {
    bytes: Vec<u8>,
    row: ByteRecord,
}

impl CsvRows {
    /// Adds a cell of text. One that a spreadsheet would run as a formula gets an apostrophe,
    /// which [`Table::read`](crate::Table::read) takes off again.
    pub fn text(&mut self, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref();
        let escape = if needs_escape(text) { "'" } else { "" };
        self.row.push_field([escape, text].concat().as_bytes());
        self
    }

    /// Adds a cell for each value, in the fewest digits that read back the same.
    pub fn floats(&mut self, values: impl IntoIterator<Item = f64>) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        for value in values {
            let digits = buffer.format(value);
            self.row.push_field(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
        }
        self
    }

    /// Adds a cell for each value.
    pub fn integers(&mut self, values: impl IntoIterator<Item = u64>) -> &mut Self {
        let mut buffer = itoa::Buffer::new();
        values.into_iter().for_each(|value| self.row.push_field(buffer.format(value).as_bytes()));
        self
    }

    /// Ends the row; the next cell starts another.
    pub fn end_row(&mut self) -> &mut Self {
        // Many spreadsheets also split at semicolons or tabs, which could bare a formula.
        let may_split = memchr::memchr2(b';', b'\t', self.row.as_slice()).is_some();
        let mut writer = WriterBuilder::new()
            .quote_style(if may_split { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary })
            .buffer_capacity(2 * (self.row.as_slice().len() + 2 * self.row.len() + 2))
            .from_writer(&mut self.bytes);
        writer.write_byte_record(&self.row).expect("memory takes any bytes");
        drop(writer);
        self.row.clear();
        self
    }
}

impl AsRef<[u8]> for CsvRows {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
