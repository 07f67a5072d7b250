//! What each descriptor of Table 2 costs.

use super::SEED;
use super::cell::Cells;
use anyhow::Result;
use chromarank::texture::synthetic::Material;
use chromarank::texture::{Descriptor, Extractor, Settings};

/// The side of the timed picture.
pub(super) const SIDE: usize = 400;

/// For each descriptor: its label, its number of features, and its megapixels a second.
pub(super) fn measure() -> Result<Vec<Vec<String>>> {
    let (cells, picture) = (Cells::published()?, Material::Granite.picture(SIDE, SIDE, SEED));
    let mut costs = Vec::new();
    for cell in cells.descriptors() {
        let invariance = cell.invariance.unwrap_or_default();
        let settings = Settings { invariance, ..cell.method.parse::<Descriptor>()?.into() };
        let extractor = Extractor::new(&settings, 3)?;
        let seconds = crate::meter::best(1, || extractor.features(&picture))?;
        let speed = (SIDE * SIDE) as f64 / seconds / 1e6;
        costs.push(vec![
            cell.label(),
            extractor.feature_count().to_string(),
            format!("{speed:.0}"),
        ]);
    }
    Ok(costs)
}
