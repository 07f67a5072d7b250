//! Learning what is normal, and setting the threshold on parts that were left out.

use crate::Detector;
use crate::detector::logarithms;
use crate::mixture::{Clusters, Mixture};
use crate::view::{VIEWS, View};
use chromarank_colour::Rect;
use chromarank_learn::Error;
use chromarank_texture::pyramid::Tile;
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// About how many cells each view learns from.
const CELLS: f64 = 20_000.0;
const FOLDS: usize = 5;
/// A part whose score is this many times that of the next lower one is a stray, such as a photograph
/// of something else. It would raise the threshold until nothing was rejected.
const STRAY: f32 = 2.0;
/// With more strays than this share, or than one, they are a variety of the good parts.
const MOST_STRAYS: f64 = 0.1;
/// The least gap between an ordinary place and the worst, and the least threshold. They matter only
/// for pictures without noise.
const LEAST_SPAN: f32 = 0.2;
const LEAST_THRESHOLD: f32 = 0.5;

/// Good parts as tiles, which need not all be in memory at once.
pub trait Parts {
    /// Why a tile could not be had.
    type Error: From<Error>;

    /// Does `work` on each tile and the index of its part. It gives each part's results.
    fn map<T: Send>(
        &self,
        work: impl Fn(usize, &Tile) -> T + Sync,
    ) -> Result<Vec<Vec<T>>, Self::Error>;

    /// The pixels of all of them.
    fn area(&self) -> u64;
}

/// Each tile is a whole part.
impl Parts for [Tile] {
    type Error = Error;

    fn map<T: Send>(&self, work: impl Fn(usize, &Tile) -> T + Sync) -> Result<Vec<Vec<T>>, Error> {
        Ok(self.par_iter().enumerate().map(|(part, tile)| vec![work(part, tile)]).collect())
    }

    fn area(&self) -> u64 {
        self.iter().map(|tile| tile.own().area() as u64).sum()
    }
}

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Training<'a> {
    /// A number for each part. Those that share one are related, and are left out together.
    pub units: &'a [usize],
    /// The share of new good parts that may be rejected, between 0 and 1.
    pub false_rejects: f64,
    /// The seed of every random choice.
    pub seed: u64,
}

/// How the threshold was set.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    /// The share of new good parts that it is expected to reject. It is more than was asked for if
    /// there were too few parts. `None` if there was only one unit, and so none to leave out.
    pub false_rejects: Option<f64>,
    /// The parts that were so unlike the rest that nothing was learned from them.
    pub strays: Vec<usize>,
}

impl Detector {
    /// Learns from a few passes through the parts.
    ///
    /// # Panics
    /// If the parts differ in their bands, or there is not one unit for each.
    pub fn train<P: Parts + ?Sized>(
        parts: &P,
        training: Training,
    ) -> Result<(Self, Calibration), P::Error> {
        let area = parts.area() as f64;
        let cells = parts
            .map(|part, tile| VIEWS.map(|view| draw(view, part, tile, area, training.seed)))?;
        let (mut detector, mut scores) = fit(parts, &cells, &[], training)?;
        let strays = strays(&scores);
        if !strays.is_empty() {
            (detector, scores) = fit(parts, &cells, &strays, training)?;
        }
        scores.retain(|score| !score.is_nan());
        scores.sort_by(|a, b| b.total_cmp(a));
        // A new part is as likely to fall into any of the gaps between these scores.
        let gaps = (scores.len() + 1) as f64;
        let above = ((training.false_rejects * gaps + 1e-9) as usize).clamp(1, scores.len());
        detector.threshold = scores[above - 1].max(LEAST_THRESHOLD);
        let is_left_out = training.units.iter().any(|unit| *unit != training.units[0]);
        Ok((
            detector,
            Calibration { false_rejects: is_left_out.then_some(above as f64 / gaps), strays },
        ))
    }
}

fn strays(scores: &[f32]) -> Vec<usize> {
    let mut parts = Vec::from_iter((0..scores.len()).filter(|&part| !scores[part].is_nan()));
    parts.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let most =
        if parts.len() < FOLDS { 0 } else { (MOST_STRAYS * parts.len() as f64).max(1.0) as usize };
    let is_gap = |&count: &usize| scores[parts[count - 1]] > STRAY * scores[parts[count]].max(1.0);
    parts.truncate((1..=most).rfind(is_gap).unwrap_or(0));
    parts
}

/// The features of some of a tile's own cells.
fn draw(view: View, part: usize, tile: &Tile, area: f64, seed: u64) -> DMatrix<f32> {
    let key = [seed, part as u64, tile.place().x as u64, tile.place().y as u64];
    let mut rng = ChaCha8Rng::from_seed(std::array::from_fn(|i| key[i / 8].to_le_bytes()[i % 8]));
    let (features, share) =
        (view.features(tile.cues()), CELLS * 4_f64.powi(view.level as i32) / area);
    let counting = own_cells(view, tile).filter(|&cell| !features[(cell, 0)].is_nan());
    // The first is always taken, so that no part goes unseen however little of it counts.
    let drawn = counting.enumerate().filter(|&(at, _)| at == 0 || rng.random::<f64>() < share);
    features.select_rows(&Vec::from_iter(drawn.map(|(_, cell)| cell)))
}

fn own_cells(view: View, tile: &Tile) -> impl Iterator<Item = usize> {
    let (own, side) = (tile.own(), 1 << view.level);
    let span = |pixels: std::ops::Range<usize>| pixels.start / side..pixels.end.div_ceil(side);
    let width = tile.cues().brightness(view.level).bounds().width;
    Rect::spanning(span(own.columns()), span(own.rows()))
        .tiles(1, 1)
        .map(move |it| it.y * width + it.x)
}

/// A detector whose threshold is 1, and each part's score when it is left out. That of a stray is NaN.
fn fit<P: Parts + ?Sized>(
    parts: &P,
    cells: &[Vec<[DMatrix<f32>; VIEWS.len()]>],
    strays: &[usize],
    training: Training,
) -> Result<(Detector, Vec<f32>), P::Error> {
    let is_kept = |part: &usize| !strays.contains(part);
    let units =
        BTreeSet::from_iter((0..cells.len()).filter(is_kept).map(|part| training.units[part]));
    let folds = units.len().min(FOLDS);
    let fold_of = Vec::from_iter(
        training.units.iter().map(|unit| units.range(..unit).count() % folds.max(1)),
    );

    // The folds share their clusters, so that their scores are on the scale of the final model's.
    let of_view = |(at, view): (usize, &View)| {
        let tiles = (0..cells.len())
            .filter(is_kept)
            .flat_map(|part| cells[part].iter().map(move |it| (part, &it[at])));
        let fold_of_row = Vec::from_iter(
            tiles.clone().flat_map(|(part, rows)| vec![fold_of[part]; rows.nrows()]),
        );
        let mut rows =
            DMatrix::zeros(fold_of_row.len(), tiles.clone().next().map_or(1, |it| it.1.ncols()));
        tiles.fold(0, |first, (_, more)| {
            rows.rows_mut(first, more.nrows()).copy_from(more);
            first + more.nrows()
        });
        let clusters = Clusters::new(rows, view.components())?;
        let without = |fold| clusters.mixture(|row| folds == 1 || fold_of_row[row] != fold);
        (0..=folds).map(without).collect::<Result<Vec<_>, _>>()
    };
    let by_view: Vec<Vec<Mixture>> =
        VIEWS.par_iter().enumerate().map(of_view).collect::<Result<_, _>>()?;

    let extremes = parts.map(|part, tile| {
        std::array::from_fn::<_, { VIEWS.len() }, _>(|at| {
            let values = logarithms(VIEWS[at], &by_view[at][fold_of[part]], tile).values;
            let own = Vec::from_iter(own_cells(VIEWS[at], tile).map(|cell| values[cell]));
            [median(own.iter().copied()), greatest(own)]
        })
    })?;
    let spans = std::array::from_fn(|at| {
        let kept =
            (0..extremes.len()).filter(is_kept).map(|part| extremes[part].iter().map(|it| it[at]));
        let usual = median(kept.clone().flatten().map(|it| it[0]));
        let worst = median(kept.map(|tiles| greatest(tiles.map(|it| it[1]))));
        [usual, worst.max(usual + LEAST_SPAN)]
    });
    let detector = |fold: usize| Detector {
        mixtures: by_view.iter().map(|mixtures| mixtures[fold].clone()).collect(),
        spans,
        threshold: 1.0,
    };
    let detectors = Vec::from_iter((0..folds).map(detector));
    let scores = parts.map(|part, tile| match is_kept(&part) {
        true => greatest(detectors[fold_of[part]].novelty(tile)),
        false => f32::NAN,
    })?;
    Ok((detector(folds), scores.into_iter().map(greatest).collect()))
}

/// Of those that are not NaN, and NaN if there are none.
fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::NAN, f32::max)
}

/// In the same way.
fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values.filter(|value| !value.is_nan()));
    match values.len() {
        0 => f32::NAN,
        count => *values.select_nth_unstable_by(count / 2, f32::total_cmp).1,
    }
}
