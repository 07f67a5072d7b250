//! Writes the layers of a map, a band of rows at a time.

use super::{Layer, Score, ScoreMap};
use crate::{Monitor, Result, Survey};
use chromarank_colour::Rect;
use chromarank_io::{ImageWriter, Output};

/// Pixels in one band of rows.
const BAND: usize = 1 << 22;

impl ScoreMap<'_> {
    /// Writes each layer to a PNG or TIFF, with the picture's georeference in a TIFF.
    ///
    /// Returns the pixels with each label, 0 being unknown. No-data is not counted.
    pub fn write(&self, layers: Vec<(Layer, Output)>, monitor: &dyn Monitor) -> Result<Vec<u64>> {
        let Rect { width, height, .. } = self.bounds();
        let mut writers = Vec::new();
        for (layer, output) in layers {
            let (format, place) = (layer.format(self.classes), self.picture.georeference());
            let mut writer = ImageWriter::new(output, width, height, format, place)?;
            writer.set_kind(layer.mark())?;
            if layer.zero_is_no_data() {
                writer.mark_zero_as_no_data();
            }
            writers.push((layer, writer));
        }
        let range = Survey::of_one(&self.picture)?.format(None).range;
        let bands: Vec<_> = self.bounds().tiles(width, (BAND / width).max(1)).collect();
        monitor.begin("writing", bands.len());
        let mut areas = vec![0; self.classes + 1];
        for band in bands {
            monitor.check()?;
            let patch = self.patch(band)?;
            let runs = (0..band.height).flat_map(|row| patch.runs(row));
            for (run, score) in runs.filter(|(_, score)| score.is_some()) {
                areas[usize::from(Score::label(score))] += run.len() as u64;
            }
            for (layer, writer) in &mut writers {
                writer.write_rows(layer.paint(&patch, range))?;
            }
            monitor.step();
        }
        writers.into_iter().try_for_each(|(_, writer)| writer.finish())?;
        Ok(areas)
    }
}
