//! Tables in memory, such as those of pandas and polars.

use crate::number::{self, Cell, Mark};
use crate::roles::{Columns, Roles, subjects};
use crate::sheet::FIRST_ROWS;
use crate::table::{all_or_none, transposed};
use crate::{Table, TableOptions};
use chromarank_file::{Problem, refuse};

/// A data frame, with a sample in each row. Only the columns that are needed are asked for.
pub trait Frame {
    /// The name of each column.
    fn names(&self) -> &[String];

    /// The values of a column as text, with empty text for a missing one.
    fn texts(&self, column: usize) -> Vec<String>;

    /// The values of those columns row by row, with NaN for a missing one. `None` if some of them
    /// are not stored as numbers; their texts are then read instead.
    fn numbers(&self, columns: &[usize]) -> Option<Vec<f64>>;
}

struct Head<'a>(&'a dyn Frame);

impl Columns for Head<'_> {
    fn names(&self) -> &[String] {
        self.0.names()
    }

    fn has_header(&self) -> bool {
        true
    }

    fn first_cells(&self, column: usize) -> Vec<String> {
        self.0.texts(column).into_iter().take(FIRST_ROWS).collect()
    }
}

impl Table {
    /// Reads a data frame, whose columns mean what they would in a file.
    ///
    /// Missing values stay NaN, and `rows` is empty unless a column names the samples.
    pub fn from_frame(frame: &dyn Frame, options: &TableOptions) -> Result<Self, Problem> {
        if options.label_sheet.is_some() || options.samples_in_columns || options.sheet.is_some() {
            refuse!("is a data frame; sheets and samples in columns apply to a file");
        }
        let roles = Roles::of(&Head(frame), options)?;
        let texts = |column: Option<usize>| column.map(|at| frame.texts(at)).unwrap_or_default();
        // Rows to predict need no labels, so some may lack them.
        let filled = |texts, what| match all_or_none(texts, what, |at| format!("row {}", at + 1)) {
            Err(_) if options.columns.is_some() => Ok(None),
            filled => filled,
        };
        let groups = [texts(roles.group), subjects(texts(roles.subject))].concat();
        let mut table = Self {
            columns: roles.features.iter().map(|&column| frame.names()[column].clone()).collect(),
            rows: texts(roles.name),
            labels: filled(texts(roles.label), "label")?,
            groups: filled(groups, "group")?,
            values: frame
                .numbers(&roles.features)
                .map_or_else(|| parsed(frame, &roles.features), Ok)?,
        };
        if let Some(wanted) = &options.columns {
            table.select(wanted, true)?;
        }
        if table.columns.is_empty() {
            refuse!("has no numeric column");
        }
        Ok(table)
    }
}

fn parsed(frame: &dyn Frame, columns: &[usize]) -> Result<Vec<f64>, Problem> {
    let mut by_column = Vec::new();
    for &column in columns {
        let parse = |(text, row): (String, usize)| match number::read(text.as_bytes()) {
            Cell::Number(value, Mark::None | Mark::Point { .. }) => Ok(value),
            Cell::Missing => Ok(f64::NAN),
            _ => {
                let name = &frame.names()[column];
                Err(Problem::NotANumber(format!("row {row}, column `{name}` holds `{text}`")))
            }
        };
        let texts = || frame.texts(column).into_iter().zip(1..).map(parse).collect();
        by_column.extend(frame.numbers(&[column]).map_or_else(texts, Ok)?);
    }
    Ok(transposed(&by_column, by_column.len() / columns.len().max(1)))
}
