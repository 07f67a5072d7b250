//! The list of faults that an inspection model found.

use anyhow::Result;
use chromarank::io::{self, CsvRows, Output};
use chromarank::{Areas, Fault, Scene};

pub(super) struct FaultList {
    /// What is yet to be written: the header, until the first image is done.
    lines: CsvRows,
    table: Option<Output>,
}

impl FaultList {
    pub(super) fn new(table: Option<Output>) -> Self {
        let mut lines = CsvRows::default();
        Fault::COLUMNS.into_iter().fold(&mut lines, CsvRows::text).end_row();
        Self { lines, table }
    }

    pub(super) fn add(&mut self, scene: &Scene, areas: &Areas) -> Result<()> {
        let mut lines = std::mem::take(&mut self.lines);
        for Fault { bounds, pixels, physical, score } in &areas.faults {
            lines.text(scene.picture.name());
            lines.integers([bounds.x, bounds.y, bounds.width, bounds.height].map(|it| it as u64));
            lines.integers([*pixels]).floats([f64::from(*score)]);
            super::areas::physical(&mut lines, *physical, areas).end_row();
        }
        self.table.iter_mut().try_for_each(|table| table.append(&lines))?;
        crate::terminal::print(lines)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.table.map_or(Ok(()), Output::finish)
    }
}
