//! A table for any medium.

use crate::pages;
use crate::reproduce::cell::{Cell, Paper, Status, Value};
use chromarank::eval::Interval;
use std::iter::once;

pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) caption: String,
    /// The first is the header.
    pub(super) rows: Vec<Vec<Entry>>,
}

pub(super) struct Entry {
    pub(super) text: String,
    pub(super) status: Option<Status>,
}

impl Table {
    pub(super) fn plain(
        title: &'static str,
        caption: String,
        header: &[&str],
        rows: Vec<Vec<String>>,
    ) -> Self {
        let header = header.iter().map(|name| name.to_string()).collect();
        let entries = |row: Vec<String>| row.into_iter().map(Entry::from).collect();
        Self { title, caption, rows: once(header).chain(rows).map(entries).collect() }
    }

    /// Arranges cells by the names of their row and column, in order of appearance.
    pub(super) fn of_cells(
        title: &'static str,
        caption: &str,
        cells: &[&Cell],
        place: impl Fn(&Cell) -> [String; 2],
    ) -> Self {
        let [rows, columns] =
            [0, 1].map(|axis| distinct(cells.iter().map(|cell| place(cell)[axis].clone())));
        let header = once(String::new()).chain(columns).map(Entry::from).collect();
        let row = |name: &String| {
            let in_row = cells.iter().copied().filter(|cell| place(cell)[0] == *name);
            once(name.clone().into()).chain(in_row.map(Entry::from)).collect()
        };
        let rows = once(header).chain(rows.iter().map(row)).collect();
        Self { title, caption: caption.into(), rows }
    }

    /// Whether it holds more than published values.
    pub(super) fn has_measurements(&self) -> bool {
        let mut entries = self.rows[1..].iter().flat_map(|row| &row[1..]);
        entries.any(|entry| entry.status != Some(Status::NotAvailable))
    }

    fn texts(&self) -> Vec<Vec<String>> {
        self.rows.iter().map(|row| row.iter().map(|entry| entry.text.clone()).collect()).collect()
    }

    pub(super) fn text(&self) -> String {
        format!("{}\n{}\n\n{}\n", self.title, self.caption, chromarank_cli::aligned(&self.texts()))
    }

    pub(super) fn markdown(&self) -> String {
        format!("### {}\n\n{}\n\n{}\n", self.title, self.caption, pages::table(&self.texts()))
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text, status: None }
    }
}

impl From<&Cell> for Entry {
    fn from(cell: &Cell) -> Self {
        let decimals = if cell.paper == Paper::Conic { 2 } else { 1 };
        let measured =
            cell.measured.as_ref().map_or(String::new(), |measured| match measured.value {
                Value::Count(count) => format!("{count} "),
                Value::Accuracy(percent, _) => format!("{percent:.decimals$} "),
            });
        let (published, status) = (cell.published().map_or("none".into(), span), cell.status());
        Self { text: format!("{} {measured}({published})", symbol(status)), status: Some(status) }
    }
}

pub(super) fn symbol(status: Status) -> char {
    match status {
        Status::Reproduced => '✓',
        Status::Differs => '✗',
        Status::Indicative => '≈',
        Status::NotAvailable => '–',
    }
}

pub(super) fn span(Interval { low, high }: Interval) -> String {
    if low == high { low.to_string() } else { format!("{low:.1}–{high:.1}") }
}

pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}
