//! Gathers the cells of a sheet into a table, a batch of rows at a time.

use crate::draft::Draft;
use crate::groups::Identifier;
use crate::limits::check_table;
use crate::names;
use crate::number::{self, Cell, Marks};
use crate::numbering::is_numbering;
use crate::roles::Roles;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::{Table, TableOptions};
use chromarank_file::{Problem, refuse};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};

const BATCH_CELLS: usize = 1 << 16;
const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// Whole columns of text, by their place.
pub(crate) type Texts = BTreeMap<usize, Vec<String>>;

/// A sheet with a sample in each row.
pub(crate) fn read(mut sheet: Sheet, options: &TableOptions) -> Result<Draft, Problem> {
    let roles = Roles::of(&sheet, options)?;
    let (_, lines, draft) = columns(&mut sheet, &roles, &[], options)?;
    let Table { rows, labels, .. } = &draft.table;
    // R's row names never repeat. If these do, the header has lost some other cell.
    let mut seen = HashSet::new();
    if sheet.short_header && roles.name == Some(0) && !rows.iter().all(|name| seen.insert(name)) {
        refuse!("the header has one cell fewer than the rows; name every column");
    }
    if let Some((total, line)) =
        summary(rows).or(labels.as_deref().and_then(summary)).zip(lines.last())
    {
        refuse!("row {line} is called `{total}`, so it seems to sum up the others; remove it");
    }
    Ok(draft)
}

/// The same for a sheet that only tells about samples, with `more` of its columns as text and the
/// line of each row. Numbers that number things still count as identifiers.
pub(crate) fn without_numbers(
    sheet: &mut Sheet,
    mut roles: Roles,
    more: &[usize],
    options: &TableOptions,
) -> Result<(Texts, Vec<u64>, Draft), Problem> {
    let others = std::mem::take(&mut roles.features);
    roles.blank.clear();
    let (texts, lines, mut draft) = columns(sheet, &roles, &[more, &others].concat(), options)?;
    for column in others.into_iter().filter(|column| !more.contains(column)) {
        let (name, values) = (sheet.names[column].clone(), texts[&column].clone());
        let numbers: Option<Vec<f64>> = values.iter().map(|value| value.parse().ok()).collect();
        let labels = draft.table.labels.as_deref();
        match names::identifier(&name)
            .filter(|it| numbers.is_some_and(|all| is_numbering(&all, it.1, labels)))
        {
            Some((kind, _)) => draft.identifiers.push(Identifier { name, kind, values }),
            None => draft.table.provenance.set_aside_column(&name, "not used"),
        }
    }
    Ok((texts, lines, draft))
}

fn columns(
    sheet: &mut Sheet,
    roles: &Roles,
    more: &[usize],
    options: &TableOptions,
) -> Result<(Texts, Vec<u64>, Draft), Problem> {
    let mut texts: Texts = roles.texts().iter().chain(more).map(|&at| (at, Vec::new())).collect();
    let mut lines = Vec::new();
    let values = gather(sheet, roles, options, |row| {
        for (&column, texts) in &mut texts {
            texts.push(row.text(column)?);
        }
        lines.push(row.number);
        check_table(lines.len(), texts.len()).map(|()| true)
    })?;
    let place = |index: usize| format!("row {}", lines[index]);
    let mut draft = roles.draft(sheet, |column| texts[&column].clone(), place)?;
    draft.table.values = values;
    Ok((texts, lines, draft))
}

/// The name or label of a last row that a spreadsheet has worked out from the others.
fn summary(texts: &[String]) -> Option<&String> {
    let (last, others) = texts.split_last()?;
    let word = last.trim_end_matches(':').to_ascii_lowercase();
    (SUMMARIES.contains(&word.as_str()) && !others.contains(last)).then_some(last)
}

/// The numbers of each row for which `visit` says `true`. One batch is parsed while the next is read.
pub(crate) fn gather(
    sheet: &mut Sheet,
    roles: &Roles,
    options: &TableOptions,
    mut visit: impl FnMut(&Row) -> Result<bool, Problem> + Send,
) -> Result<Vec<f64>, Problem> {
    let (names, delimiter) = (sheet.names.clone(), sheet.delimiter);
    let parser = Parser { names: &names, roles, allow_missing: options.allow_missing };
    let mut next_batch = || {
        let mut batch = Vec::new();
        while batch.len() * names.len() < BATCH_CELLS
            && let Some(row) = sheet.next_row()?
        {
            if visit(&row)? {
                batch.push(row);
            }
        }
        Ok(batch)
    };
    let (mut values, mut marks, mut rows) = (Vec::new(), Marks::default(), 0);
    let mut batch = next_batch()?;
    while !batch.is_empty() {
        rows += batch.len();
        check_table(rows, roles.features.len())?;
        let (next, parsed) =
            rayon::join(&mut next_batch, || parser.append(&batch, &mut values, &mut marks));
        batch = parsed.and(next)?;
    }
    marks.settle(delimiter, &mut values)?;
    values.shrink_to_fit();
    Ok(values)
}

struct Parser<'a> {
    names: &'a [String],
    roles: &'a Roles,
    allow_missing: bool,
}

impl Parser<'_> {
    fn append(
        &self,
        rows: &[Row],
        values: &mut Vec<f64>,
        marks: &mut Marks,
    ) -> Result<(), Problem> {
        let (start, width) = (values.len(), self.roles.features.len());
        values.resize(start + rows.len() * width, 0.0);
        let places = values[start..].par_chunks_mut(width.max(1)).enumerate();
        let knows_points = marks.knows_points();
        let parsed: Vec<_> = places
            .zip(rows)
            .map(|((at, to), row)| self.parse(row, to, start + at * width, knows_points))
            .collect();
        parsed.into_iter().try_for_each(|found| found.map(|found| marks.merge(found)))
    }

    /// `start` is the index of its first value in the table.
    fn parse(
        &self,
        row: &Row,
        values: &mut [f64],
        start: usize,
        knows_points: bool,
    ) -> Result<Marks, Problem> {
        if let Some(column) = self.roles.blank.iter().find(|&&column| !row.cell(column).is_empty())
        {
            refuse!("column {} has values but no name; name it in the header", column + 1);
        }
        let mut marks = Marks::default();
        for ((value, &column), index) in values.iter_mut().zip(&self.roles.features).zip(start..) {
            let cell = row.cell(column);
            *value = match number::plain(cell) {
                Some(value) if knows_points || !cell.contains(&b'.') || marks.knows_points() => {
                    value
                }
                _ => self.parse_with_care(row, column, index, &mut marks)?,
            };
        }
        Ok(marks)
    }

    #[cold]
    fn parse_with_care(
        &self,
        row: &Row,
        column: usize,
        index: usize,
        marks: &mut Marks,
    ) -> Result<f64, Problem> {
        let place = || {
            let cell: String = String::from_utf8_lossy(row.cell(column)).chars().take(40).collect();
            let content =
                if cell.is_empty() { "is empty".into() } else { format!("holds `{cell}`") };
            format!("row {}, column `{}` {content}", row.number, self.names[column])
        };
        match number::read(row.cell(column)) {
            Cell::Number(value, mark) => {
                marks.note(mark, index, place);
                Ok(value)
            }
            Cell::Missing if self.allow_missing => Ok(f64::NAN),
            Cell::Missing => Err(Problem::MissingValue(place())),
            Cell::Text => Err(Problem::NotANumber(place())),
        }
    }
}
