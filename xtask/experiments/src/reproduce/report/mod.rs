//! The results as text, CSV, Markdown and one HTML page.

mod sections;
mod table;

use super::cell::Cells;
use super::data_sets::DataSets;
use super::figures::{self, Figure};
use crate::pages;
use anyhow::{Context, Result};
use askama::Template;
use chromarank::io::{CsvRows, Output};
use std::path::Path;
use table::Table;

const CSV_HEADER: &str = "paper,dataset,method,invariance,published_low,published_high,measured,status,\
                          table,measured_low,measured_high,setting,caveat";

#[derive(Template)]
#[template(path = "results.html")]
pub(super) struct Report {
    pub(super) cells: Cells,
    summary: String,
    tables: Vec<Table>,
    lists: Vec<(&'static str, Vec<String>)>,
    plots: Vec<Figure>,
    figures: Vec<(&'static str, Figure)>,
}

impl Report {
    pub(super) fn new(cells: Cells, costs: Vec<Vec<String>>, data_sets: &DataSets) -> Result<Self> {
        let columns = sections::columns(&cells);
        Ok(Self {
            summary: sections::summary(&cells),
            tables: sections::tables(&cells, costs),
            lists: sections::lists(&cells, data_sets),
            plots: columns
                .iter()
                .filter_map(|column| figures::intervals(&column[0].dataset, column))
                .collect(),
            figures: figures::all()?,
            cells,
        })
    }

    pub(super) fn text(&self) -> String {
        let tables = self.tables.iter().filter(|table| table.has_measurements());
        tables.map(Table::text).collect::<String>() + &self.bullets("") + &self.summary + "\n"
    }

    fn markdown(&self) -> String {
        let tables: String = self.tables.iter().map(Table::markdown).collect();
        format!("{}\n\n{tables}{}", self.summary, self.bullets("### "))
    }

    fn bullets(&self, heading: &str) -> String {
        let list = |(title, items): &(_, Vec<String>)| {
            format!("{heading}{title}\n\n- {}\n\n", items.join("\n- "))
        };
        self.lists.iter().map(list).collect()
    }

    fn csv(&self) -> CsvRows {
        let mut csv = CsvRows::default();
        CSV_HEADER.split(',').fold(&mut csv, CsvRows::text).end_row();
        let number =
            |value: Option<f64>| value.map(|value| ((value * 1e4).round() / 1e4).to_string());
        for cell in &self.cells.0 {
            let (published, interval, measured) =
                (cell.published(), cell.measured_interval(), cell.measured.as_ref());
            let fields = [
                Some(cell.paper.to_string()),
                Some(cell.dataset.clone()),
                Some(cell.method.clone()),
                cell.invariance.map(|invariance| invariance.to_string()),
                number(published.map(|interval| interval.low)),
                number(published.map(|interval| interval.high)),
                number(cell.number()),
                Some(cell.status().to_string()),
                Some(cell.table.to_string()),
                number(interval.map(|interval| interval.low)),
                number(interval.map(|interval| interval.high)),
                measured.and_then(|measured| measured.setting.clone()),
                measured.and_then(|measured| measured.caveat.clone()),
            ];
            fields.map(Option::unwrap_or_default).iter().fold(&mut csv, CsvRows::text).end_row();
        }
        csv
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        write(&folder.join("results.csv"), self.csv())?;
        let page = format!("# The two papers, measured\n\n{}", self.markdown());
        write(&folder.join("results.md"), page)?;
        write(&folder.join("results.html"), self.render()?)
    }

    /// Rewrites what lies between the markers of `reproduction.md`, and the figures.
    pub(super) fn update_docs(&self, docs: &Path) -> Result<()> {
        pages::fill(&docs.join("reproduction.md"), "results", &format!("\n{}", self.markdown()))?;
        make_folder(&docs.join("figures"))?;
        self.figures.iter().try_for_each(|(name, figure)| {
            write(&docs.join("figures").join(name), figure.render()? + "\n")
        })
    }
}

pub(super) fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path)
        .with_context(|| format!("cannot make the folder {}", path.display()))
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    Ok(Output::create(path, None::<&Path>)?.finish_with(content)?)
}
