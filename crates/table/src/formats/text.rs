//! CSV and its relatives, in UTF-8 or, with a byte-order mark, UTF-16.

use crate::number::is_number;
use crate::row::Row;
use chromarank_file::{Problem, refuse};
use csv::{ByteRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{Cursor, Read};

/// The bytes from which the delimiter is chosen.
const SAMPLE: u64 = 32 << 10;

/// A row that is put after the last. The parser accepts an open quote, which would swallow it.
const END: &[u8] = b"\0end";

pub(crate) struct Reader {
    records: csv::Reader<Box<dyn Read + Send>>,
    pub delimiter: u8,
    record: ByteRecord,
    line: u64,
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
        let end = Cursor::new([&[line_end], END].concat());
        let records = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(Terminator::Any(line_end))
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 16)
            .from_reader(Box::new(Cursor::new(sample).chain(text).chain(end)) as Box<_>);
        Ok(Self { records, delimiter, record: ByteRecord::new(), line: 0 })
    }

    pub(super) fn next(&mut self) -> Result<Option<Row>, Problem> {
        let is_read = self.records.read_byte_record(&mut self.record);
        let (is_read, bytes) =
            (is_read.map_err(|cause| Problem::Read(cause.into()))?, self.record.as_slice());
        if !is_read || bytes == END {
            return Ok(None);
        }
        // The parser counts line feeds, up to the row's end.
        let is_open = bytes.ends_with(END);
        let spanned = memchr::memchr_iter(b'\n', bytes).count() as u64 + u64::from(!is_open);
        self.line = (self.line + 1).max(self.records.position().line().saturating_sub(spanned));
        if is_open {
            refuse!("row {} opens a quote that never closes; close or remove it", self.line);
        }
        let cells = match self.delimiter {
            // Columns that are lined up have runs of spaces between them.
            b' ' => self.record.iter().filter(|cell| !cell.trim_ascii().is_empty()).collect(),
            _ => self.record.clone(),
        };
        Ok(Some(Row { number: self.line, cells }))
    }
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
