//! How unlike the labelled pixels a place is: its distance to the nearest of a few of them.

use crate::Tile;
use crate::features::features_at;
use crate::smooth::{CELL, Cells, Interpolation};
use crate::train::{Examples, LEAST_VARIANCE, Place, exposure_slope};
use chromarank_learn::maths::transposed_product;
use chromarank_learn::{Result, Stored};
use chromarank_texture::pyramid::CueKind;
use nalgebra::{DMatrix, DMatrixView};
use std::ops::Range;

/// The levels that are compared. Finer ones are mostly noise, and a coarser one sees the neighbours.
const LEVELS: Range<usize> = 3..5;
const PROTOTYPES: usize = 192;
/// The labelled pixels that set the threshold.
const TRIALS: usize = 2000;
/// The share of them that lie within it.
const KNOWN: f32 = 0.98;
/// Pixels this near share their surroundings, so one says nothing of how new the other is.
const NEAR: usize = 24;
/// The change of exposure that counts as much as a class's own spread.
const EXPOSURE: f32 = 0.15;

#[derive(Clone)]
pub(crate) struct Novelty {
    /// What each feature is multiplied by, so that the threshold is at 1.
    scales: DMatrix<f32>,
    /// One scaled column each.
    prototypes: DMatrix<f32>,
}

fn rows(layout: &[(usize, CueKind)]) -> Range<usize> {
    let start = |level| layout.partition_point(|cue| cue.0 < level);
    start(LEVELS.start)..start(LEVELS.end)
}

impl Novelty {
    pub(crate) fn fit(layout: &[(usize, CueKind)], labelled: &Examples, any: &Examples) -> Self {
        let rows = rows(layout);
        let evenly = |most: usize| -> Vec<_> {
            let count = most.min(labelled.len());
            (0..count).map(|at| at * labelled.len() / count).collect()
        };
        let (chosen, trials) = (evenly(PROTOTYPES), evenly(TRIALS));
        let features = labelled.features.rows_range(rows.clone());
        let (tried, means) =
            (features.select_columns(&trials), labelled.means(|at| labelled.classes[at]));
        let scales = DMatrix::from_fn(rows.len(), 1, |row, _| {
            let (feature, kind) = (rows.start + row, layout[rows.start + row].1);
            let squares = tried
                .row(row)
                .into_iter()
                .zip(&trials)
                .map(|(&value, &at)| {
                    let spread = value - means[&labelled.classes[at]].1[feature];
                    spread.powi(2) + (EXPOSURE * exposure_slope(kind).at(value)).powi(2)
                })
                .sum::<f32>();
            1.0 / (squares / trials.len() as f32 + LEAST_VARIANCE).sqrt()
        });
        let mut novelty = Self { scales, prototypes: DMatrix::zeros(0, 0) };
        novelty.prototypes = novelty.scaled(features.select_columns(&chosen).as_view());

        let is_apart = |prototype: usize, trial: usize| {
            let [a, b]: [Place; 2] =
                [chosen[prototype], trials[trial]].map(|at| labelled.places[at]);
            a.picture != b.picture || a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) > NEAR
        };
        let held_out = quantile(novelty.distances(tried.as_view(), is_apart), KNOWN);
        // A few short strokes show little of the variety, so most of the pictures count as known too.
        let usual = quantile(novelty.distances(any.features.rows_range(rows), |_, _| true), 0.5);
        let threshold = held_out.max(1.25 * usual).max(1.0);
        Self { scales: novelty.scales / threshold, prototypes: novelty.prototypes / threshold }
    }

    /// That of each of a tile's own pixels. It is measured once a cell, and interpolated.
    pub(crate) fn of(&self, tile: &Tile) -> Vec<f32> {
        let (rect, own) = (tile.vicinity(), tile.own().relative_to(tile.vicinity()));
        let columns = rect.width.div_ceil(CELL);
        let mut values = Vec::new();
        for band in rect.tiles(rect.width, 8 * CELL) {
            let middle = |cell: chromarank_colour::Rect| {
                let middle = [cell.x + cell.width / 2, cell.y + cell.height / 2];
                let all = cell.tiles(1, 1).map(|pixel| [pixel.x, pixel.y]);
                [middle].into_iter().chain(all).find(|&[x, y]| tile.counts(x, y))
            };
            let middles: Vec<_> = band.tiles(CELL, CELL).map(middle).collect();
            let counting: Vec<_> = middles.iter().flatten().copied().collect();
            let features = features_at(tile.cues(), LEVELS, &counting);
            let mut distances = self.distances(features.as_view(), |_, _| true).into_iter();
            // Each cell has a weight too, so that those which do not count have no say.
            let weighted = |distance: f32| [f64::from(distance), 1.0];
            let cells = middles.iter().map(|middle| middle.and_then(|_| distances.next()));
            values.extend(cells.flat_map(|distance| distance.map_or([0.0; 2], weighted)));
        }
        let mut cells = Interpolation::new(Cells { values, columns, depth: 2 });
        let (mut pixels, mut row) = (Vec::with_capacity(own.area()), Vec::new());
        for y in own.rows() {
            cells.row(y, &mut row);
            let (sums, weights) = row.split_at(columns * CELL);
            pixels.extend(own.columns().map(|x| sums[x] / weights[x]));
        }
        pixels
    }

    fn scaled(&self, features: DMatrixView<f32>) -> DMatrix<f32> {
        let mut scaled = features.into_owned();
        scaled.column_iter_mut().for_each(|mut column| column.component_mul_assign(&self.scales));
        scaled
    }

    /// From each column to the nearest prototype that is `allowed` for it.
    fn distances(
        &self,
        features: DMatrixView<f32>,
        allowed: impl Fn(usize, usize) -> bool,
    ) -> Vec<f32> {
        let scaled = self.scaled(features);
        let products = transposed_product(&self.prototypes, &scaled);
        let norms: Vec<_> = self.prototypes.column_iter().map(|it| it.norm_squared()).collect();
        let nearest = |column: usize| {
            let products = products.column(column);
            let gaps = norms.iter().zip(products.as_slice()).map(|(norm, it)| norm - 2.0 * it);
            let gaps = gaps.enumerate().filter(|&(prototype, _)| allowed(prototype, column));
            let least =
                gaps.fold(f32::INFINITY, |least, (_, gap)| if gap < least { gap } else { least });
            (least + scaled.column(column).norm_squared()).max(0.0).sqrt()
        };
        (0..scaled.ncols()).map(nearest).collect()
    }

    pub(crate) fn store(&self, stored: &mut Stored) {
        stored.set("prototypes", self.prototypes.ncols());
        stored.put_matrix("prototypes", &self.prototypes);
        stored.put_matrix("scales", &self.scales);
    }

    pub(crate) fn restore(stored: &mut Stored, layout: &[(usize, CueKind)]) -> Result<Self> {
        let (features, count) = (rows(layout).len(), stored.get("prototypes")?);
        Stored::ensure(count > 0, "it has no prototypes")?;
        Ok(Self {
            scales: stored.take_matrix("scales", features, 1)?,
            prototypes: stored.take_matrix("prototypes", features, count)?,
        })
    }
}

/// Of the finite values, or 0 if there are none.
fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    values.retain(|value| value.is_finite());
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied().unwrap_or(0.0)
}
