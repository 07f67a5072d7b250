//! Counts for a lattice of square windows, each exactly those of that window cut out.
//!
//! Overlapping windows share their work. Keys are computed once. The windows' edges cut the
//! columns into stripes, each with a histogram of the rows in the current window, so going down
//! a row of windows only adds the rows that enter and removes those that leave. A window is then
//! the difference of two running sums over the stripes. Each pixel is touched twice, however
//! small the stride.

use crate::coder::{Block, Marks, Sums};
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
        let shared = |at: &usize| {
            overlapping && !self.needs_moments() && at.is_multiple_of(self.alignment())
        };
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
        self.encode(image, image.bounds(), [0.0; 3], &mut |index, marks| {
            let block = &self.blocks()[index];
            if side < block.least_side() {
                return;
            }
            let inner = |at: &usize| {
                at / block.scale + block.reach..(at + side) / block.scale - block.reach
            };
            let columns: Vec<_> = xs.iter().map(inner).collect();
            let mut stripes = Stripes::new(&columns, block);
            for (rows, windows) in ys.iter().map(inner).zip(windows.chunks_mut(xs.len())) {
                stripes.move_to(rows, marks);
                for (columns, window) in columns.iter().zip(windows) {
                    stripes.between(columns, &mut window[spans[index].clone()]);
                }
            }
        });
        windows
    }
}

struct Stripes<'a> {
    block: &'a Block,
    edges: Vec<usize>,
    rows: Range<usize>,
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
        Self { block, edges, rows: 0..0, slots, running: each.clone(), each }
    }

    fn move_to(&mut self, rows: Range<usize>, marks: Marks) {
        let slots = self.slots;
        let leaving = self.rows.start..self.rows.end.min(rows.start);
        let entering = self.rows.end.max(rows.start)..rows.end;
        for (stripe, edges) in self.each.chunks_exact_mut(slots).zip(self.edges.windows(2)) {
            for (rows, sign) in [(leaving.clone(), -1), (entering.clone(), 1)] {
                let rect = Rect::spanning(edges[0]..edges[1], rows);
                match (marks, &self.block.sums) {
                    (Marks::Keys(keys), Sums::Keys(fold)) => {
                        keys.rows_in(rect).flatten().for_each(|&key| {
                            let count = &mut stripe[fold.bin(key).min(slots - 1)];
                            *count = count.wrapping_add_signed(sign);
                        })
                    }
                    (Marks::Cues(cues), _) => cues.add(rect, sign, stripe),
                    (Marks::Keys(_), Sums::Products(_)) => {
                        unreachable!("keys belong to histograms")
                    }
                }
            }
        }
        self.rows = rows;
        for (edge, stripe) in self.each.chunks_exact(slots).enumerate().take(self.edges.len() - 1) {
            let (before, after) = self.running[edge * slots..].split_at_mut(slots);
            for ((after, before), count) in after.iter_mut().zip(before).zip(stripe) {
                *after = *before + count;
            }
        }
    }

    fn between(&self, columns: &Range<usize>, counts: &mut [u64]) {
        let up_to =
            |x: usize| &self.running[self.edges.partition_point(|&edge| edge < x) * self.slots..];
        for ((count, end), start) in
            counts.iter_mut().zip(up_to(columns.end)).zip(up_to(columns.start))
        {
            *count = end - start;
        }
    }
}
