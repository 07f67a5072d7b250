//! The faults in an inspection model's map.

use super::scores::Rows;
use super::{NO_DATA, UNKNOWN};
use chromarank_colour::Rect;
use chromarank_regions::{Region, Tracer};

/// Connected pixels whose novelty is past the limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    /// Its bounding box.
    pub bounds: Rect,
    /// The number of its pixels.
    pub pixels: u64,
    /// Their area in the map's [unit](crate::Areas::unit), if it has one.
    pub physical: Option<f64>,
    /// Their greatest novelty.
    pub score: f32,
}

impl Fault {
    /// The columns of a CSV of faults.
    pub const COLUMNS: [&str; 9] =
        ["path", "x", "y", "width", "height", "pixels", "score", "area", "unit"];
}

pub(super) struct FaultFinder {
    tracer: Tracer,
    found: Vec<Fault>,
    pixel_area: Option<f64>,
}

impl FaultFinder {
    pub(super) fn new(pixel_area: Option<f64>) -> Self {
        Self { tracer: Tracer::ignoring([0, NO_DATA]), found: Vec::new(), pixel_area }
    }

    pub(super) fn add(&mut self, rows: Rows) {
        let width = rows.rect.width;
        for (classes, novelty) in rows.classes.chunks(width).zip(rows.novelty.chunks(width)) {
            let ended = self.tracer.push_with_values(classes, novelty);
            self.keep(ended);
        }
    }

    /// The worst first.
    pub(super) fn finish(mut self) -> Vec<Fault> {
        let last = std::mem::take(&mut self.tracer).finish();
        self.keep(last);
        self.found.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.found
    }

    fn keep(&mut self, regions: Vec<Region>) {
        self.found.extend(regions.into_iter().map(|Region { bounds, area, peak, .. }| Fault {
            bounds,
            pixels: area,
            physical: self.pixel_area.map(|each| each * area as f64),
            score: peak,
        }));
    }
}

/// The colour of a fault's pixel: amber just past the limit, and red from four times that on. Other pixels
/// are left alone.
pub(crate) fn heated(pixel: [u8; 3], class: u16, novelty: f32) -> [u8; 3] {
    if class != UNKNOWN {
        return pixel;
    }
    let heat = ((novelty - 1.0) / 3.0).clamp(0.0, 1.0);
    let colour = [255, (150.0 * (1.0 - heat)) as u8, 0];
    std::array::from_fn(|band| pixel[band].midpoint(colour[band]))
}
