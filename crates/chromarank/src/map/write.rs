//! Writes the layers of a map, all in one pass.

use super::areas::Tally;
use super::scores::Rows;
use super::{Areas, Layer, ScoreMap, Wanted};
use crate::legend::MapKind;
use crate::{Monitor, Result};
use chromarank_io::Output;
use rayon::prelude::*;

/// A file that takes a map from the top down.
pub(super) trait Sink: Send {
    fn push(&mut self, rows: Rows) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;
}

impl ScoreMap<'_> {
    /// [`measure`](Self::measure), giving only the pixels that are unknown and then of each class.
    pub fn write(&self, layers: Vec<(Layer, Output)>, monitor: &dyn Monitor) -> Result<Vec<u64>> {
        let Areas { unknown, classes, .. } = self.measure(layers, monitor)?;
        let unknown = unknown.map_or(0, |area| area.pixels);
        Ok([unknown].into_iter().chain(classes.iter().map(|area| area.pixels)).collect())
    }

    /// Measures the area of each class, and meanwhile writes any `layers`.
    ///
    /// An image is a PNG or a TIFF, by its extension. A TIFF keeps the picture's georeference and
    /// the size of its pixels.
    pub fn measure(&self, layers: Vec<(Layer, Output)>, monitor: &dyn Monitor) -> Result<Areas> {
        let has = |wanted| layers.iter().any(|(layer, _)| *layer == wanted);
        let wanted = Wanted {
            confidence: has(Layer::Confidence),
            novelty: has(Layer::Novelty) || self.legend.kind == MapKind::Faults,
        };
        let start = |(layer, output)| match layer {
            Layer::Overlay => self.overlay(output),
            Layer::Labels => self.labels(output),
            Layer::Confidence => self.confidence(output),
            Layer::Novelty => self.novelty(output),
            Layer::Outlines => self.outlines(output),
        };
        let mut sinks = layers.into_iter().map(start).collect::<Result<Vec<_>>>()?;
        let mut tally = Tally::new(self);
        self.walk(wanted, monitor, |rows| {
            let write = || sinks.par_iter_mut().try_for_each(|sink| sink.push(rows));
            rayon::join(write, || tally.add(rows)).0
        })?;
        sinks.into_iter().try_for_each(Sink::finish)?;
        Ok(tally.finish())
    }
}
