//! Tables in memory, such as those of pandas and polars.

use crate::matching::counts_from;
use crate::number::{self, Cell, Mark, is_number};
use crate::roles::{Columns, Roles};
use crate::sheet::FIRST_ROWS;
use crate::table::{numbered, transposed};
use crate::{Table, TableOptions};
use chromarank_file::{Problem, refuse};

/// A data frame, with a sample in each row. Only the columns that are needed are asked for.
pub trait Frame {
    /// The name of each column.
    fn names(&self) -> &[String];

    /// How many of the first columns are its index.
    fn index_levels(&self) -> usize {
        0
    }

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

    fn is_index(&self, column: usize) -> bool {
        column < self.0.index_levels()
    }

    fn first_cells(&self, column: usize) -> Vec<String> {
        self.0.texts(column).into_iter().take(FIRST_ROWS).collect()
    }
}

impl Table {
    /// Reads a data frame, whose columns mean what they would in a file.
    ///
    /// `labels` and `groups` that are given replace its own, and are no features if they are among
    /// its columns. Missing values stay NaN, and `rows` is empty unless a column names the samples.
    pub fn from_frame(
        frame: &dyn Frame,
        labels: Option<&[String]>,
        groups: Option<&[String]>,
        options: &TableOptions,
    ) -> Result<Self, Problem> {
        if options.label_sheet.is_some() || options.samples_in_columns || options.sheet.is_some() {
            refuse!("is a data frame; sheets and samples in columns apply to a file");
        }
        // Columns that count 0, 1, 2 are those of an array, which have no names.
        let numbers: Vec<_> =
            frame.names().iter().filter(|name| is_number(name)).cloned().collect();
        let is_array = numbers.len() > 1
            && counts_from(0, &numbers)
            && options.columns.as_ref().is_none_or(|all| all.iter().all(is_number));
        let any_columns = is_array.then(|| TableOptions { columns: None, ..options.clone() });
        let mut roles = Roles::of(&Head(frame), any_columns.as_ref().unwrap_or(options))?;
        // Rows to predict need no labels, so some may lack them.
        let has_gaps = |&mut column: &mut usize| frame.texts(column).iter().any(String::is_empty);
        roles
            .label
            .take_if(|column| labels.is_some() || options.columns.is_some() && has_gaps(column));
        let place = |index: usize| format!("row {}", index + 1);
        let mut draft = roles.draft(&Head(frame), |column| frame.texts(column), place)?;
        let table = &mut draft.table;
        if is_array && table.columns == numbers {
            (table.columns, draft.has_header) = (numbered(numbers.len()), false);
        }
        table.values =
            frame.numbers(&roles.features).map_or_else(|| parsed(frame, &roles.features), Ok)?;
        for (given, what) in [(labels, "labels"), (groups, "groups")] {
            let Some(given) = given else { continue };
            if given.len() != table.count() && !table.columns.is_empty() {
                refuse!("there are {} {what} for {} samples", given.len(), table.count());
            } else if options.columns.is_none() {
                table.take_out(given, &format!("the {what}"));
            }
        }
        table.labels = labels.map(<[_]>::to_vec).or(table.labels.take());
        table.groups = groups.map(<[_]>::to_vec).or(table.groups.take());
        draft.choose_features(options)?;
        Ok(draft.finish())
    }

    /// Takes out any feature that holds these very values.
    fn take_out(&mut self, given: &[String], reason: &str) {
        let number = |text: &String| match number::read(text.as_bytes()) {
            Cell::Number(value, _) => value,
            _ => f64::NAN,
        };
        let given: Vec<_> = given.iter().map(number).collect();
        let (copies, others): (Vec<_>, Vec<_>) =
            (0..self.columns.len()).partition(|&at| self.column(at).eq(given.iter().copied()));
        copies
            .into_iter()
            .for_each(|at| self.provenance.set_aside_column(&self.columns[at], reason));
        self.keep(&others);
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
