//! From screened distances to an exact winner.

use chromarank_learn::{Calibration, Scores, Subset};
use rayon::prelude::*;

use super::screen::{Block, error_bound};

/// Rows on each side of one block of distances.
const BLOCK_ROWS: usize = 288;

/// At most this many training rows are left out in turn to calibrate.
const CALIBRATION_ROWS: usize = 300;

/// Training rows, ready to be searched.
pub(super) struct Neighbours<'a> {
    pub(super) rows: &'a [&'a [f64]],
    pub(super) classes: &'a [usize],
    pub(super) class_count: usize,
    /// The largest [`error_bound`] of a row.
    pub(super) error: f64,
}

impl Neighbours<'_> {
    /// Scores queries block by block, so that memory does not grow with either set.
    ///
    /// A query meets only the training rows for which `allowed(query, row)` holds.
    pub(super) fn scores(
        &self,
        queries: &[&[f64]],
        allowed: impl Fn(usize, usize) -> bool + Sync,
    ) -> Vec<Scores> {
        let block_scores = |(at, queries): (usize, &[&[f64]])| {
            let (block, first) = (Block::new(queries), at * BLOCK_ROWS);
            let mut minima = vec![f32::INFINITY; queries.len() * self.class_count];
            for (start, rows) in (0..).step_by(BLOCK_ROWS).zip(self.rows.chunks(BLOCK_ROWS)) {
                let distances = Block::new(rows).distances(rows.len(), &block, 0..queries.len());
                let runs = minima.chunks_mut(self.class_count).zip(distances.chunks(rows.len()));
                for (query, (minima, distances)) in (first..).zip(runs) {
                    for (row, &distance) in (start..).zip(distances) {
                        if distance < minima[self.classes[row]] && allowed(query, row) {
                            minima[self.classes[row]] = distance;
                        }
                    }
                }
            }
            let each = (first..).zip(queries).zip(minima.chunks(self.class_count));
            let settle = |((index, query), minima): ((usize, &&[f64]), &[f32])| {
                let minima = minima.iter().map(|&minimum| minimum.into()).collect();
                self.settle(query, error_bound(query), minima, |row, _| allowed(index, row))
            };
            each.map(settle).collect::<Vec<_>>()
        };
        queries.par_chunks(BLOCK_ROWS).enumerate().flat_map_iter(block_scores).collect()
    }

    /// Calibrates on these rows, which are those of `train`, perhaps scaled.
    pub(super) fn calibrate(&self, train: &Subset) -> Calibration {
        let ids = train.leave_out_ids();
        calibrate(train, |left_out| {
            let queries: Vec<_> = left_out.iter().map(|&row| self.rows[row]).collect();
            self.scores(&queries, |query, row| ids[left_out[query]] != ids[row])
        })
    }

    /// Scores one query from its screened distance to each class. `may_be_within(row, d)` is false
    /// for rows that are not allowed, and may be so for those screened as farther than `d`.
    ///
    /// Costs are distances over the second least. Classes behind the third count as level with it,
    /// which saves an exponential for each of them.
    pub(super) fn settle(
        &self,
        query: &[f64],
        query_error: f64,
        mut distances: Vec<f64>,
        may_be_within: impl Fn(usize, f64) -> bool,
    ) -> Scores {
        let mut least = three_least(&distances);
        let doubtful = least[0] + 2.0 * (self.error + query_error);
        if least[1] <= doubtful {
            let close: Vec<bool> = distances.iter().map(|&distance| distance <= doubtful).collect();
            distances
                .iter_mut()
                .filter(|distance| **distance <= doubtful)
                .for_each(|d| *d = f64::INFINITY);
            for (index, (row, &class)) in self.rows.iter().zip(self.classes).enumerate() {
                if close[class] && may_be_within(index, doubtful) {
                    distances[class] = distances[class].min(exact_distance(query, row));
                }
            }
            least = three_least(&distances);
        }
        let [first, second, third] = least;
        let scale = if second.is_normal() { second } else { 1.0 };
        let unit = scale.recip();
        let farthest = third.min(scale * 1e3).max(first.next_up());
        // Subtracting the least first keeps the winner's lead from being rounded away.
        let cost =
            |distance: f64| (if distance < farthest { distance } else { farthest } - first) * unit;
        distances.iter_mut().for_each(|distance| *distance = cost(*distance));
        Scores { costs: distances, novelty: first }
    }
}

/// Calibrates on evenly spaced training rows, each of which `score` must leave out with its unit.
pub(super) fn calibrate(
    train: &Subset,
    score: impl FnOnce(&[usize]) -> Vec<Scores>,
) -> Calibration {
    let (all, count) = (train.rows().len(), train.rows().len().min(CALIBRATION_ROWS));
    let rows: Vec<usize> = (0..count).map(|at| at * all / count).collect();
    let mut left_out = train.select(&rows).label(score(&rows));
    left_out.retain(|(scores, _)| scores.novelty.is_finite());
    Calibration::fit(&left_out)
}

fn exact_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

fn three_least(values: &[f64]) -> [f64; 3] {
    let mut least = [f64::INFINITY; 3];
    for &value in values {
        let [first, second, third] = least;
        if value < third {
            least = [first.min(value), second.min(first.max(value)), second.max(value)];
        }
    }
    least
}
