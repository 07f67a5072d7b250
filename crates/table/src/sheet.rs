use crate::TableOptions;
use crate::formats::Rows;
use crate::header::{count_titles, is_header, usual_width};
use crate::limits::check_table;
use crate::number::is_number;
use crate::roles::Columns;
use crate::row::Row;
use crate::table::numbered;
use chromarank_file::{Problem, Result, refuse};
use std::collections::VecDeque;

/// The first rows, which tell the header and the kinds of column, end at either limit.
pub(crate) const FIRST_ROWS: usize = 100;
const FIRST_BYTES: usize = 1 << 20;

/// Rows of cells under a header. Titles, comments and blank rows are passed over.
pub(crate) struct Sheet {
    /// One for each column; `1`, `2` and so on without a header.
    pub names: Vec<String>,
    pub(crate) has_header: bool,
    /// Whether the header was one cell short, as R writes it above row names.
    pub(crate) short_header: bool,
    pub(crate) delimiter: Option<u8>,
    /// Whether most rows start like a comment, so that none is one.
    has_marked_rows: bool,
    first: VecDeque<Row>,
    rest: Rows,
}

impl Sheet {
    pub(crate) fn new(mut rest: Rows, options: &TableOptions) -> Result<Self, Problem> {
        let (mut first, mut bytes) = (VecDeque::new(), 0);
        while first.len() < FIRST_ROWS
            && (bytes < FIRST_BYTES || first.len() < 8)
            && let Some(row) = rest.next()?
        {
            bytes += row.cells.as_slice().len();
            first.push_back(row);
        }
        let width = usual_width(&first);
        check_table(1, width)?;
        first.drain(..count_titles(&first, width, options));
        first.retain(|row| !row.is_comment(width));
        let Some(top) = first.front() else { refuse!("is empty; a table needs a row a sample") };

        let mut has_header = is_header(&top.texts()?, &first, options);
        // NumPy writes its header as a comment.
        if let Some(comment) = rest.last_comment().filter(|row| row.extent() == width)
            && !first[0].texts()?.iter().any(|name| options.sets_aside(name))
        {
            let top_is_a_sample = first.iter().skip(1).take(1).all(|next| next.is_like(&first[0]));
            first.push_front(comment);
            if (!has_header || top_is_a_sample) && is_header(&first[0].texts()?, &first, options) {
                has_header = true;
            } else {
                first.pop_front();
            }
        }
        let (delimiter, mut names) = (rest.delimiter(), numbered(width));
        let mut short_header = false;
        if let Some(top) = first.pop_front_if(|_| has_header) {
            names = top.texts()?;
            // A worksheet does not store the empty cells at the end of a row.
            short_header =
                delimiter.is_some() && names.len() + 1 == width && top.extent() == names.len();
        }
        if short_header {
            names.insert(0, String::new());
        }
        let used = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        // Notes beside the table widen it, if they stand in columns of their own.
        let widest = first.iter().map(Row::extent).max().unwrap_or(0).max(width);
        let room = if delimiter.is_some() { names.len() } else { widest };
        names.resize(used.max(widest.min(room)), String::new());
        let has_marked_rows = 2 * first.iter().filter(|row| row.is_marked()).count() > first.len();
        Ok(Self { names, has_header, short_header, delimiter, has_marked_rows, first, rest })
    }

    /// The next row below the header, which it must fit.
    pub(crate) fn next_row(&mut self) -> Result<Option<Row>, Problem> {
        let width = self.names.len();
        let row = loop {
            match self.first.pop_front().map_or_else(|| self.rest.next(), |row| Ok(Some(row)))? {
                Some(row) if row.is_comment(width) => {}
                Some(row) => break row,
                None => return Ok(None),
            }
        };
        let is_text_file = self.delimiter.is_some();
        let has_more = (width..row.extent()).any(|at| is_text_file || is_number(row.cell(at)));
        if has_more || is_text_file && row.len() < width {
            refuse!(
                "row {} has {} cells where the table has {width} columns; complete or remove it, \
                 and put quotes around text that holds the separator",
                row.number,
                row.len()
            );
        } else if is_text_file && row.is_marked() && !self.has_marked_rows {
            refuse!(
                "row {} starts with `#`, but has the cells of a sample; remove the row or the `#`",
                row.number
            );
        }
        Ok(Some(row))
    }

    pub(crate) fn first_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.first.iter()
    }
}

impl Columns for Sheet {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn has_header(&self) -> bool {
        self.has_header
    }

    fn encoding(&self) -> Option<&'static str> {
        self.rest.encoding()
    }

    fn first_cells(&self, column: usize) -> Vec<String> {
        self.first.iter().map(|row| String::from_utf8_lossy(row.cell(column)).into()).collect()
    }
}
