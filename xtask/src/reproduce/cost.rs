//! What each descriptor of Table 2 costs.

use super::SEED;
use super::cell::Cells;
use anyhow::Result;
use chromarank::texture::synthetic::Material;
use chromarank::texture::{Descriptor, Extractor, Settings};
use std::time::Instant;

/// The side of the timed picture.
pub(super) const SIDE: usize = 400;
pub(super) const RUNS: usize = 20;

pub(super) struct Cost {
    pub(super) label: String,
    pub(super) features: usize,
    pub(super) megapixels_per_second: f64,
}

pub(super) fn measure() -> Result<Vec<Cost>> {
    let (cells, picture) = (Cells::published()?, Material::Granite.picture(SIDE, SIDE, SEED));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut costs = Vec::new();
    for cell in cells.descriptors() {
        let invariance = cell.invariance.unwrap_or_default();
        let settings = Settings { invariance, ..cell.method.parse::<Descriptor>()?.into() };
        let (extractor, mut seconds) = (Extractor::new(&settings, 3)?, f64::MAX);
        for _ in 0..RUNS {
            let start = Instant::now();
            one_thread.install(|| extractor.features(&picture))?;
            seconds = seconds.min(start.elapsed().as_secs_f64());
        }
        costs.push(Cost {
            label: cell.label(),
            features: extractor.width(),
            megapixels_per_second: (SIDE * SIDE) as f64 / seconds / 1e6,
        });
    }
    Ok(costs)
}
