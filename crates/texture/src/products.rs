//! Sums of products of per-pixel cues, from which their covariance follows.
//!
//! Like a histogram's counts they are whole numbers, so those of an image's parts add up exactly.

use chromarank_colour::{Level, Planes, Rect};
use chromarank_pattern::PlaneView;
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::cell::RefCell;

/// The greatest cue. With it, 128 products fit an `i32`.
const MAX_CUE: i16 = 4095;

/// The pairs whose products are summed. Index 0 stands for the constant 1, and `i + 1` for cue `i`,
/// so the first sum is the number of pixels and the next are the sums of the cues.
pub(crate) fn pairs(cues: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..=cues).flat_map(move |i| (i..=cues).map(move |j| (i, j)))
}

/// What is added to a cue before products are taken, as they need it not to be negative.
pub(crate) const LIFT: i16 = MAX_CUE / 2;

#[inline(always)]
pub(crate) fn lifted(cue: i16) -> i16 {
    cue.wrapping_add(LIFT).clamp(0, MAX_CUE)
}

/// The name of each of the [`pairs`] of these cues.
pub(crate) fn product_names(cues: impl Iterator<Item = String>) -> Vec<String> {
    let factors: Vec<String> = std::iter::once("1".into()).chain(cues).collect();
    pairs(factors.len() - 1).map(|(i, j)| format!("{}*{}", factors[i], factors[j])).collect()
}

/// Planes are multiplied in multiples of this, the lanes of the widest vector.
pub(crate) const STEP: usize = 32;

/// Cues from 0 to [`MAX_CUE`] for the pixels of a rectangle.
#[derive(Clone, Copy)]
pub(crate) struct Cues<'a> {
    pub(crate) level: Level,
    /// First a plane that is 1 where a pixel counts, then each cue. Each holds the rectangle's rows
    /// `stride` apart, is a multiple of [`STEP`] long, and is 0 wherever nothing counts.
    pub(crate) planes: &'a Planes<i16>,
    pub(crate) stride: usize,
    pub(crate) rect: Rect,
}

thread_local! {
    static PART: RefCell<Planes<i16>> = RefCell::default();
}

impl Cues<'_> {
    /// Adds the products of the pixels in `rect` to `sums`.
    pub(crate) fn add(&self, rect: Rect, sums: &mut [u64]) {
        let rect = rect.intersect(self.rect);
        if rect == self.rect {
            return dispatch!(self.level, simd => add_products(simd, self.planes, sums));
        } else if rect.area() == 0 {
            return;
        }
        PART.with_borrow_mut(|part| {
            part.reshape(rect.area().next_multiple_of(STEP), 1, self.planes.bands());
            for (cue, plane) in part.iter_mut().enumerate() {
                let rows =
                    PlaneView::new(self.planes.plane(cue), self.stride, self.rect).rows_in(rect);
                rows.zip(plane.chunks_exact_mut(rect.width))
                    .for_each(|(row, out)| out.copy_from_slice(row));
                plane[rect.area()..].fill(0);
            }
            dispatch!(self.level, simd => add_products(simd, part, sums));
        });
    }
}

#[simd]
fn add_products<S: Simd>(simd: S, planes: &Planes<i16>, sums: &mut [u64]) {
    let (lanes, cues) = (S::i16s::LEN, planes.bands());
    // Each lane of a total takes two products a step, and has room for 128.
    for start in (0..planes.width()).step_by(64 * lanes) {
        let run = start..planes.width().min(start + 64 * lanes);
        let mut sums = sums.iter_mut();
        for i in 0..cues {
            let first = planes.plane(i)[run.clone()].chunks_exact(lanes);
            // Three partners at a time, which share the loads of the first.
            for j in (i..cues).step_by(3) {
                let partner =
                    |k: usize| planes.plane((j + k).min(cues - 1))[run.clone()].chunks_exact(lanes);
                let mut totals = [S::i32s::splat(simd, 0); 3];
                for (own, (a, (b, c))) in
                    first.clone().zip(partner(0).zip(partner(1).zip(partner(2))))
                {
                    let own = S::i16s::from_slice(simd, own);
                    for (total, other) in totals.iter_mut().zip([a, b, c]) {
                        *total += own.pairwise_dot_product(S::i16s::from_slice(simd, other));
                    }
                }
                for (total, sum) in totals.into_iter().take(cues - j).zip(&mut sums) {
                    *sum += total.pairwise_widening_add().reduce_sum() as u64;
                }
            }
        }
    }
}
