use crate::TableOptions;
use crate::formats::Rows;
use crate::limits::check_table;
use crate::names::is_identifier;
use crate::number::{is_number, is_text};
use crate::roles::Columns;
use crate::row::Row;
use crate::table::numbered;
use chromarank_file::{Problem, Result, refuse};
use std::collections::VecDeque;

/// The first rows, which tell the header and the kinds of column, end at either limit.
pub(crate) const FIRST_ROWS: usize = 100;
const FIRST_BYTES: usize = 1 << 20;

/// Rows of cells under a header. Titles and blank rows are passed over.
pub(crate) struct Sheet {
    /// One for each column; `1`, `2` and so on without a header.
    pub names: Vec<String>,
    pub(crate) has_header: bool,
    /// Whether the header was one cell short, as R writes it above row names.
    pub(crate) short_header: bool,
    pub(crate) delimiter: Option<u8>,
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
        let Some(top) = first.front() else { refuse!("is empty; a table needs a row a sample") };

        let mut names = top.texts()?;
        let has_header = is_header(&names, &first, options);
        let short_header = has_header && names.len() + 1 == width && top.extent() == names.len();
        if has_header {
            first.pop_front();
        } else {
            names = numbered(width);
        }
        if short_header {
            names.insert(0, String::new());
        }
        let used = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        names.truncate(used.max(width));
        Ok(Self { names, has_header, short_header, delimiter: rest.delimiter(), first, rest })
    }

    /// The next row below the header, which it must fit.
    pub(crate) fn next_row(&mut self) -> Result<Option<Row>, Problem> {
        let row = self.first.pop_front().map_or_else(|| self.rest.next(), |row| Ok(Some(row)))?;
        let width = self.names.len();
        // A worksheet does not store the empty cells at the end of a row.
        let is_short = |row: &&Row| row.len() < width && self.delimiter.is_some();
        if let Some(row) = row.as_ref().filter(|row| is_short(row) || row.extent() > width) {
            refuse!(
                "row {} has {} cells where the table has {width} columns; complete or remove it, \
                 and put quotes around text that holds the separator",
                row.number,
                row.len()
            );
        }
        Ok(row)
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

    fn first_cells(&self, column: usize) -> Vec<String> {
        self.first.iter().map(|row| String::from_utf8_lossy(row.cell(column)).into()).collect()
    }
}

/// The greatest width that two rows share, so that neither a title nor one bad row decides.
fn usual_width(rows: &VecDeque<Row>) -> usize {
    let mut extents: Vec<_> = rows.iter().map(Row::extent).collect();
    extents.sort_unstable();
    let widest = extents.last().copied().unwrap_or(0);
    let shared = extents.windows(2).rfind(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    shared.filter(|shared| shared * 2 > widest).unwrap_or(widest)
}

fn count_titles(rows: &VecDeque<Row>, width: usize, options: &TableOptions) -> usize {
    let names_label = |row: &Row| {
        (0..row.len()).any(|at| str::from_utf8(row.cell(at)).is_ok_and(|s| options.is_label(s)))
    };
    let narrow = rows.iter().take_while(|row| row.extent() < width).count();
    // A title with commas may be nearly as wide as a narrow table; then the header is the proof.
    match rows.iter().take(narrow + 1).position(|row| row.extent() + 1 >= width && names_label(row))
    {
        Some(header) if header < narrow || is_text(rows[header].cell(width - 1)) => header,
        _ => rows.iter().take_while(|row| row.extent() * 2 <= width).count(),
    }
}

/// Numbers may be names too: wavelengths, or the 0, 1, 2 of pandas. But a row of numbers that is
/// taken for a header loses a sample, so it needs some sign.
fn is_header(cells: &[String], rows: &VecDeque<Row>, options: &TableOptions) -> bool {
    let is_role =
        |name: &String| is_text(name) && (options.sets_aside(name) || is_identifier(name));
    let heads_numbers = |(column, name): (usize, &String)| {
        is_text(name) && rows.iter().skip(1).any(|row| is_number(row.cell(column)))
    };
    let counts_up = cells.len() > 2 && cells.iter().zip(0..).all(|(cell, n)| cell.parse() == Ok(n));
    let heads_row_names =
        cells[0].is_empty() && rows.iter().skip(1).all(|row| !row.cell(0).is_empty());
    let texts = cells.iter().filter(|cell| is_text(cell)).count();
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    options.samples_in_columns
        || cells.iter().any(is_role)
        || (texts > numbers && cells.iter().enumerate().any(heads_numbers))
        || (numbers == 0 && texts > 1)
        || counts_up
        || heads_row_names
        || options.columns.as_ref().is_some_and(|wanted| {
            wanted.len() > 1
                && wanted.len() <= cells.len()
                && *wanted != numbered(wanted.len())
                && {
                    let cells: std::collections::HashSet<_> = cells.iter().collect();
                    wanted.iter().all(|name| cells.contains(name))
                }
        })
}
