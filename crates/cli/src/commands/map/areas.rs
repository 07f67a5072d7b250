//! The table of areas, and the legend that sums it up.

use anyhow::Result;
use askama::Template;
use chromarank::io::{self, CsvRows, Output};
use chromarank::{Area, Areas, Class, Scene};
use std::collections::BTreeMap;

pub(super) struct AreaReport {
    /// What is yet to be written: the header, until there is a row to put under it.
    lines: CsvRows,
    table: Option<Output>,
    legend: Option<Output>,
    /// The pixels in all images, by value.
    totals: BTreeMap<u16, (Class, u64)>,
    unknown: u64,
}

struct Swatch<'a> {
    class: &'a str,
    colour: String,
    share: f64,
}

#[derive(Template)]
#[template(path = "legend.svg")]
struct Legend<'a> {
    areas: Vec<Swatch<'a>>,
    width: usize,
}

impl AreaReport {
    pub(super) fn new(table: Option<Output>, legend: Option<Output>) -> Self {
        let mut lines = CsvRows::default();
        Areas::COLUMNS.into_iter().fold(&mut lines, CsvRows::text).end_row();
        Self { lines, table, legend, totals: BTreeMap::new(), unknown: 0 }
    }

    /// Gives the lines that it added to the table.
    pub(super) fn add(&mut self, scene: &Scene, areas: &Areas) -> Result<CsvRows> {
        let (mut lines, all) = (std::mem::take(&mut self.lines), areas.iter().map(|it| it.pixels));
        let all = all.sum::<u64>().max(1) as f64;
        for Area { class, pixels, physical } in areas.iter() {
            lines.integers([class.value.into()]).text(&class.name).text(hex(class.colour));
            lines.integers([*pixels]).floats([*pixels as f64 / all]);
            self::physical(&mut lines, *physical, areas).text(scene.picture.name()).end_row();
            self.totals.entry(class.value).or_insert_with(|| (class.clone(), 0)).1 += pixels;
        }
        self.unknown += areas.unknown.as_ref().map_or(0, |area| area.pixels);
        self.table.iter_mut().try_for_each(|table| table.append(&lines))?;
        Ok(lines)
    }

    fn pixels(&self) -> u64 {
        self.totals.values().map(|(_, pixels)| pixels).sum()
    }

    pub(super) fn is_mostly_unknown(&self) -> bool {
        2 * self.unknown > self.pixels()
    }

    pub(super) fn finish(self) -> io::Result<()> {
        let all = self.pixels() as f64;
        let present = self.totals.values().filter(|(_, pixels)| *pixels > 0);
        let areas = Vec::from_iter(present.map(|(class, pixels)| Swatch {
            class: &class.name,
            colour: hex(class.colour),
            share: *pixels as f64 / all,
        }));
        let longest = areas.iter().map(|area| area.class.chars().count()).max().unwrap_or(0);
        if let Some(mut output) = self.legend {
            let written = Legend { areas, width: 120 + 9 * longest }.write_into(&mut output);
            written.map_err(|cause| output.failure(cause))?;
            output.finish()?;
        }
        self.table.map_or(Ok(()), Output::finish)
    }
}

/// The cells of an area and its unit, which are empty if the image does not give them.
pub(super) fn physical<'a>(
    lines: &'a mut CsvRows,
    area: Option<f64>,
    areas: &Areas,
) -> &'a mut CsvRows {
    match area.zip(areas.unit) {
        Some((area, unit)) => lines.floats([area]).text(unit),
        None => lines.text("").text(""),
    }
}

fn hex([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
