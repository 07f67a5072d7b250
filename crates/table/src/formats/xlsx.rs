use crate::limits::check_table;
use crate::row::Row;
use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use chromarank_file::{Problem, Result, refuse};
use std::fs::File;
use std::io::{BufReader, Seek};

/// Excel's own limit.
const MAX_COLUMNS: usize = 16_384;

/// The rows of the `named` worksheet, or of the only one with any.
pub(super) fn read(mut file: File, named: Option<&str>) -> Result<Vec<Row>, Problem> {
    file.rewind().map_err(Problem::Read)?;
    let mut book = match Xlsx::new(BufReader::new(file)) {
        Ok(book) => book,
        Err(cause) => refuse!("is not a whole xlsx workbook ({cause}); save it as xlsx or CSV"),
    };
    let sheets = book.sheets_metadata().to_vec();
    let mut found = Vec::new();
    for sheet in sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        if named.map_or(sheet.visible == SheetVisible::Visible, |name| name == sheet.name) {
            found.push(rows(&mut book, &sheet.name)?);
        }
    }
    // Beside a real table, a sheet with a single column is a page of notes.
    let widest = found.iter().flatten().map(Row::extent).max().unwrap_or(0);
    found.retain(|rows| rows.iter().any(|row| row.extent() >= widest.clamp(1, 2)));
    if found.len() == 1 {
        return Ok(found.remove(0));
    }
    Err(Problem::SeveralSheets(sheets.into_iter().map(|sheet| sheet.name).collect()))
}

/// Reads cell by cell: a stray cell in the far corner must not cost the whole grid.
fn rows(book: &mut Xlsx<BufReader<File>>, name: &str) -> Result<Vec<Row>, Problem> {
    let mut cells = book.worksheet_cells_reader(name).map_err(Problem::damaged)?;
    let mut rows: Vec<Row> = Vec::new();
    while let Some(cell) = cells.next_cell().map_err(Problem::damaged)? {
        let (text, (row, column)) = (text(cell.get_value()), cell.get_position());
        let (number, column) = (u64::from(row) + 1, column as usize);
        if text.is_empty() {
            continue;
        }
        check_table(rows.len(), column)?;
        if rows.last().is_none_or(|last| last.number < number) {
            rows.push(Row { number, cells: Default::default() });
        }
        let in_order =
            |row: &&mut Row| row.number == number && (row.len()..MAX_COLUMNS).contains(&column);
        let row = rows.last_mut().filter(in_order);
        let row = row.ok_or_else(|| Problem::damaged("its cells are out of order"))?;
        (row.len()..column).for_each(|_| row.cells.push_field(b""));
        row.cells.push_field(text.as_bytes());
    }
    drop(cells);
    let mut filled = 0usize;
    for merged in book.merge_cells_by_sheet_name(name).map_err(Problem::damaged)? {
        filled = filled.saturating_add(fill(&mut rows, merged));
        check_table(filled, 1)?;
    }
    Ok(rows)
}

/// Gives every cell of a merged range the value that only its first stores, and returns the number
/// of cells rewritten. A title that is merged across the table stays a title.
fn fill(rows: &mut [Row], Dimensions { start, end }: Dimensions) -> usize {
    let [top, bottom] = [start.0, end.0].map(|row| u64::from(row) + 1);
    let columns = start.1 as usize..(end.1 as usize + 1).min(MAX_COLUMNS);
    let (first, mut cells) = (rows.partition_point(|row| row.number < top), 0);
    // Nothing above a title or a band of headings reaches as far as it does.
    let is_title =
        columns.len() > 1 && rows[..first].iter().rev().take(9).all(|row| row.len() < columns.end);
    let Some(corner) = rows.get(first).filter(|row| row.number == top && !is_title) else {
        return 0;
    };
    let value = corner.cell(columns.start).to_vec();
    for row in rows[first..].iter_mut().take_while(|row| row.number <= bottom) {
        let cell = |at| if columns.contains(&at) { &value[..] } else { row.cell(at) };
        row.cells = (0..row.len().max(columns.end)).map(cell).collect();
        cells += row.len();
    }
    cells
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        // As text, so that a value which Excel turned into a date is never taken for a number.
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}
