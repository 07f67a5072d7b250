//! From pixels to a small grey square.

use crate::grid::{Grid, SIDE, add_scaled};
use chromarank_colour::{AnyPlanes, Element, Image, Level, Planes, Rect, Space, with_planes};
use std::ops::Range;

/// The width and height of the tiles that are converted at once, so as to stay in the cache.
const TILE: (usize, usize) = (512, 256);

/// How far a cell's average reaches, in cells. A plain box would alias fine texture, and
/// differently in every crop.
const REACH: f32 = 1.8;

/// A picture's grey, stretched to a square and over the levels. Level 0 is unknown.
#[derive(Clone, Debug)]
pub(crate) struct Thumbnail {
    levels: Box<[[u16; SIDE]; SIDE]>,
    /// The picture's shorter side, in pixels.
    pub(crate) resolution: usize,
}

impl Thumbnail {
    /// Its grey from 0 to 1, with `unknown` where too few pixels count.
    pub(crate) fn grey(&self, unknown: f32) -> Grid {
        Grid::from_fn(|x, y| match self.levels[y][x] {
            0 => unknown,
            level => f32::from(level) * (1.0 / 65535.0),
        })
    }

    /// The sum of its squared levels, which no symmetry changes.
    pub(crate) fn energy(&self) -> u64 {
        self.levels.as_flattened().iter().map(|&level| u64::from(level).pow(2)).sum()
    }
}

/// The pixels along one axis that a cell averages, with weights that sum to one.
struct Kernel {
    first: usize,
    weights: Vec<f32>,
}

impl Kernel {
    fn along(pixels: Range<usize>) -> [Self; SIDE] {
        let step = pixels.len() as f32 / SIDE as f32;
        let radius = REACH * step.max(1.0);
        std::array::from_fn(|cell| {
            let centre = (cell as f32 + 0.5) * step - 0.5;
            let [first, end] = [-radius, radius].map(|reach| (centre + reach + 1.0) as usize);
            let bell = |offset: f32| (1.0 - offset * offset).max(0.0);
            let bells =
                (first..end.min(pixels.len())).map(|pixel| bell((pixel as f32 - centre) / radius));
            let mut weights: Vec<f32> = bells.map(|bell| bell * bell * bell).collect();
            let scale = weights.iter().sum::<f32>().recip();
            weights.iter_mut().for_each(|weight| *weight *= scale);
            Self { first: pixels.start + first, weights }
        })
    }

    /// Its pixels within `span`, counted from there, with their weights.
    fn within(&self, span: Range<usize>) -> impl ExactSizeIterator<Item = (usize, f32)> {
        let pixels = self.first.max(span.start)..span.end.min(self.first + self.weights.len());
        pixels.map(move |pixel| (pixel - span.start, self.weights[pixel - self.first]))
    }
}

/// A thumbnail in the making. It comes out transposed, so that both passes run along rows.
pub(crate) struct Shrinker {
    columns: [Kernel; SIDE],
    rows: [Kernel; SIDE],
    resolution: usize,
    sums: Grid,
    /// The share of each cell that does not count.
    missing: Grid,
}

impl Shrinker {
    pub(crate) fn new(bounds: Rect) -> Self {
        let (columns, rows) = (Kernel::along(bounds.columns()), Kernel::along(bounds.rows()));
        let resolution = bounds.width.min(bounds.height);
        Self { columns, rows, resolution, sums: Grid::ZERO, missing: Grid::ZERO }
    }

    /// Adds the part of the picture that lies at `place`.
    pub(crate) fn add(&mut self, part: &Image, place: Rect) {
        let space = if part.bands() == 3 { Space::Luma } else { Space::Bands };
        let (mut planes, mut flags) = (AnyPlanes::default(), Vec::new());
        for tile in part.bounds().tiles(TILE.0, TILE.1) {
            let place = Rect { x: place.x + tile.x, y: place.y + tile.y, ..tile };
            space.convert(Level::new(), part, tile, &mut planes);
            let mut grey = with_planes!(&planes, planes => sum_of_bands(planes));
            if let Some(valid) = part.validity(tile, &mut flags) {
                let missing: Vec<f32> = valid.iter().map(|&valid| f32::from(!valid)).collect();
                self.missing = self.plus(&self.missing, &missing, place);
                grey.iter_mut()
                    .zip(valid)
                    .for_each(|(grey, &valid)| *grey = if valid { *grey } else { 0.0 });
            }
            self.sums = self.plus(&self.sums, &grey, place);
        }
    }

    fn plus(&self, sums: &Grid, pixels: &[f32], place: Rect) -> Grid {
        let (mut sums, mut columns) = (sums.clone(), vec![[0.0; SIDE]; place.width]);
        let mut row = vec![0.0; place.width];
        for (cell, kernel) in self.rows.iter().enumerate() {
            let rows = kernel.within(place.rows());
            if rows.len() > 0 {
                row.fill(0.0);
                rows.for_each(|(y, weight)| {
                    add_scaled(&mut row, weight, &pixels[y * place.width..])
                });
                columns.iter_mut().zip(&row).for_each(|(column, value)| column[cell] = *value);
            }
        }
        for (sums, kernel) in sums.0.iter_mut().zip(&self.columns) {
            kernel
                .within(place.columns())
                .for_each(|(x, weight)| add_scaled(sums, weight, &columns[x]));
        }
        sums
    }

    pub(crate) fn finish(self) -> Thumbnail {
        let mean = |sum, missing| if missing < 0.75 { sum / (1.0 - missing) } else { f32::NAN };
        let grey = self.sums.zip(&self.missing, mean);
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for &grey in grey.0.as_flattened() {
            (low, high) =
                (if grey < low { grey } else { low }, if grey > high { grey } else { high });
        }
        // Stretching a nearly flat picture in full would make detail of rounding errors.
        let middle = (low + high) / 2.0;
        let gain = 65000.0 / (high - low).max(0.1 * middle.abs());
        let level = |grey: f32| ((grey - middle) * gain + 32768.0) as u16;
        let levels = grey.0.map(|row| row.map(level));
        Thumbnail { levels: Box::new(levels), resolution: self.resolution }
    }
}

fn sum_of_bands(planes: &Planes<impl Element>) -> Vec<f32> {
    let band = |band| planes.plane(band).iter().map(|&value| value.into() as f32);
    let mut sums: Vec<f32> = band(0).collect();
    for other in 1..planes.bands() {
        sums.iter_mut().zip(band(other)).for_each(|(sum, value)| *sum += value);
    }
    sums
}
