//! Smooths the votes within regions, but not across edges, by He, Sun and Tang's guided filter.
//!
//! Around each cell of pixels, a class's share of the votes is fitted as a line in the brightness.
//! A pixel's support for the class is that line at its own brightness.

use crate::sweep::{RUN, Votes};
use crate::{NO_CLASS, Tile};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use std::hint::select_unpredictable;

/// The side of a cell.
pub(crate) const CELL: usize = 8;

/// Brightness that varies less than this is noise: 5 squared levels, at four units a level.
const NOISE: f64 = 5.0 * 16.0;

/// Brightness is counted from mid-grey, which keeps the lines' offsets small.
const GREY: i16 = 512;

/// Some numbers for each cell, row by row.
pub(crate) struct Cells {
    pub(crate) values: Vec<f64>,
    pub(crate) columns: usize,
    pub(crate) depth: usize,
}

impl Cells {
    /// By the kernel (1, 2, 1) along both axes, with nothing beyond the edges.
    fn blurred(mut self) -> Self {
        let (length, depth) = (self.columns * self.depth, self.depth);
        let blur = |values: &mut [f64], step: usize| {
            let old = values.to_vec();
            values.iter_mut().for_each(|value| *value *= 2.0);
            values[step..].iter_mut().zip(&old).for_each(|(value, before)| *value += before);
            values.iter_mut().zip(&old[step..]).for_each(|(value, after)| *value += after);
        };
        self.values.chunks_exact_mut(length).for_each(|row| blur(row, depth));
        blur(&mut self.values, length);
        self
    }

    /// One of its numbers along one of its rows, interpolated at each pixel.
    fn spread(&self, row: usize, index: usize, pixels: &mut [f32]) {
        let at = |column: usize| {
            let cell = row * self.columns + column.min(self.columns - 1);
            self.values[cell * self.depth + index] as f32
        };
        for (column, pixels) in pixels.as_chunks_mut::<CELL>().0.iter_mut().enumerate() {
            let [before, own, after] = [column.saturating_sub(1), column, column + 1].map(at);
            *pixels = std::array::from_fn(|i| {
                own + offset(i) * (if 2 * i < CELL { before } else { after } - own)
            });
        }
    }
}

/// How far a pixel lies from the middle of its cell, in cells.
fn offset(pixel: usize) -> f32 {
    (((pixel % CELL) as f32 + 0.5) / CELL as f32 - 0.5).abs()
}

/// Interpolates cells bilinearly, a row of pixels at a time.
pub(crate) struct Interpolation {
    cells: Cells,
    /// An even and an odd row of cells, each number in turn at every pixel.
    rows: [(Option<usize>, Vec<f32>); 2],
}

impl Interpolation {
    pub(crate) fn new(cells: Cells) -> Self {
        let rows = [(); 2].map(|()| (None, vec![0.0; cells.depth * cells.columns * CELL]));
        Self { cells, rows }
    }

    /// Each number in turn, at every pixel of row `y`, and then slack for one run.
    #[inline(always)]
    pub(crate) fn row(&mut self, y: usize, out: &mut Vec<f32>) {
        let Self { cells, rows } = self;
        let last = cells.values.len() / (cells.columns * cells.depth) - 1;
        let own = y / CELL;
        let other = if 2 * (y % CELL) < CELL { own.saturating_sub(1) } else { last.min(own + 1) };
        for row in [own, other] {
            let (held, pixels) = &mut rows[row % 2];
            if held.replace(row) != Some(row) {
                let numbers = pixels.chunks_exact_mut(cells.columns * CELL).enumerate();
                numbers.for_each(|(index, pixels)| cells.spread(row, index, pixels));
            }
        }
        let (own, other, share) = (&rows[own % 2].1, &rows[other % 2].1, offset(y));
        out.resize(own.len() + RUN, 0.0);
        for ((out, own), other) in out.iter_mut().zip(own).zip(other) {
            *out = own + share * (other - own);
        }
    }
}

/// What the neighbours say of a run of pixels.
pub(crate) struct Support {
    /// The index of its first pixel among the votes, and how many of its pixels there are.
    pub(crate) start: usize,
    pub(crate) length: usize,
    /// Each pixel's own vote, and the support for it.
    pub(crate) voted: [u32; RUN],
    pub(crate) own: [f32; RUN],
    /// The class with the most support, and that support.
    pub(crate) best: [u32; RUN],
    pub(crate) top: [f32; RUN],
}

/// Gives `take` the support of the tile's own pixels, row by row.
pub(crate) fn for_each_run(tile: &Tile, votes: &Votes, classes: usize, take: impl FnMut(&Support)) {
    let lines = Interpolation::new(lines(tile, votes, classes));
    dispatch!(tile.simd(), simd => support_runs(simd, tile, votes, lines, take));
}

#[simd]
fn support_runs<S: Simd>(
    _: S,
    tile: &Tile,
    votes: &Votes,
    mut lines: Interpolation,
    mut take: impl FnMut(&Support),
) {
    let (own, pitch) = (tile.own().relative_to(votes.rect), lines.cells.columns * CELL);
    let (depth, mut row) = (lines.cells.depth, Vec::new());
    for y in own.rows() {
        lines.row(y, &mut row);
        for x in own.columns().step_by(RUN) {
            let (start, length) = (y * votes.rect.width + x, RUN.min(own.x + own.width - x));
            let brightness =
                tile.cues().brightness(0).run::<RUN>(votes.rect.x + x, votes.rect.y + y);
            let (mut voted, mut values) = ([0; RUN], [0.0; RUN]);
            for (i, &vote) in votes.classes[start..][..RUN].iter().enumerate() {
                (voted[i], values[i]) =
                    (u32::from(vote), f32::from(brightness[i]) - f32::from(GREY));
            }
            let (mut own, mut best, mut top) = ([0.0; RUN], [0; RUN], [f32::MIN; RUN]);
            for class in 0..depth as u32 / 2 {
                let line = &row[2 * class as usize * pitch + x..];
                let (offsets, slopes) = (&line[..RUN], &line[pitch..][..RUN]);
                for i in 0..RUN {
                    let share = offsets[i] + slopes[i] * values[i];
                    own[i] = select_unpredictable(voted[i] == class, share, own[i]);
                    best[i] = select_unpredictable(share > top[i], class, best[i]);
                    top[i] = select_unpredictable(share > top[i], share, top[i]);
                }
            }
            take(&Support { start, length, voted, own, best, top });
        }
    }
}

/// Each cell's offset and slope for each class.
fn lines(tile: &Tile, votes: &Votes, classes: usize) -> Cells {
    let sums = dispatch!(tile.simd(), simd => sums(simd, tile, votes, classes)).blurred();
    let mut values = Vec::with_capacity(sums.values.len());
    for cell in sums.values.chunks_exact(sums.depth) {
        let (by_class, squares) = cell.as_chunks::<2>();
        let [count, total] =
            by_class.iter().fold([0.0; 2], |all, it| [all[0] + it[0], all[1] + it[1]]);
        let each = 1.0 / count.max(1.0);
        let mean = total * each;
        let gain = each / (squares[0] * each - mean * mean + NOISE);
        for [count, total] in by_class {
            let slope = (total - count * mean) * gain;
            values.extend([count * each - slope * mean, slope]);
        }
    }
    let mut lines = Cells { values, depth: 2 * classes, ..sums }.blurred();
    // The offsets of a cell that has votes add up to 1, so their sum is the weight of the blur.
    for cell in lines.values.chunks_exact_mut(lines.depth) {
        let each = 1.0 / cell.iter().step_by(2).sum::<f64>().max(1.0);
        cell.iter_mut().for_each(|value| *value *= each);
    }
    lines
}

/// For each cell: the votes of each class and their brightness, then the squared brightness.
#[simd]
fn sums<S: Simd>(_: S, tile: &Tile, votes: &Votes, classes: usize) -> Cells {
    let (rect, depth) = (votes.rect, 2 * classes + 1);
    let (columns, mut values) = (rect.width.div_ceil(CELL), Vec::new());
    let pitch = columns * CELL;
    // Down the columns first, which vectorises. The sums are whole numbers, and so exact.
    let mut down = vec![0_i32; depth * pitch];
    for band in rect.tiles(rect.width, CELL) {
        down.fill(0);
        let (by_class, squares) = down.split_at_mut((depth - 1) * pitch);
        for y in band.rows() {
            let voted = &votes.classes[(y - rect.y) * rect.width..][..rect.width];
            let brightness = &tile.cues().brightness(0).row(y)[rect.columns()];
            let pixels =
                voted.iter().zip(brightness).map(|(&vote, &it)| (vote, i32::from(it - GREY)));
            for (square, (vote, value)) in squares.iter_mut().zip(pixels.clone()) {
                *square += if vote == NO_CLASS { 0 } else { value * value };
            }
            for (class, sums) in (0..).zip(by_class.chunks_exact_mut(2 * pitch)) {
                let (counts, totals) = sums.split_at_mut(pitch);
                for ((count, total), (vote, value)) in
                    counts.iter_mut().zip(totals).zip(pixels.clone())
                {
                    *count += i32::from(vote == class);
                    *total += if vote == class { value } else { 0 };
                }
            }
        }
        for x in (0..pitch).step_by(CELL) {
            let across = |sums: &[i32]| f64::from(sums[x..][..CELL].iter().sum::<i32>());
            values.extend(down.chunks_exact(pitch).map(across));
        }
    }
    Cells { values, columns, depth }
}
