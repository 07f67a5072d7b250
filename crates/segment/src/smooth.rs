//! Smooths the votes within regions, but not across edges, by He, Sun and Tang's guided filter.
//!
//! Around each cell of pixels, a class's share of the votes is fitted as a line in the brightness.
//! A pixel's support for the class is that line at its own brightness.

use crate::sweep::Votes;
use crate::{NO_CLASS, Tile};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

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

    /// Each number in turn, at every pixel of row `y`.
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
        out.resize(own.len(), 0.0);
        for ((out, own), other) in out.iter_mut().zip(own).zip(other) {
            *out = own + share * (other - own);
        }
    }
}

/// What the neighbours say of the pixels of one row.
#[derive(Default)]
pub(crate) struct Support {
    /// The class with the most support, and that support.
    pub(crate) best: Vec<u32>,
    pub(crate) top: Vec<f32>,
    /// The support for the pixel's own vote.
    pub(crate) own: Vec<f32>,
}

/// Gives `take` each of the tile's own rows: where it starts among the votes, and its support.
pub(crate) fn for_each_row(
    tile: &Tile,
    votes: &Votes,
    classes: usize,
    take: impl FnMut(usize, &Support),
) {
    let lines = Interpolation::new(lines(tile, votes, classes));
    dispatch!(tile.simd, simd => support_rows(simd, tile, votes, lines, take));
}

#[simd]
fn support_rows<S: Simd>(
    _: S,
    tile: &Tile,
    votes: &Votes,
    mut lines: Interpolation,
    mut take: impl FnMut(usize, &Support),
) {
    let (own, pitch) = (tile.own.relative_to(votes.rect), lines.cells.columns * CELL);
    let (width, mut row) = (own.width, Vec::new());
    let mut support =
        Support { best: vec![0; width], top: vec![0.0; width], own: vec![0.0; width] };
    for y in own.rows() {
        lines.row(y, &mut row);
        let start = y * votes.rect.width + own.x;
        let voted = &votes.classes[start..][..width];
        let brightness = &tile.cues.brightness(0).row(votes.rect.y + y)[tile.own.x..][..width];
        support.top.fill(f32::NEG_INFINITY);
        let (best, top) = (&mut support.best[..width], &mut support.top[..width]);
        let backing = &mut support.own[..width];
        for (class, line) in (0..).zip(row.chunks_exact(2 * pitch)) {
            let (offsets, slopes) = (&line[own.x..][..width], &line[pitch + own.x..][..width]);
            for x in 0..width {
                let share = offsets[x] + slopes[x] * f32::from(brightness[x] - GREY);
                best[x] = if share > top[x] { class } else { best[x] };
                top[x] = if share > top[x] { share } else { top[x] };
                backing[x] = if u32::from(voted[x]) == class { share } else { backing[x] };
            }
        }
        take(start, &support);
    }
}

/// Each cell's offset and slope for each class.
fn lines(tile: &Tile, votes: &Votes, classes: usize) -> Cells {
    let sums = dispatch!(tile.simd, simd => sums(simd, tile, votes, classes)).blurred();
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
            let brightness = &tile.cues.brightness(0).row(y)[rect.columns()];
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
