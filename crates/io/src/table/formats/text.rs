//! CSV and its relatives, in UTF-8 or, with a byte-order mark, UTF-16.

use crate::error::refuse;
use crate::table::number::is_number;
use crate::table::row::Row;
use crate::{Problem, Result};
use csv::{ByteRecord, ReaderBuilder, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{Cursor, Read};

/// The bytes from which the delimiter is chosen.
const SAMPLE: u64 = 32 << 10;

pub(in crate::table) struct Reader {
    csv: csv::Reader<Box<dyn Read + Send>>,
    record: ByteRecord,
    pub delimiter: u8,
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
        // With the default, lines that end in CRLF are miscounted. The CR is trimmed as a space.
        let is_classic_mac = sample.contains(&b'\r') && !sample.contains(&b'\n');
        let terminator = if is_classic_mac { Terminator::CRLF } else { Terminator::Any(b'\n') };
        let text: Box<dyn Read + Send> = Box::new(Cursor::new(sample).chain(text));
        let csv =
            dialect(delimiter).terminator(terminator).buffer_capacity(1 << 16).from_reader(text);
        Ok(Self { csv, record: ByteRecord::new(), delimiter })
    }

    pub(super) fn next(&mut self) -> Result<Option<Row>, Problem> {
        if !self
            .csv
            .read_byte_record(&mut self.record)
            .map_err(|error| Problem::Read(error.into()))?
        {
            return Ok(None);
        }
        let cells = match self.delimiter {
            // Columns that are lined up have runs of spaces between them.
            b' ' => self.record.iter().filter(|cell| !cell.trim_ascii().is_empty()).collect(),
            _ => self.record.clone(),
        };
        // A record's own position is before the blank lines that it follows.
        let start = self.record.position().map_or(0, |at| at.line().max(at.record() + 1));
        Ok(Some(Row { number: start.max(self.csv.position().line() - 1), cells }))
    }
}

fn dialect(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// The delimiter that gives the most numbers, then the most rows alike, then the most cells.
///
/// Counting cells alone would split `1,5;2,5` at its decimal commas.
fn choose_delimiter(sample: &[u8]) -> u8 {
    let score = |delimiter| {
        let rows = dialect(delimiter).from_reader(sample).into_byte_records().flatten();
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
