//! What each column is for: the one rule for files and data frames.

use crate::TableOptions;
use crate::names::{is_identifier, is_remark};
use crate::number::{is_missing, is_number, is_text};
use chromarank_file::{Problem, refuse};
use std::collections::HashSet;

/// Named columns, and a look at their first values.
pub(crate) trait Columns {
    /// `1`, `2` and so on without a header.
    fn names(&self) -> &[String];

    fn has_header(&self) -> bool;

    fn first_cells(&self, column: usize) -> Vec<String>;

    /// The column called `named`, which must exist, or else any called `usual`.
    fn find(&self, named: Option<&str>, usual: &str) -> Result<Option<usize>, Problem> {
        let name = named.unwrap_or(usual);
        let matching = |same: fn(&str, &str) -> bool| -> Vec<_> {
            (0..self.names().len()).filter(|&column| same(&self.names()[column], name)).collect()
        };
        let exact = matching(|a, b| a == b);
        let found = if exact.is_empty() { matching(str::eq_ignore_ascii_case) } else { exact };
        match found[..] {
            [column] => Ok(Some(column)),
            [_, _, ..] => refuse!("has several columns called `{name}`; rename all but one"),
            [] if named.is_none() => Ok(None),
            [] => refuse!(
                "has no column `{name}`; its columns start with `{}`",
                self.names()[..self.names().len().min(6)].join("`, `")
            ),
        }
    }

    /// Spreadsheets often leave a margin of empty columns.
    fn first_used(&self) -> usize {
        let has_values = |column| self.first_cells(column).iter().any(|cell| !cell.is_empty());
        let names = self.names();
        (0..names.len()).find(|&at| !names[at].is_empty() || has_values(at)).unwrap_or(0)
    }

    fn holds_numbers(&self, column: usize) -> bool {
        self.first_cells(column).iter().any(is_number)
    }

    /// Text that never repeats.
    fn holds_names(&self, column: usize) -> bool {
        let mut seen = HashSet::new();
        self.first_cells(column).into_iter().all(|cell| is_text(&cell) && seen.insert(cell))
    }

    /// 1, 2, 3 and so on. In a table that is sorted by class, that would give the class away.
    fn counts_rows(&self, column: usize) -> bool {
        const CONVINCING: usize = 8;
        let cells = self.first_cells(column);
        cells.len() >= CONVINCING && cells.iter().zip(1..).all(|(cell, n)| *cell == n.to_string())
    }
}

/// Columns by their place, for a table with a sample in each row.
#[derive(Default)]
pub(crate) struct Roles {
    pub features: Vec<usize>,
    /// Those without a name, which must stay empty.
    pub blank: Vec<usize>,
    pub name: Option<usize>,
    pub label: Option<usize>,
    pub group: Option<usize>,
    /// Stands in for a missing column of groups.
    pub subject: Option<usize>,
}

impl Roles {
    pub(crate) fn of(table: &impl Columns, options: &TableOptions) -> Result<Self, Problem> {
        let (names, start) = (table.names(), table.first_used());
        let label = table.find(options.label_column.as_deref(), "label")?;
        let group = table.find(options.group_column.as_deref(), "group")?;
        let wanted = options.wanted().filter(|_| table.has_header());
        let has_paths = table.find(None, "path")?.is_some();
        let subject = options.subject(names).filter(|_| group.is_none());
        let mut roles = Self { label, group, subject, ..Self::default() };
        let mut identifiers = Vec::new();
        for (column, name) in names.iter().enumerate() {
            let is_wanted = wanted.as_ref().map(|wanted| wanted.contains(name.as_str()));
            let has_numbers = || table.holds_numbers(column);
            if options.sets_aside(name) {
                continue;
            } else if is_wanted == Some(true) {
                roles.features.push(column);
            } else if is_identifier(name)
                || (column == start && (name.is_empty() || table.holds_names(column)))
                || (column == start && table.has_header() && table.counts_rows(column))
            {
                identifiers.push(column);
            } else if name.is_empty() {
                roles.blank.push(column);
            } else if is_wanted.is_none() && !is_remark(name, has_paths, has_numbers) {
                roles.features.push(column);
            }
        }
        for name in &options.ignore_columns {
            table.find(Some(name), "")?;
        }
        // Names say more than the row numbers that R and pandas put before them.
        let named = identifiers.iter().find(|&&column| table.holds_names(column));
        let titled = identifiers.iter().find(|&&column| !names[column].is_empty());
        roles.name = match &options.id_column {
            Some(name) => table.find(Some(name), "")?,
            None => named.or(titled).or(identifiers.first()).copied(),
        };
        Ok(roles)
    }
}

/// Whom each row was measured on. Rows that do not say are unrelated.
pub(crate) fn subjects(cells: Vec<String>) -> Vec<String> {
    let named = |(cell, row)| if is_missing(&cell) { format!("row {row}") } else { cell };
    cells.into_iter().zip(1..).map(named).collect()
}
