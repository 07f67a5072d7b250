//! Weights for columns that separate the classes on their own.
//!
//! With `F` a column's between-class over its within-class scatter, its squared weight is
//! `1 + F² / mean(F²)`. Half of the total variance thus stays where it was, and half moves to the
//! most telling columns. That helps when few columns matter and hurts when all matter a little,
//! so inner folds decide, with the weights fitted again in each.

use chromarank_learn::gram::Products;
use chromarank_learn::maths::Real;
use chromarank_learn::{Result, Scaler, Subset, ok_unless_cancelled};

use super::Hyperparameters;
use super::exact::System;
use super::leave_out::LeaveOut;
use crate::judge::{LeftOut, Loss};

const FOLDS: usize = 5;

/// Rows enough to see whether weights help.
const TRIAL_ROWS: usize = 240;

/// Left-out rows enough to calibrate on, unless that leaves a class fewer than the second number.
const CALIBRATION_ROWS: (usize, usize) = (300, 10);

/// Keeps `F` finite for a column that is constant within each class.
const WITHIN_FLOOR: f64 = 1e-3;

/// Column weights that were found to help.
pub(super) struct Weighting {
    weights: Vec<f64>,
    seed: u64,
    /// The plain setting's left-out distances, if the trial was on all rows.
    trial: Option<LeftOut>,
    pub(super) helps_clearly: bool,
}

impl Weighting {
    pub(super) fn if_helpful(scaler: &Scaler, train: &Subset, seed: u64) -> Result<Option<Self>> {
        if train.class_count() < 2 || train.columns() < 2 {
            return Ok(None);
        }
        let sample = train.select(&train.sample(TRIAL_ROWS.max(4 * train.class_count()), seed));
        let folds = Folds::new(scaler, &sample, seed);
        // A fold too degenerate to fit is no evidence for weights.
        let Some((weighted, helps_clearly)) =
            ok_unless_cancelled(folds.left_out_if_better())?.flatten()
        else {
            return Ok(None);
        };
        let (mut sums, mut scaled) = (Sums::new(train), vec![0.0; train.columns()]);
        for (row, &class) in train.rows().iter().zip(train.classes()) {
            scaler.scale(row, 0, &mut scaled);
            sums.add(&scaled, class);
        }
        let trial = (sample.rows().len() == train.rows().len()).then_some(weighted);
        Ok(Some(Self { weights: sums.weights(), seed, trial, helps_clearly }))
    }

    pub(super) fn apply(&self, scaler: &Scaler) -> Result<Scaler> {
        scaler.clone().weighted(&self.weights).normalised()
    }

    /// Distances on inner folds of the rows that the weights were found for.
    pub(super) fn left_out(
        self,
        scaler: &Scaler,
        train: &Subset,
        setting: Hyperparameters,
    ) -> Result<LeftOut> {
        if let Some(trial) = self.trial.filter(|_| setting == Hyperparameters::PLAIN) {
            return Ok(trial);
        }
        let mut folds = Folds::new(scaler, train, self.seed);
        let (in_all, in_each) = CALIBRATION_ROWS;
        let smallest = train.members().iter().map(Vec::len).min().unwrap_or(1);
        let needed = |wanted: usize, rows: usize| (wanted * FOLDS).div_ceil(rows);
        folds.held_out.truncate(needed(in_all, train.rows().len()).max(needed(in_each, smallest)));
        folds.left_out_weighted(setting)
    }
}

/// Scaled rows, and the inner folds of them.
struct Folds<'a> {
    train: &'a Subset<'a>,
    scaled: Vec<f32>,
    held_out: Vec<Vec<usize>>,
}

impl<'a> Folds<'a> {
    fn new(scaler: &Scaler, train: &'a Subset<'a>, seed: u64) -> Self {
        let scaled = scaler.scale_rows(train.rows(), f64::INFINITY);
        Self { train, scaled, held_out: train.inner_folds(FOLDS, seed) }
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.scaled[row * self.train.columns()..][..self.train.columns()]
    }

    /// The plain setting's left-out distances with weights, if they beat those without, and
    /// whether they do so clearly.
    fn left_out_if_better(&self) -> Result<Option<(LeftOut, bool)>> {
        let gram = self.gram(&vec![1.0; self.train.columns()])?;
        let plain = self.left_out(Hyperparameters::PLAIN, |_| Ok(gram.clone()))?;
        let weighted = self.left_out_weighted(Hyperparameters::PLAIN)?;
        let (with, without) = (Loss::new(&weighted), Loss::new(&plain));
        Ok((with.mean < without.mean).then(|| (weighted, with.clearly_beats(&without))))
    }

    fn left_out_weighted(&self, setting: Hyperparameters) -> Result<LeftOut> {
        self.left_out(setting, |rest| {
            let mut sums = Sums::new(self.train);
            for &row in rest {
                sums.add(self.row(row), self.train.classes()[row]);
            }
            self.gram(&sums.weights())
        })
    }

    /// `gram` gives the Gram matrix of all rows, knowing the classes of only the listed ones.
    fn left_out(
        &self,
        setting: Hyperparameters,
        gram: impl Fn(&[usize]) -> Result<Products>,
    ) -> Result<LeftOut> {
        let mut left_out = Vec::new();
        for fold in &self.held_out {
            let rest = self.train.complement(fold);
            let (gram, rows) = (gram(&rest)?, self.train.select(&rest));
            let system = System::of_setting(&gram.select(&rest, &rest), &rows, setting)?;
            let mut metric = system.metric(setting.alpha)?;
            if !self.train.balance().is_even() {
                metric.add(&LeaveOut::new(&rows).levelled(&system, setting.alpha)?.1);
            }
            let squares =
                metric.squared_distances(&gram.select(&rest, fold).into_kernel(setting.kernel));
            left_out.extend(self.train.select(fold).label(squares));
        }
        Ok(left_out)
    }

    fn gram(&self, weights: &[f64]) -> Result<Products> {
        let weights: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
        Products::of_panels(self.train, |row, start, values| {
            let weighted = self.row(row)[start..].iter().zip(&weights[start..]);
            values.iter_mut().zip(weighted).for_each(|(value, (x, weight))| *value = x * weight);
        })
    }
}

/// Each column's sum in each class, and its sum of squares.
struct Sums {
    counts: Vec<f64>,
    of_class: Vec<Vec<f64>>,
    squares: Vec<f64>,
}

impl Sums {
    fn new(train: &Subset) -> Self {
        let (classes, squares) = (train.class_count(), vec![0.0; train.columns()]);
        Self { counts: vec![0.0; classes], of_class: vec![squares.clone(); classes], squares }
    }

    fn add(&mut self, row: &[impl Real], class: usize) {
        self.counts[class] += 1.0;
        for ((sum, square), &value) in
            self.of_class[class].iter_mut().zip(&mut self.squares).zip(row)
        {
            let value: f64 = value.into();
            *sum += value;
            *square += value * value;
        }
    }

    /// Weights under which the total variance is 1.
    fn weights(&self) -> Vec<f64> {
        let count: f64 = self.counts.iter().sum();
        let column = |(j, square): (usize, &f64)| {
            let classes = self.of_class.iter().zip(&self.counts);
            let (sum, fitted) = classes.fold((0.0, 0.0), |(sum, fitted), (sums, count)| {
                (sum + sums[j], fitted + sums[j] * sums[j] / count)
            });
            let (total, between) = (square - sum * sum / count, fitted - sum * sum / count);
            // What is left of a constant column is rounding error.
            match total > 1e-12 * square {
                true => {
                    (total / count, (between / (total - between + WITHIN_FLOOR * total)).powi(2))
                }
                false => (0.0, 0.0),
            }
        };
        let (variances, relevances): (Vec<f64>, Vec<f64>) =
            self.squares.iter().enumerate().map(column).unzip();
        let plain = variances.iter().sum::<f64>().max(1e-100);
        let weighted =
            variances.iter().zip(&relevances).map(|(v, r)| v * r).sum::<f64>().max(1e-100);
        relevances
            .iter()
            .map(|relevance| (0.5 / plain + 0.5 * relevance / weighted).sqrt())
            .collect()
    }
}
