//! CSV and its relatives, in UTF-8 or, with a byte-order mark, UTF-16.

use crate::error::refuse;
use crate::table::number::is_number;
use crate::table::row::Row;
use crate::{Problem, Result};
use csv_core::{ReadFieldResult, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Cursor, Read};

/// The bytes from which the delimiter is chosen.
const SAMPLE: u64 = 32 << 10;

pub(in crate::table) struct Reader {
    text: BufReader<Box<dyn Read + Send>>,
    quoted: csv_core::Reader,
    pub delimiter: u8,
    line_end: u8,
    lines_read: u64,
    line: Vec<u8>,
    last_width: usize,
}

impl Reader {
    pub(super) fn new(bytes: impl Read + Send + 'static) -> Result<Self, Problem> {
        let mut text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let mut sample = Vec::new();
        (&mut text).take(SAMPLE).read_to_end(&mut sample).map_err(Problem::Read)?;
        if sample.contains(&0) {
            refuse!(
                "is not an image, nor a table in UTF-8, xlsx, npy or MATLAB; save it as CSV UTF-8"
            );
        }
        let delimiter = choose_delimiter(&sample);
        let line_end =
            if sample.contains(&b'\r') && !sample.contains(&b'\n') { b'\r' } else { b'\n' };
        let quoted = csv_core::ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(Terminator::Any(line_end))
            .build();
        let text: Box<dyn Read + Send> = Box::new(Cursor::new(sample).chain(text));
        let text = BufReader::with_capacity(1 << 16, text);
        Ok(Self {
            text,
            quoted,
            delimiter,
            line_end,
            lines_read: 0,
            line: Vec::new(),
            last_width: 0,
        })
    }

    /// The CSV parser goes only as far as a line's last quote. Splitting the rest is much faster.
    pub(super) fn next(&mut self) -> Result<Option<Row>, Problem> {
        self.line.clear();
        if !self.append_line()? {
            return Ok(None);
        }
        let mut row = Row::new(self.lines_read, self.last_width);
        if let Some(rest) = self.push_quoted(&mut row)? {
            let rest = &self.line[rest..];
            row.push_split(rest.strip_suffix(&[self.line_end]).unwrap_or(rest), self.delimiter);
        }
        self.last_width = row.len();
        Ok(Some(if self.delimiter == b' ' { without_padding(&row) } else { row }))
    }

    fn append_line(&mut self) -> Result<bool, Problem> {
        self.lines_read += 1;
        Ok(self.text.read_until(self.line_end, &mut self.line).map_err(Problem::Read)? > 0)
    }

    /// Adds the cells up to the last quote, and gives the start of any that remain.
    fn push_quoted(&mut self, row: &mut Row) -> Result<Option<usize>, Problem> {
        let after_quotes = |line: &[u8]| memchr::memrchr(b'"', line).map_or(0, |last| last + 1);
        let (mut at, mut until) = (0, after_quotes(&self.line));
        let (mut cell, mut buffer) = (Vec::new(), [0; 256]);
        self.quoted.reset();
        while at < until {
            let ends_row = loop {
                let (result, read, written) = self.quoted.read_field(&self.line[at..], &mut buffer);
                at += read;
                cell.extend_from_slice(&buffer[..written]);
                match result {
                    ReadFieldResult::Field { record_end } => break record_end,
                    ReadFieldResult::End => break true,
                    // A quoted cell may span lines.
                    _ if at == self.line.len() && self.append_line()? => {
                        until = at + after_quotes(&self.line[at..]);
                    }
                    // Only inside quotes does a line's end not end a cell.
                    ReadFieldResult::InputEmpty if self.line.ends_with(&[self.line_end]) => {
                        refuse!(
                            "row {} opens a quote that never closes; close or remove it",
                            row.number
                        )
                    }
                    ReadFieldResult::InputEmpty => self.line.push(self.line_end),
                    _ => {}
                }
            };
            row.push(&cell);
            cell.clear();
            if ends_row {
                return Ok(None);
            }
        }
        Ok(Some(at))
    }
}

/// Columns that are lined up have runs of spaces between them.
fn without_padding(padded: &Row) -> Row {
    let mut row = Row::new(padded.number, 0);
    let cells = (0..padded.len()).map(|column| padded.cell(column));
    cells.filter(|cell| !cell.is_empty()).for_each(|cell| row.push(cell));
    row
}

/// The delimiter that gives the most numbers, then the most rows alike, then the most cells.
///
/// Counting cells alone would split `1,5;2,5` at its decimal commas.
fn choose_delimiter(sample: &[u8]) -> u8 {
    let score = |delimiter| {
        let mut dialect = csv::ReaderBuilder::new();
        dialect.delimiter(delimiter).has_headers(false).flexible(true);
        let rows = dialect.from_reader(sample).into_byte_records().flatten();
        let rows: Vec<_> = rows.filter(|row| row.len() > 1).collect();
        let numbers = rows.iter().flatten().filter(|cell| is_number(cell)).count();
        let alike = rows.windows(2).filter(|pair| pair[0].len() == pair[1].len()).count();
        (numbers, alike, rows.iter().flatten().filter(|cell| !cell.is_empty()).count())
    };
    let present = b"|,;\t".iter().copied().filter(|delimiter| sample.contains(delimiter));
    match present.collect::<Vec<_>>()[..] {
        // Spaces also occur in a lone column of names, so they need rows of numbers.
        [] if matches!(score(b' '), (numbers, _, cells) if numbers * 2 >= cells && numbers > 1) => {
            b' '
        }
        [] => b',',
        [only] => only,
        ref several => several.iter().copied().max_by_key(|&it| score(it)).unwrap_or(b','),
    }
}
