//! What each descriptor of Table 2 costs.

use super::SEED;
use super::cell::Cells;
use anyhow::Result;
use chromarank::texture::synthetic::Material;
use chromarank::texture::{Descriptor, Extractor, Settings};

/// The side of the timed picture.
pub(super) const SIDE: usize = 400;

pub(super) struct Cost {
    pub(super) label: String,
    pub(super) features: usize,
    pub(super) megapixels_per_second: f64,
}

pub(super) fn measure() -> Result<Vec<Cost>> {
    let (cells, picture) = (Cells::published()?, Material::Granite.picture(SIDE, SIDE, SEED));
    let mut costs = Vec::new();
    for cell in cells.descriptors() {
        let invariance = cell.invariance.unwrap_or_default();
        let settings = Settings { invariance, ..cell.method.parse::<Descriptor>()?.into() };
        let extractor = Extractor::new(&settings, 3)?;
        let seconds = crate::meter::best(1, || extractor.features(&picture))?;
        costs.push(Cost {
            label: cell.label(),
            features: extractor.feature_count(),
            megapixels_per_second: (SIDE * SIDE) as f64 / seconds / 1e6,
        });
    }
    Ok(costs)
}
