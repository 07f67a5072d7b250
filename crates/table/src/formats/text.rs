//! CSV and its relatives.

use crate::limits::MAX_ROW_BYTES;
use crate::number::{is_missing, is_number};
use crate::row::Row;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use chromarank_file::{Problem, refuse};
use csv::{ByteRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Cursor, Read, Take};

/// The bytes in which the encoding and the end of the opening comments are found.
const HEAD: u64 = 8 << 20;
/// The bytes from which the delimiter is chosen.
const SAMPLE: usize = 32 << 10;

/// A row that is put after the last. The parser accepts an open quote, which would swallow it.
const END: &[u8] = b"\0end";

pub(crate) struct Reader {
    records: csv::Reader<Take<Box<dyn Read + Send>>>,
    pub delimiter: u8,
    /// The last of the opening comments, without its mark.
    pub last_comment: Option<Row>,
    /// The encoding that was guessed, unless it is UTF-8 or the file says.
    pub encoding: Option<&'static str>,
    record: ByteRecord,
    comment_lines: u64,
    line: u64,
}

impl Reader {
    pub(super) fn new(bytes: impl Read + Send + 'static) -> Result<Self, Problem> {
        let (mut text, encoding) = decoded(bytes)?;
        let head = head_of(&mut text)?;
        let start = &head[..head.len().min(SAMPLE)];
        if start.contains(&0) {
            refuse!("is not an image, nor a table in text, xlsx, npy or MATLAB; save it as CSV");
        }
        let line_end =
            if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' };
        let lines = head.split_inclusive(|&byte| byte == line_end);
        let comments: Vec<_> = lines.take_while(|line| is_comment(line.trim_ascii())).collect();
        let skipped = comments.iter().map(|line| line.len()).sum();
        let sample = &head[skipped..head.len().min(skipped + SAMPLE)];
        if sample.get(..9).is_some_and(|word| word.eq_ignore_ascii_case(b"@relation")) {
            refuse!("is an ARFF file, which is not read; export it as CSV");
        }
        let delimiter = choose_delimiter(sample);
        let mut dialect = csv::ReaderBuilder::new();
        dialect.delimiter(delimiter).terminator(Terminator::Any(line_end));
        dialect.has_headers(false).flexible(true).buffer_capacity(1 << 16);

        let (comment_lines, last) = (
            comments.len() as u64,
            comments.iter().map(|it| it.trim_ascii()).rfind(|it| !it.is_empty()),
        );
        let last = last.and_then(|line| {
            dialect.from_reader(line[1..].trim_ascii_start()).byte_records().next()?.ok()
        });
        let last_comment =
            last.map(|cells| Row { number: comment_lines, cells: unpadded(&cells, delimiter) });
        let mut head = Cursor::new(head);
        head.set_position(skipped as u64);
        let rest = head.chain(text).chain(Cursor::new([&[line_end], END].concat()));
        let records = dialect.from_reader((Box::new(rest) as Box<dyn Read + Send>).take(0));
        let record = ByteRecord::new();
        Ok(Self {
            records,
            delimiter,
            last_comment,
            encoding,
            record,
            comment_lines,
            line: comment_lines,
        })
    }

    pub(super) fn next(&mut self) -> Result<Option<Row>, Problem> {
        self.records.get_mut().set_limit(MAX_ROW_BYTES);
        let is_read =
            self.records.read_byte_record(&mut self.record).map_err(|error| {
                match error.into_kind() {
                    csv::ErrorKind::Io(cause) => unreadable(cause),
                    other => Problem::damaged(format!("{other:?}")),
                }
            })?;
        let bytes = self.record.as_slice();
        if self.records.get_ref().limit() == 0 {
            let reason = format!(
                "a row is past the limit of {} MiB; check its quotes and line ends",
                MAX_ROW_BYTES >> 20
            );
            return Err(Problem::TooLarge(reason));
        } else if !is_read || bytes == END {
            return Ok(None);
        }
        // The parser counts line feeds, up to the row's end.
        let (is_open, breaks) = (bytes.ends_with(END), memchr::memchr_iter(b'\n', bytes).count());
        let end = self.comment_lines + self.records.position().line();
        self.line = (self.line + 1).max(end.saturating_sub(breaks as u64 + u64::from(!is_open)));
        if is_open {
            refuse!("row {} opens a quote that never closes; close or remove it", self.line);
        } else if breaks > 0 && self.record.iter().any(|cell| self.holds_rows(cell)) {
            refuse!(
                "row {} opens a quote that swallows the next rows; close or remove it",
                self.line
            );
        }
        Ok(Some(Row { number: self.line, cells: unpadded(&self.record, self.delimiter) }))
    }

    /// Whether a quoted cell is the end of one row, any whole rows, and the start of another.
    fn holds_rows(&self, cell: &[u8]) -> bool {
        let breaks = memchr::memchr_iter(b'\n', cell.trim_ascii_end()).count();
        let delimiters = memchr::memchr_iter(self.delimiter, cell).count();
        breaks > 0 && delimiters >= breaks * (self.record.len() - 1)
    }
}

/// Errors that the system did not raise are those of a gzip stream.
fn unreadable(cause: io::Error) -> Problem {
    if cause.raw_os_error().is_some() { Problem::Read(cause) } else { Problem::damaged(cause) }
}

fn head_of(bytes: &mut impl Read) -> Result<Vec<u8>, Problem> {
    let mut head = Vec::new();
    bytes.take(HEAD).read_to_end(&mut head).map_err(unreadable).map(|_| head)
}

/// The text as UTF-8, and any encoding that was guessed. A byte-order mark overrides the detector.
fn decoded(
    mut bytes: impl Read + Send,
) -> Result<(impl Read + Send, Option<&'static str>), Problem> {
    let head = head_of(&mut bytes)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Only cells that are not ASCII tell, and the detector is slow.
    let text = if head.is_ascii() { &[][..] } else { &head };
    for cell in
        text.split_inclusive(|byte| b",;\t\n".contains(byte)).filter(|it| !it.is_ascii()).take(1000)
    {
        detector.feed(cell, false);
    }
    let encoding =
        Some(detector.guess(None, Utf8Detection::Allow)).filter(|it| it.name() != "UTF-8");
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    let is_stated = matches!(head[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    Ok((
        decoder.build(Cursor::new(head).chain(bytes)),
        encoding.filter(|_| !is_stated).map(|it| it.name()),
    ))
}

/// `#` as most programs write comments, `%` as MATLAB and Weka do, and `!` as GEO does. A mark that
/// is a whole cell, or part of a value, starts a row instead.
fn is_comment(line: &[u8]) -> bool {
    let cell = line.split(|byte| b",;\t".contains(byte)).next().unwrap_or_default();
    match cell {
        [b'#' | b'%' | b'!'] => line.len() == 1,
        [b'#' | b'%' | b'!', next, ..] => !next.is_ascii_digit() && !is_missing(cell),
        _ => line.is_empty(),
    }
}

/// Columns that are lined up have runs of spaces between them.
fn unpadded(cells: &ByteRecord, delimiter: u8) -> ByteRecord {
    match delimiter {
        b' ' => cells.iter().filter(|cell| !cell.trim_ascii().is_empty()).collect(),
        _ => cells.clone(),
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
