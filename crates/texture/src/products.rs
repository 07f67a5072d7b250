//! Sums of products of per-pixel cues, from which their covariance follows.
//!
//! Like a histogram's counts they are whole numbers, so those of an image's parts add up exactly.

use chromarank_colour::{Level, Rect};
use chromarank_pattern::Grid;
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::cell::RefCell;

/// The greatest cue. With it, 128 products fit an `i32`.
pub(crate) const MAX_CUE: i16 = 4095;

/// Pixels multiplied in one go: 128 for each lane of the narrowest vector.
const RUN: usize = 512;

/// The pairs whose products are summed. Index 0 stands for the constant 1, and `i + 1` for cue `i`,
/// so the first sum is the number of pixels and the next are the sums of the cues.
pub(crate) fn pairs(cues: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..=cues).flat_map(move |i| (i..=cues).map(move |j| (i, j)))
}

/// Cues from 0 to [`MAX_CUE`] for the pixels of a rectangle.
pub(crate) struct Cues<'a> {
    pub(crate) level: Level,
    /// First a grid that is 1 where a pixel counts, then each cue. All are 0 where it does not.
    pub(crate) grids: Vec<Grid<'a, i16>>,
}

thread_local! {
    static RUNS: RefCell<Vec<[i16; RUN]>> = RefCell::default();
}

impl Cues<'_> {
    pub(crate) fn rect(&self) -> Rect {
        self.grids[0].rect()
    }

    /// Adds the products of the pixels in `rect` to `sums`, or with `sign` -1 takes them away.
    pub(crate) fn add(&self, rect: Rect, sign: i64, sums: &mut [u64]) {
        let rect = rect.intersect(self.rect());
        if rect.area() == 0 {
            return;
        }
        RUNS.with_borrow_mut(|runs| {
            runs.resize(self.grids.len(), [0; RUN]);
            for part in rect.tiles(RUN, (RUN / rect.width).max(1)) {
                let padded = part.area().next_multiple_of(32);
                for (grid, run) in self.grids.iter().zip(runs.iter_mut()) {
                    for (row, out) in grid.rows_in(part).zip(run.chunks_exact_mut(part.width)) {
                        out.copy_from_slice(row);
                    }
                    run[part.area()..padded].fill(0);
                }
                dispatch!(self.level, simd => add_products(simd, runs, padded, sign, sums));
            }
        });
    }
}

#[simd]
fn add_products<S: Simd>(simd: S, runs: &[[i16; RUN]], len: usize, sign: i64, sums: &mut [u64]) {
    let (lanes, mut sums) = (S::i16s::LEN, sums.iter_mut());
    for (i, first) in runs.iter().enumerate() {
        for (second, sum) in runs[i..].iter().zip(&mut sums) {
            let mut total = S::i32s::splat(simd, 0);
            for (a, b) in first[..len].chunks_exact(lanes).zip(second[..len].chunks_exact(lanes)) {
                total +=
                    S::i16s::from_slice(simd, a).pairwise_dot_product(S::i16s::from_slice(simd, b));
            }
            *sum = sum.wrapping_add_signed(sign * total.pairwise_widening_add().reduce_sum());
        }
    }
}
