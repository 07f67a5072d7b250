//! The distances that rows would have had if their whole unit had been left out, in closed form.
//!
//! Take the part of `H_k` whose rows and columns belong to the unit or to classes, and sweep
//! (Gauss-Jordan) the unit's pivots, giving `M`. For row `i` of class `c`, with `n_k` counted
//! without the unit,
//!
//! ```text
//! d_k² = -M_ii - λ_i + 2 (M_ik - M_ic) - (M_kk - 2 M_kc + M_cc) - λ_k / n_k
//! ```
//!
//! This equals a refit with the same `λ` and the same scaling.
//!
//! The sweep also gives `q`, the squared distance from the mean of the unit's `m` rows of class `k`
//! to the mean of the other `n_k`. With `w = m / (m + n_k)`, leaving them out moves the focus by a
//! square of `w² q`, and `w (1 - w) q` is a jackknife's estimate of the focus's variance.
//!
//! ```text
//! q = -mean(M_ij) - λ_k / m - λ_k / n_k
//! ```

use chromarank_learn::{Result, Subset};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::exact::System;
use crate::judge::{Handicaps, LeftOut, MIN_SQUARED_DISTANCE, median};

/// Classes that share a metric also share a sweep, at least this many at a time.
const CLASSES_A_SWEEP: usize = 8;

/// With handicaps, all classes also get this many typical squared distances. Odds then follow the
/// difference of two squares more than their ratio, which columns of mere noise dilute.
const CUSHION: f64 = 3.0;

/// The sets of training rows that are left out in turn.
pub(super) struct LeaveOut<'a> {
    train: &'a Subset<'a>,
    sets: Vec<Vec<usize>>,
}

impl<'a> LeaveOut<'a> {
    pub(super) fn new(train: &'a Subset<'a>) -> Self {
        Self { train, sets: train.leave_out_sets() }
    }

    /// The rows that get distances, in the order that they get them.
    pub(super) fn scored_rows(&self) -> Vec<usize> {
        self.sets.iter().flatten().copied().collect()
    }

    /// About how many operations the sweeps for one class take.
    pub(super) fn cost(&self) -> usize {
        self.sets.iter().map(|set| set.len().pow(3)).sum()
    }

    /// Leaves out every set.
    pub(super) fn run(&self, system: &System, alpha: f64) -> Result<LeftOut> {
        Ok(self.sweep(system, alpha, false)?.0)
    }

    /// The handicaps that the classes need, and the left-out distances with those added.
    pub(super) fn levelled(&self, system: &System, alpha: f64) -> Result<(LeftOut, Handicaps)> {
        if self.train.balance().is_even() {
            return Ok((self.run(system, alpha)?, Handicaps::default()));
        }
        let (mut left_out, variances) = self.sweep(system, alpha, true)?;
        // A class that cannot be left out is one sample, which strays as far as any row does.
        let strays = left_out.iter().map(|(squares, k)| squares[*k] - variances[*k].unwrap_or(0.0));
        let stray = median(strays).unwrap_or(0.0).max(0.0);
        let excesses = variances.iter().map(|variance| variance.unwrap_or(stray)).collect();
        let handicaps = Handicaps::new(excesses, CUSHION * stray);
        handicaps.add_to(&mut left_out);
        Ok((left_out, handicaps))
    }

    /// The left-out distances and, with `jackknife`, the variance of each focus.
    fn sweep(
        &self,
        system: &System,
        alpha: f64,
        jackknife: bool,
    ) -> Result<(LeftOut, Vec<Option<f64>>)> {
        let classes: Vec<usize> = (0..system.members.len()).collect();
        let largest = self.sets.iter().map(Vec::len).fold(CLASSES_A_SWEEP, usize::max);
        let together = if alpha > 0.0 { 1 } else { largest };
        let sweep_all = |classes: &[usize]| {
            self.train.check_cancelled()?;
            let shape = match alpha > 0.0 {
                true => system.shape(classes[0], alpha)?,
                false => DMatrix::zeros(0, 0),
            };
            let own_lambda = system.own_lambda(alpha);
            let mut sweep =
                Sweep { system, shape, own_lambda, indices: Vec::new(), matrix: Vec::new() };
            let mut squares = Vec::new();
            let mut variances = vec![Vec::new(); classes.len()];
            for set in &self.sets {
                let first = squares.len();
                sweep.leave_out(self.train, set, classes, &mut squares);
                if jackknife {
                    sweep.jackknife(
                        self.train,
                        set,
                        classes,
                        &mut squares[first..],
                        &mut variances,
                    );
                }
            }
            Ok((variances, squares))
        };
        let parts: Vec<_> = classes.par_chunks(together).map(sweep_all).collect::<Result<_>>()?;
        let row = |(at, row): (usize, usize)| {
            let mut squares = Vec::with_capacity(classes.len());
            for (variances, part) in &parts {
                squares.extend(&part[at * variances.len()..][..variances.len()]);
            }
            (squares, self.train.classes()[row])
        };
        let left_out = self.scored_rows().into_iter().enumerate().map(row).collect();
        Ok((left_out, parts.into_iter().flat_map(|part| part.0).map(median).collect()))
    }
}

/// `H_k`, and room to sweep a part of it.
struct Sweep<'a> {
    system: &'a System,
    shape: DMatrix<f64>,
    own_lambda: f64,
    /// The rows of `H_k` that make up the part: a set, the classes asked for, the set's classes.
    indices: Vec<usize>,
    matrix: Vec<f64>,
}

impl Sweep<'_> {
    /// Appends the squared distances of the set's rows to the given classes.
    fn leave_out(
        &mut self,
        train: &Subset,
        set: &[usize],
        classes: &[usize],
        squares: &mut Vec<f64>,
    ) {
        let (rows, class_of) = (self.system.rows(), train.classes());
        self.indices.clear();
        self.indices.extend(set.iter().copied().chain(classes.iter().map(|class| rows + class)));
        for &row in set {
            if !self.indices[set.len()..].contains(&(rows + class_of[row])) {
                self.indices.push(rows + class_of[row]);
            }
        }
        self.gather();
        (0..set.len()).for_each(|pivot| self.sweep(pivot));

        let m = |a: usize, b: usize| self.matrix[a * self.indices.len() + b];
        for (i, &row) in set.iter().enumerate() {
            let c =
                self.indices.iter().rposition(|&index| index == rows + class_of[row]).unwrap_or(i);
            for (k, &class) in (set.len()..).zip(classes) {
                let lambda =
                    if class == class_of[row] { self.own_lambda } else { self.system.lambda };
                let removed = set.iter().filter(|&&other| class_of[other] == class).count();
                let left = (self.system.members[class].len() - removed) as f64;
                let square = -m(i, i) - lambda + 2.0 * (m(i, k) - m(i, c))
                    - (m(k, k) - 2.0 * m(k, c) + m(c, c))
                    - self.own_lambda / left;
                squares.push(square.max(MIN_SQUARED_DISTANCE));
            }
        }
    }

    /// Estimates the foci's variances from the set just left out. Its rows' distances to their own
    /// class lose the square by which that focus moved, as new rows meet the focus of all rows.
    fn jackknife(
        &self,
        train: &Subset,
        set: &[usize],
        classes: &[usize],
        squares: &mut [f64],
        variances: &mut [Vec<f64>],
    ) {
        for (k, &class) in classes.iter().enumerate() {
            let own = || (0..set.len()).filter(|&i| train.classes()[set[i]] == class);
            let (removed, all) = (own().count() as f64, self.system.members[class].len() as f64);
            if removed == 0.0 {
                continue;
            }
            let block =
                own().flat_map(|i| own().map(move |j| self.matrix[i * self.indices.len() + j]));
            let gap = -block.sum::<f64>() / removed.powi(2)
                - self.own_lambda * (1.0 / removed + 1.0 / (all - removed));
            let share = removed / all;
            variances[k].push(share * (1.0 - share) * gap);
            for i in own() {
                let square = &mut squares[i * classes.len() + k];
                *square = (*square - share * share * gap).max(MIN_SQUARED_DISTANCE);
            }
        }
    }

    fn gather(&mut self) {
        let (size, rank) = (self.indices.len(), self.shape.nrows());
        let shape = |index: usize| &self.shape.as_slice()[index * rank..][..rank];
        self.matrix.resize(size * size, 0.0);
        for (a, &first) in self.indices.iter().enumerate() {
            for (b, &second) in self.indices[..=a].iter().enumerate() {
                let value = self.system.inverse[(first, second)] + dot(shape(first), shape(second));
                self.matrix[a * size + b] = value;
                self.matrix[b * size + a] = value;
            }
        }
    }

    fn sweep(&mut self, pivot: usize) {
        let size = self.indices.len();
        let (before, rest) = self.matrix.split_at_mut(pivot * size);
        let (own, after) = rest.split_at_mut(size);
        let reciprocal = 1.0 / own[pivot];
        for row in before.chunks_exact_mut(size).chain(after.chunks_exact_mut(size)) {
            let factor = row[pivot] * reciprocal;
            row.iter_mut().zip(&*own).for_each(|(value, own)| *value -= factor * own);
            row[pivot] = factor;
        }
        own.iter_mut().for_each(|value| *value *= reciprocal);
        own[pivot] = -reciprocal;
    }
}

/// Four running sums, so that the additions do not wait for each other.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_tail), (b, b_tail)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_tail.iter().zip(b_tail).map(|(a, b)| a * b).sum::<f64>()
}
