//! The ways in which a place is described. A fault need only stand out in one.

use crate::grid::Grid;
use chromarank_texture::pyramid::CueStack;
use nalgebra::DMatrix;

/// Added to the brightness before its logarithm, so that black is not all noise: eight levels.
const DARK: f32 = 32.0;
/// Brings logarithms to about the units of the cues.
const LOG_UNIT: f32 = 400.0;
/// A place knows its distance from the border of its part up to this many pixels.
const BORDER: f32 = 48.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// The relative brightness of 16 neighbours, which shows spots, holes and scratches.
    Shape,
    /// The local means of the finer cues, which show a change of grain.
    Texture,
    /// The texture of level 3 over a wide area, which tells apart similar materials.
    Material,
}

#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) kind: Kind,
    /// A cell has `2^level` pixels along each side.
    pub(crate) level: usize,
    /// Its say. Texture and coarse levels vary more between good parts than fine shapes do.
    pub(crate) weight: f32,
}

pub(crate) const VIEWS: [View; 7] = [
    View { kind: Kind::Shape, level: 2, weight: 1.0 },
    View { kind: Kind::Shape, level: 3, weight: 1.0 },
    View { kind: Kind::Shape, level: 4, weight: 0.8 },
    View { kind: Kind::Texture, level: 2, weight: 0.8 },
    View { kind: Kind::Texture, level: 3, weight: 0.8 },
    View { kind: Kind::Texture, level: 4, weight: 0.65 },
    View { kind: Kind::Material, level: 5, weight: 0.7 },
];

impl View {
    /// The most Gaussians in its mixture. Edges, grain and flat areas each need their own.
    pub(crate) fn components(self) -> usize {
        match self.kind {
            Kind::Shape => 8,
            Kind::Texture => 4,
            Kind::Material => 1,
        }
    }

    /// A row for each cell, and a column for each feature. The first features are the channels'
    /// values, and the last is a constant 1. The first is NaN where a cell does not count.
    pub(crate) fn features(self, cues: &CueStack) -> DMatrix<f32> {
        let level = if self.kind == Kind::Material { 3 } else { self.level };
        let grid = |plane| Grid::of(plane, cues.mask(level));
        let mut features: Vec<_> = cues.values(level).map(grid).collect();
        // A rim may look unlike the middle.
        let place =
            border_distances(&features[0], level).map(|it| it.map(|pixels| 16.0 * pixels.sqrt()));
        match self.kind {
            Kind::Shape => {
                features = shape(&features);
                features.extend(
                    cues.pooled(level).rev().take(2).filter_map(|mut it| it.next()).map(grid),
                );
                features.extend(place);
            }
            Kind::Texture => features.extend(cues.pooled(level).flatten().map(grid).chain(place)),
            Kind::Material => {
                features.extend(cues.pooled(level).flatten().map(grid));
                features.iter_mut().for_each(|it| *it = it.halved().halved());
            }
        }
        features.push(features[0].map(|_| 1.0));
        let values = Vec::from_iter(features.iter().map(|it| &it.values[..])).concat();
        DMatrix::from_vec(features[0].values.len(), features.len(), values)
    }
}

/// All but the first are ratios, which exposure does not change.
fn shape(values: &[Grid]) -> Vec<Grid> {
    let brightness = values[0].map(|value| if value < 0.0 { DARK } else { value + DARK });
    let log = brightness.map(|value| LOG_UNIT * value.ln());
    let mut features = vec![log.clone()];
    features.extend(values[1..].iter().map(|it| it.zip(&brightness, |a, b| LOG_UNIT * a / b)));
    let ring = [[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];
    for offset in [1, 2].into_iter().flat_map(|radius| ring.map(|step| step.map(|it| radius * it)))
    {
        let difference = |other: f32, own| if other.is_nan() { 0.0 } else { other - own };
        features.push(log.shifted(offset).zip(&log, difference));
    }
    features
}

/// Along each axis, how many pixels a cell is from the border or the mask.
pub(crate) fn border_distances(grid: &Grid, level: usize) -> [Grid; 2] {
    let (side, length) = ((1 << level) as f32, grid.values.len());
    // For each axis: where its lines start, the step along one, and the cells in one.
    let axes = [(grid.width, 1, grid.width), (1, grid.width, length / grid.width)];
    axes.map(|(apart, step, count)| {
        let mut distances = grid.map(|_| BORDER);
        for start in (0..length / count).map(|line| line * apart) {
            let mut walk = |cells: &mut dyn Iterator<Item = usize>| {
                cells.map(|i| start + i * step).fold(-side / 2.0, |before, at| {
                    let own = if grid.values[at].is_nan() { -side / 2.0 } else { before + side };
                    distances.values[at] = distances.values[at].min(own);
                    own
                })
            };
            walk(&mut (0..count));
            walk(&mut (0..count).rev());
        }
        distances.map(|distance| distance.max(0.0))
    })
}
