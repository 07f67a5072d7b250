//! The network at every pixel.
//!
//! The hidden layer is linear before its rectifier, and so is enlarging. Each level's cues are
//! therefore weighed at that level's own size, and only the sums are enlarged and added. Rows are
//! made as they are needed, and each level keeps its last two.
//!
//! No multiplication is fused with its addition, so every SIMD level gives the same bits.

use crate::features::parents;
use crate::network::{Network, UNITS};
use crate::{NO_CLASS, Tile};
use chromarank_colour::Rect;
use chromarank_texture::pyramid::CueStack;
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use nalgebra::DMatrix;
use std::ops::Range;

/// Pixels of a row that are taken at a time, and the outputs that are summed at a time.
pub(crate) const RUN: usize = 64;
const BLOCK: usize = 4;
/// Values before the first sum of a row: one vector, of which the last repeats that sum.
const BORDER: usize = 16;

/// It starts a cache line, so that no vector lies across two.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Run([f32; RUN]);

impl Run {
    const ZERO: Self = Self([0.0; RUN]);
}

/// Each pixel's best class, before any smoothing.
pub(crate) struct Votes {
    /// Counted from the corner of the cues.
    pub(crate) rect: Rect,
    /// With slack for one run at the end.
    pub(crate) classes: Vec<u8>,
    /// The softmax of that class. Empty unless it was asked for.
    pub(crate) strengths: Vec<f32>,
}

/// The votes of a tile's vicinity.
pub(crate) fn vote(network: &Network, tile: &Tile, with_strengths: bool) -> Votes {
    let (rect, cues) = (tile.vicinity(), tile.cues());
    let mut first = 0;
    let mut stage = |level| {
        let count = cues.level(level).len();
        first += count;
        Stage::new(cues, level, rect, blocked(&network.hidden, first - count..first))
    };
    let mut stages: Vec<_> = (0..CueStack::LEVELS).map(&mut stage).collect();
    let (finest, coarser) = stages.split_first_mut().expect("there are levels");
    let mut votes = Votes { rect, classes: Vec::new(), strengths: Vec::new() };
    let bias: Vec<_> = network.hidden.column(network.hidden.ncols() - 1).iter().copied().collect();
    let output = Output::new(&network.output);
    for y in rect.rows() {
        dispatch!(tile.simd(), simd => {
            let above = enlarged(simd, coarser, &bias, y);
            output.vote_row(simd, finest, above, y, with_strengths, &mut votes)
        });
        if let Some(mask) = cues.mask(0) {
            let start = votes.classes.len() - rect.width;
            let flags = votes.classes[start..].iter_mut().zip(&mask.row(y)[rect.columns()]);
            flags.for_each(|(class, &flag)| *class = if flag > 0 { *class } else { NO_CLASS });
        }
    }
    votes.classes.extend([NO_CLASS; RUN]);
    votes
}

/// The weights of those inputs, in the order in which [`accumulate`] reads them.
fn blocked(layer: &DMatrix<f32>, inputs: Range<usize>) -> Vec<[f32; BLOCK]> {
    let block = |first: usize, input| {
        std::array::from_fn(|at| {
            layer.column(input).as_slice().get(first + at).map_or(0.0, |it| *it)
        })
    };
    let firsts = (0..layer.nrows()).step_by(BLOCK);
    firsts.flat_map(|first| inputs.clone().map(move |input| block(first, input))).collect()
}

/// One level's share of the hidden layer.
struct Stage<'a> {
    cues: &'a CueStack,
    level: usize,
    /// The columns of the level that are needed.
    columns: Range<usize>,
    weights: Vec<[f32; BLOCK]>,
    /// The cues of a row, run by run, and those of one run as floats.
    row: Vec<[i16; RUN]>,
    inputs: Vec<Run>,
    /// The sums of a row, unit by unit, with a border.
    sums: Vec<f32>,
    /// An even and an odd row of sums, already at twice the width.
    rows: [(Option<usize>, Vec<f32>); 2],
}

/// The rows that a row is enlarged from, the nearer first.
#[derive(Clone, Copy)]
struct Above<'a> {
    rows: [&'a [f32]; 2],
    /// The distance from one unit to the next.
    pitch: usize,
    /// The column that they start at.
    first: usize,
}

impl<'a> Stage<'a> {
    fn new(cues: &'a CueStack, level: usize, rect: Rect, weights: Vec<[f32; BLOCK]>) -> Self {
        let columns = (1..=level).fold(rect.columns(), |finer, level| {
            let width = cues.brightness(level).bounds().width;
            // Starting at a multiple of 8 keeps the vectors of the enlarged rows aligned.
            (finer.start / 2).saturating_sub(1) / 8 * 8..(finer.end.div_ceil(2) + 1).min(width)
        });
        let row = vec![[0; RUN]; cues.level(level).len() * columns.len().div_ceil(RUN)];
        let inputs = vec![Run::ZERO; cues.level(level).len()];
        let pitch = if level == 0 { 0 } else { pitch(&columns) };
        let rows = [(); 2].map(|()| (None, vec![0.0; 2 * UNITS * pitch]));
        Self { cues, level, columns, weights, row, inputs, sums: vec![0.0; UNITS * pitch], rows }
    }

    /// Fetches a row at once, since a run at a time would wait for memory each time.
    #[inline(always)]
    fn fetch(&mut self, y: usize) {
        for (first, plane) in self.cues.level(self.level).enumerate() {
            let runs = self.row[first..].iter_mut().step_by(self.inputs.len());
            for (run, x) in runs.zip(self.columns.clone().step_by(RUN)) {
                *run = *plane.run(x, y);
            }
        }
    }

    /// Adds the fetched cues of a run of pixels to `sums`, and raises the result to `least`.
    #[inline(always)]
    fn add_cues<S: Simd>(&mut self, simd: S, x: usize, least: f32, sums: &mut [Run]) {
        let runs = &self.row[(x - self.columns.start) / RUN * self.inputs.len()..];
        for (input, run) in self.inputs.iter_mut().zip(runs) {
            for (input, &value) in input.0.iter_mut().zip(run) {
                *input = f32::from(value);
            }
        }
        accumulate(simd, &self.weights, &self.inputs, least, sums);
    }
}

/// Room for whole runs and a border. It is no power of two, whose multiples share a cache set.
fn pitch(columns: &Range<usize>) -> usize {
    columns.len().next_multiple_of(RUN) + RUN + BORDER
}

/// Makes the rows of the first of `stages` that row `y` of the finer level is enlarged from.
#[simd]
fn enlarged<'s, S: Simd>(simd: S, stages: &'s mut [Stage], bias: &[f32], y: usize) -> Above<'s> {
    let (stage, coarser) = stages.split_first_mut().expect("there is a coarser level");
    let (columns, pitch) = (stage.columns.clone(), pitch(&stage.columns));
    let wanted = parents(y, stage.cues.brightness(stage.level).bounds().height);
    for y in wanted {
        if stage.rows[y % 2].0.replace(y) == Some(y) {
            continue;
        }
        let above = if coarser.is_empty() { None } else { Some(enlarged(simd, coarser, bias, y)) };
        let mut sums = [Run::ZERO; UNITS];
        stage.fetch(y);
        for x in columns.clone().step_by(RUN) {
            match above {
                Some(above) => above.blend(x, &mut sums),
                None => {
                    sums.iter_mut().zip(bias).for_each(|(sums, &bias)| *sums = Run([bias; RUN]))
                }
            }
            stage.add_cues(simd, x, f32::NEG_INFINITY, &mut sums);
            for (row, sums) in stage.sums.chunks_exact_mut(pitch).zip(&sums) {
                row[BORDER + x - columns.start..][..RUN].copy_from_slice(&sums.0);
            }
        }
        let wide = stage.rows[y % 2].1.chunks_exact_mut(2 * pitch);
        for (row, wide) in stage.sums.chunks_exact_mut(pitch).zip(wide) {
            let row = &mut row[BORDER - 1..];
            (row[0], row[columns.len() + 1]) = (row[1], row[columns.len()]);
            widen(simd, row, columns.len(), wide);
        }
    }
    let rows = wanted.map(|y| &stage.rows[y % 2].1[..]);
    Above { rows, pitch: 2 * pitch, first: 2 * columns.start }
}

impl Above<'_> {
    #[inline(always)]
    fn blend(self, x: usize, sums: &mut [Run; UNITS]) {
        for (unit, sums) in sums.iter_mut().enumerate() {
            let at = unit * self.pitch + x - self.first;
            let (near, far) = (&self.rows[0][at..][..RUN], &self.rows[1][at..][..RUN]);
            for i in 0..RUN {
                sums.0[i] = 0.75 * near[i] + 0.25 * far[i];
            }
        }
    }
}

/// Doubles the `width` of a row that has a border.
#[inline(always)]
fn widen<S: Simd>(simd: S, row: &[f32], width: usize, wide: &mut [f32]) {
    let lanes = S::f32s::LEN;
    for (x, wide) in (0..width).step_by(lanes).zip(wide.chunks_exact_mut(2 * lanes)) {
        let row = &row[x..][..lanes + 2];
        let middle = S::f32s::from_slice(simd, &row[1..=lanes]) * 0.75;
        let even = middle + S::f32s::from_slice(simd, &row[..lanes]) * 0.25;
        let odd = middle + S::f32s::from_slice(simd, &row[2..]) * 0.25;
        let (first, second) = even.interleave(odd);
        first.store_slice(&mut wide[..lanes]);
        second.store_slice(&mut wide[lanes..]);
    }
}

/// `sums = max(least, sums + weights * inputs)`, with a block of sums in registers.
#[inline(always)]
fn accumulate<S: Simd>(
    simd: S,
    weights: &[[f32; BLOCK]],
    inputs: &[Run],
    least: f32,
    sums: &mut [Run],
) {
    let lanes = S::f32s::LEN;
    let blocks = sums.as_chunks_mut::<BLOCK>().0.iter_mut();
    for (sums, weights) in blocks.zip(weights.chunks_exact(inputs.len())) {
        for at in (0..RUN).step_by(2 * lanes) {
            let mut totals = [[S::f32s::splat(simd, 0.0); 2]; BLOCK];
            for (total, sums) in totals.iter_mut().zip(&*sums) {
                *total = pair(simd, sums, at);
            }
            for (input, weights) in inputs.iter().zip(weights) {
                let [left, right] = pair(simd, input, at);
                for (total, &weight) in totals.iter_mut().zip(weights) {
                    *total = [total[0] + left * weight, total[1] + right * weight];
                }
            }
            for (total, sums) in totals.iter().zip(&mut *sums) {
                total[0].max(least).store_slice(&mut sums.0[at..][..lanes]);
                total[1].max(least).store_slice(&mut sums.0[at + lanes..][..lanes]);
            }
        }
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, run: &Run, at: usize) -> [S::f32s; 2] {
    let (left, right) = run.0[at..][..2 * S::f32s::LEN].split_at(S::f32s::LEN);
    [S::f32s::from_slice(simd, left), S::f32s::from_slice(simd, right)]
}

/// The output layer.
struct Output {
    weights: Vec<[f32; BLOCK]>,
    bias: Vec<f32>,
}

impl Output {
    fn new(layer: &DMatrix<f32>) -> Self {
        Self { weights: blocked(layer, 0..UNITS), bias: layer.column(UNITS).as_slice().to_vec() }
    }

    #[simd]
    fn vote_row<S: Simd>(
        &self,
        simd: S,
        finest: &mut Stage,
        above: Above,
        y: usize,
        with_strengths: bool,
        votes: &mut Votes,
    ) {
        let (columns, classes) = (finest.columns.clone(), self.bias.len());
        finest.fetch(y);
        let mut active = [Run::ZERO; UNITS];
        let mut scores = vec![Run::ZERO; classes.next_multiple_of(BLOCK)];
        for x in columns.clone().step_by(RUN) {
            above.blend(x, &mut active);
            finest.add_cues(simd, x, 0.0, &mut active);
            scores
                .iter_mut()
                .zip(&self.bias)
                .for_each(|(scores, &bias)| *scores = Run([bias; RUN]));
            accumulate(simd, &self.weights, &active, f32::NEG_INFINITY, &mut scores);
            let (mut top, mut best) = (scores[0].0, [0_u32; RUN]);
            for (class, scores) in (1..).zip(&scores[1..classes]) {
                for i in 0..RUN {
                    best[i] = if scores.0[i] > top[i] { class } else { best[i] };
                    top[i] = if scores.0[i] > top[i] { scores.0[i] } else { top[i] };
                }
            }
            let length = RUN.min(columns.end - x);
            votes.classes.extend(best[..length].iter().map(|&class| class as u8));
            if with_strengths {
                let mut totals = [0.0; RUN];
                for scores in &scores[..classes] {
                    for i in 0..RUN {
                        totals[i] += decay(top[i] - scores.0[i]);
                    }
                }
                votes.strengths.extend(totals[..length].iter().map(|total| 1.0 / total));
            }
        }
    }
}

/// `e^-x` to within 0.01, as `(1 - x/32)^32`, which vectorises.
#[inline(always)]
fn decay(x: f32) -> f32 {
    (0..5).fold(1.0 - x.min(16.0) / 32.0, |power, _| power * power)
}
