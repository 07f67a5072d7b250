//! A map as images, written a band of rows at a time.

use super::{Cell, ClassMap};
use crate::{Monitor, Result};
use chromarank_colour::{Depth, Range, Rect, Samples};
use chromarank_io::{ImageWriter, Output, PixelFormat};
use rayon::prelude::*;

/// Pixels in one band of rows.
const BAND: usize = 1 << 22;

/// An image of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The picture in grey, tinted by each class's [colour](class_colour) and darkened where unknown.
    Overlay,
    /// 0 for unknown or no-data, else 1 + the class's index. 16-bit past 255 classes.
    Labels,
    /// The best class's probability from 0 to 255; 0 for unknown or no-data.
    Confidence,
}

/// The colour of a label in an overlay. Label 0, unknown, is black.
pub fn class_colour(label: usize) -> [u8; 3] {
    // Okabe and Ito's colours, which most colour-blind people can tell apart.
    const FIRST: [u32; 8] =
        [0, 0xE69F00, 0x56B4E9, 0x009E73, 0xF0E442, 0x0072B2, 0xD55E00, 0xCC79A7];
    if let Some(colour) = FIRST.get(label) {
        let [_, rgb @ ..] = colour.to_be_bytes();
        return rgb;
    }
    // Steps of the golden angle keep later hues apart.
    let (hue, middle) = (label as f32 * 2.399_963, [100.0, 135.0, 165.0][label % 3]);
    [0.0, 1.0, 2.0]
        .map(|band| (middle + 90.0 * (hue - band * std::f32::consts::TAU / 3.0).cos()) as u8)
}

impl ClassMap<'_> {
    /// Writes each layer to a PNG or TIFF, with the picture's georeference in a TIFF.
    ///
    /// Returns the pixels with each label, 0 being unknown. No-data is not counted.
    pub fn write(&self, layers: Vec<(Layer, Output)>, monitor: &dyn Monitor) -> Result<Vec<u64>> {
        let Rect { width, height, .. } = self.bounds();
        let mut writers = Vec::new();
        for (layer, output) in layers {
            let format = match layer {
                Layer::Overlay => PixelFormat::Rgb8,
                Layer::Labels if self.classes > 255 => PixelFormat::Grey16,
                Layer::Labels | Layer::Confidence => PixelFormat::Grey8,
            };
            let mut writer =
                ImageWriter::new(output, width, height, format, self.picture.georeference())?;
            if layer != Layer::Overlay {
                writer.mark_zero_as_no_data();
            }
            writers.push((layer, writer));
        }
        let depth = self.picture.depth_and_bands().0;
        let range =
            if depth == Depth::U8 { Range::BYTE } else { self.picture.extremes()?.range(depth) };
        let bands: Vec<_> = self.bounds().tiles(width, (BAND / width).max(1)).collect();
        monitor.begin("writing", bands.len());
        let mut areas = vec![0; self.classes + 1];
        for band in bands {
            let (image, mut flags) = (self.picture.read(band)?, Vec::new());
            let valid = image.validity(image.bounds(), &mut flags);
            let runs = |row: usize| {
                self.runs(band, band.y + row, valid.map(|valid| &valid[row * width..]))
            };
            for (run, cell) in (0..band.height).flat_map(runs) {
                if let Some(cell) = cell {
                    areas[usize::from(cell.label)] += run.len() as u64;
                }
            }
            let all_runs = || {
                (0..band.height)
                    .flat_map(runs)
                    .map(|(run, cell)| (run.len(), cell.unwrap_or_default()))
            };
            for (layer, writer) in &mut writers {
                match layer {
                    Layer::Labels if self.classes > 255 => {
                        writer.write_rows(painted(all_runs(), |cell| cell.label))?
                    }
                    Layer::Labels => {
                        writer.write_rows(painted(all_runs(), |cell| cell.label as u8))?
                    }
                    Layer::Confidence => writer.write_rows(painted(all_runs(), |cell| {
                        (255.0 * cell.confidence).round() as u8
                    }))?,
                    Layer::Overlay => {
                        let mut rgb = image.to_rgb8(range);
                        rgb.par_chunks_mut(3 * width).enumerate().for_each(|(row, rgb)| {
                            runs(row).for_each(|(run, cell)| {
                                tint(&mut rgb[3 * run.start..3 * run.end], cell)
                            });
                        });
                        writer.write_rows(Samples::from(rgb))?;
                    }
                }
            }
            monitor.step();
        }
        writers.into_iter().try_for_each(|(_, writer)| writer.finish())?;
        Ok(areas)
    }
}

fn painted<T: Copy>(
    runs: impl Iterator<Item = (usize, Cell)>,
    value: impl Fn(Cell) -> T,
) -> Vec<T> {
    let mut samples = Vec::new();
    runs.for_each(|(len, cell)| samples.extend(std::iter::repeat_n(value(cell), len)));
    samples
}

fn tint(rgb: &mut [u8], cell: Option<Cell>) {
    let Some(cell) = cell else { return rgb.fill(0) };
    let colour = class_colour(cell.label.into());
    // Over grey, so that the picture's own colours cannot pass for another class's.
    for pixel in rgb.as_chunks_mut().0 {
        let [r, g, b] = *pixel;
        *pixel = colour.map(|tint| tint.midpoint(r.midpoint(b).midpoint(g)));
    }
}
