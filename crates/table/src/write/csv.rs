use crate::formula::needs_escape;
use csv::{QuoteStyle, WriterBuilder};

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
    in_row: bool,
}

impl CsvRows {
    /// Adds a cell of text. One that a spreadsheet would run as a formula gets an apostrophe,
    /// which [`Table::read`](crate::Table::read) takes off again.
    pub fn text(&mut self, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref();
        let escape = if needs_escape(text) { "'" } else { "" };
        self.cell("");
        if !text.is_empty() {
            // Many spreadsheets also split at semicolons or tabs, which could bare a formula.
            let style =
                if text.contains([';', '\t']) { QuoteStyle::Always } else { QuoteStyle::Necessary };
            let mut writer = WriterBuilder::new()
                .quote_style(style)
                .buffer_capacity(256)
                .from_writer(&mut self.bytes);
            writer.write_record([[escape, text].concat()]).expect("memory takes any bytes");
            drop(writer);
            self.bytes.pop();
        }
        self
    }

    /// Adds a cell for each value, in the fewest digits that read back the same.
    pub fn floats(&mut self, values: impl IntoIterator<Item = f64>) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        for value in values {
            let digits = buffer.format(value);
            self.cell(digits.strip_suffix(".0").unwrap_or(digits));
        }
        self
    }

    /// Adds a cell for each value.
    pub fn integers(&mut self, values: impl IntoIterator<Item = u64>) -> &mut Self {
        let mut buffer = itoa::Buffer::new();
        values.into_iter().for_each(|value| self.cell(buffer.format(value)));
        self
    }

    /// Ends the row; the next cell starts another.
    pub fn end_row(&mut self) -> &mut Self {
        self.bytes.push(b'\n');
        self.in_row = false;
        self
    }

    /// Numbers never need quotes, and passing them through the CSV writer costs `features` a tenth.
    fn cell(&mut self, digits: &str) {
        if std::mem::replace(&mut self.in_row, true) {
            self.bytes.push(b',');
        }
        self.bytes.extend_from_slice(digits.as_bytes());
    }
}

impl AsRef<[u8]> for CsvRows {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
