//! How much of a map each class covers.

use super::faults::{Fault, FaultFinder};
use super::scores::Rows;
use super::{ScoreMap, UNKNOWN};
use crate::Class;
use crate::legend::{ByClass, MapKind};

/// The part of a map that one class covers.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// The class.
    pub class: Class,
    /// The number of its pixels.
    pub pixels: u64,
    /// Their area in the map's [unit](Areas::unit), if it has one.
    pub physical: Option<f64>,
}

/// The areas in a map. No-data is not counted.
#[derive(Clone, Debug, PartialEq)]
pub struct Areas {
    /// What is unknown, if the map is one that can have such pixels.
    pub unknown: Option<Area>,
    /// One for each class of the model, in its order.
    pub classes: Vec<Area>,
    /// `m2` for a picture with a georeference, and `um2` for another that states its pixels' size.
    pub unit: Option<&'static str>,
    /// The faults that an inspection model found, the worst first.
    pub faults: Vec<Fault>,
}

impl Areas {
    /// The columns of a CSV of areas.
    pub const COLUMNS: [&str; 8] =
        ["value", "class", "colour", "pixels", "share", "area", "unit", "path"];

    /// What is unknown, and then each class.
    pub fn iter(&self) -> impl Iterator<Item = &Area> {
        self.unknown.iter().chain(&self.classes)
    }
}

/// Counts the pixels of each class.
pub(super) struct Tally<'a> {
    map: &'a ScoreMap<'a>,
    /// The area of a pixel in the middle row, and its unit.
    scale: Option<(f64, &'static str)>,
    /// The pixels, and their area in pixels of the middle row, which is exact if all are alike.
    counts: ByClass<(u64, f64)>,
    faults: Option<FaultFinder>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(map: &'a ScoreMap) -> Self {
        let scale = pixel_area(map, map.bounds().height / 2);
        let faults =
            (map.legend.kind == MapKind::Faults).then(|| FaultFinder::new(scale.map(|it| it.0)));
        Self { map, scale, faults, counts: map.legend.table((0, 0.0), |_| (0, 0.0)) }
    }

    pub(super) fn add(&mut self, rows: Rows) {
        self.faults.iter_mut().for_each(|faults| faults.add(rows));
        for (y, row) in rows.rect.rows().zip(rows.classes.chunks(rows.rect.width)) {
            let areas = pixel_area(self.map, y).zip(self.scale);
            let weight = areas.map_or(0.0, |((own, _), (middle, _))| own / middle);
            for run in row.chunk_by(|a, b| a == b) {
                let (pixels, weighted) = &mut self.counts[run[0]];
                *pixels += run.len() as u64;
                *weighted += run.len() as f64 * weight;
            }
        }
    }

    pub(super) fn finish(self) -> Areas {
        let area = |(class, index): (&Class, u16)| {
            let (pixels, weighted) = self.counts[index];
            let physical = self.scale.map(|(middle, _)| weighted * middle);
            Area { class: class.clone(), pixels, physical }
        };
        let legend = &self.map.legend;
        let is_expected = legend.kind == MapKind::Windows || self.map.has_novelty_limit();
        Areas {
            unknown: Some(area((&legend.unknown, UNKNOWN)))
                .filter(|it| is_expected || it.pixels > 0),
            classes: legend.classes.iter().zip(0..).map(area).collect(),
            faults: self.faults.map(FaultFinder::finish).unwrap_or_default(),
            unit: self.scale.map(|(_, unit)| unit),
        }
    }
}

fn pixel_area(map: &ScoreMap, row: usize) -> Option<(f64, &'static str)> {
    match map.picture.georeference() {
        // The resolution of a scanned map is that of its paper.
        Some(place) => Some((place.pixel_area(row)?, "m2")),
        None => map.picture.pixel_size.map(|size| (size.width * size.height, "um2")),
    }
}
