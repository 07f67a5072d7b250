//! Counts for a lattice of square windows, each exactly those of that window cut out.
//!
//! Overlapping windows share their work, as in an integral image. The windows' edges cut the
//! columns into stripes, each with a histogram of all rows so far. Summing those from the left at
//! each top or bottom edge gives the counts up to a corner, and four corners give a window. Each
//! pixel is counted once, however small the stride.

use crate::encoder::{Block, Encoded};
use crate::{Extractor, TextureError};
use chromarank_colour::{Image, Rect};
use std::ops::Range;

impl Extractor {
    /// The counts of each window of that `side` with its corner at one of `xs` and one of `ys`,
    /// row by row. Both lists ascend, and every window lies in the image.
    pub fn window_counts(
        &self,
        image: &Image,
        side: usize,
        xs: &[usize],
        ys: &[usize],
    ) -> Result<Vec<Vec<u64>>, TextureError> {
        self.accept(image)?;
        let overlapping = xs.len() * ys.len() * side * side > 3 * image.bounds().area() / 2;
        let is_local = !self.needs_moments() && self.encoder.pooling().is_none();
        let shared = |at: &usize| overlapping && is_local && at.is_multiple_of(self.alignment());
        let shared_xs: Vec<_> = xs.iter().copied().filter(shared).collect();
        let shared_ys: Vec<_> = ys.iter().copied().filter(shared).collect();
        let mut slid = self.slide(image, side, &shared_xs, &shared_ys).into_iter();
        let corners = ys.iter().flat_map(|&y| xs.iter().map(move |&x| (x, y)));
        corners
            .map(|(x, y)| {
                if shared(&x) && shared(&y) {
                    return Ok(slid.next().expect("one for each shared corner"));
                }
                let window = image.crop(Rect { x, y, width: side, height: side });
                self.count_part(&window, window.bounds(), &self.moments(&window))
            })
            .collect()
    }

    fn slide(&self, image: &Image, side: usize, xs: &[usize], ys: &[usize]) -> Vec<Vec<u64>> {
        let mut windows = vec![vec![0; self.bins()]; xs.len() * ys.len()];
        if windows.is_empty() {
            return windows;
        }
        let spans: Vec<_> = self.spans().collect();
        self.encoder.encode(&self.tile(image, image.bounds(), [0.0; 3]), &mut |index, encoded| {
            let block = &self.blocks()[index];
            if side < block.least_side() {
                return;
            }
            let inner = |at: &usize| {
                at / block.scale + block.reach..(at + side) / block.scale - block.reach
            };
            let columns: Vec<_> = xs.iter().map(inner).collect();
            let mut stripes = Stripes::new(&columns, block);
            let edges = |(row, rows): (usize, Range<usize>)| [(rows.start, row), (rows.end, row)];
            let mut edges: Vec<_> = ys.iter().map(inner).enumerate().flat_map(edges).collect();
            edges.sort_unstable();
            for (y, row) in edges {
                stripes.extend_to(y, encoded);
                for (columns, window) in columns.iter().zip(&mut windows[row * xs.len()..]) {
                    stripes.less(columns, &mut window[spans[index].clone()]);
                }
            }
        });
        windows
    }
}

struct Stripes<'a> {
    block: &'a Block,
    edges: Vec<usize>,
    /// The row at which counting has stopped.
    reached: Option<usize>,
    /// The block's bins, and one more for pixels that do not count.
    slots: usize,
    /// The counts of each stripe.
    each: Vec<u64>,
    /// For each edge, the sum of the stripes to its left.
    running: Vec<u64>,
}

impl<'a> Stripes<'a> {
    fn new(columns: &[Range<usize>], block: &'a Block) -> Self {
        let mut edges: Vec<_> = columns.iter().flat_map(|span| [span.start, span.end]).collect();
        edges.sort_unstable();
        edges.dedup();
        let slots = block.bins() + 1;
        let each = vec![0; edges.len() * slots];
        Self { block, edges, reached: None, slots, running: each.clone(), each }
    }

    fn extend_to(&mut self, y: usize, encoded: Encoded) {
        let (slots, rows) = (self.slots, self.reached.unwrap_or(y)..y);
        self.reached = Some(y);
        for (stripe, edges) in self.each.chunks_exact_mut(slots).zip(self.edges.windows(2)) {
            let rect = Rect::spanning(edges[0]..edges[1], rows.clone());
            match encoded {
                Encoded::Keys(keys) => self.block.bin_map().count(keys.rows_in(rect), stripe),
                Encoded::Cues(cues) => cues.add(rect, stripe),
            }
        }
        for (edge, stripe) in self.each.chunks_exact(slots).enumerate().take(self.edges.len() - 1) {
            let (before, after) = self.running[edge * slots..].split_at_mut(slots);
            for ((after, before), count) in after.iter_mut().zip(before).zip(stripe) {
                *after = *before + count;
            }
        }
    }

    /// Replaces `counts` by those of the columns so far, less `counts`: those above the window.
    fn less(&self, columns: &Range<usize>, counts: &mut [u64]) {
        let up_to =
            |x: usize| &self.running[self.edges.partition_point(|&edge| edge < x) * self.slots..];
        for ((count, end), start) in
            counts.iter_mut().zip(up_to(columns.end)).zip(up_to(columns.start))
        {
            *count = end - start - *count;
        }
    }
}
