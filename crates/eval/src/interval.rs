//! 95% intervals.
//!
//! Repeating splits does not make more samples. So an interval for new samples first averages
//! each sample's outcomes, and then takes units (groups, or sets of identical samples) as the
//! independent draws.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A 95% interval. It is serialised as `[low, high]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl From<[f64; 2]> for Interval {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl From<Interval> for [f64; 2] {
    fn from(interval: Interval) -> Self {
        [interval.low, interval.high]
    }
}

impl Interval {
    /// The normal interval for the mean of accuracies, if there are at least two.
    pub(crate) fn of_mean(accuracies: &[f64]) -> Option<Self> {
        let error = accuracies.std_dev() / (accuracies.len() as f64).sqrt();
        error.is_finite().then(|| Self::around(accuracies.mean(), Z * error, 0.0))
    }

    /// Wilson's interval, for as many independent samples as would give the estimate's variance.
    pub(crate) fn of_proportion(estimate: &Estimate) -> Self {
        let (p, units) = (estimate.mean, estimate.units as f64);
        let matching = p * (1.0 - p) / estimate.variance;
        // With no variance to go by, each unit counts once.
        let n =
            if matching.is_normal() { matching.clamp(1.0, estimate.samples as f64) } else { units };
        let spread = Z * Z / n;
        let half = (spread * p * (1.0 - p) + spread * spread / 4.0).sqrt() / (1.0 + spread);
        let interval = Self::around((p + spread / 2.0) / (1.0 + spread), half, 0.0);
        Self { low: interval.low.min(p), high: interval.high.max(p) }
    }

    /// Student's interval for a difference of accuracies, and the two-sided p-value of zero.
    pub(crate) fn of_difference(estimate: &Estimate) -> (Self, f64) {
        let Ok(student) = StudentsT::new(0.0, 1.0, estimate.units as f64 - 1.0) else {
            return ([-1.0, 1.0].into(), 1.0);
        };
        let error = estimate.variance.sqrt();
        let t = if estimate.mean == 0.0 { 0.0 } else { estimate.mean.abs() / error };
        // However alike their differences are, so many units could all agree by chance.
        let p_value = (2.0 * student.sf(t)).max(0.5_f64.powf(estimate.units as f64 - 1.0));
        (Self::around(estimate.mean, student.inverse_cdf(0.975) * error, -1.0), p_value)
    }

    fn around(centre: f64, half: f64, least: f64) -> Self {
        Self { low: (centre - half).max(least), high: (centre + half).min(1.0) }
    }
}

/// A mean over outcomes, and its variance with units as the independent draws.
pub(crate) struct Estimate {
    pub(crate) mean: f64,
    variance: f64,
    samples: usize,
    units: usize,
}

impl Estimate {
    /// Takes (row, value) pairs, and the unit of each row.
    pub(crate) fn new(values: impl Iterator<Item = (usize, f64)>, units: &[usize]) -> Self {
        let mut of_row = vec![(0.0, 0.0); units.len()];
        for (row, value) in values {
            of_row[row] = (of_row[row].0 + value, of_row[row].1 + 1.0);
        }
        let (mut of_unit, mut samples) = (BTreeMap::<usize, (f64, f64)>::new(), 0);
        for (&(sum, count), &unit) in of_row.iter().zip(units).filter(|(row, _)| row.1 > 0.0) {
            let totals = of_unit.entry(unit).or_default();
            *totals = (totals.0 + sum, totals.1 + count);
            samples += 1;
        }
        let total: f64 = of_unit.values().map(|unit| unit.1).sum();
        let mean = of_unit.values().map(|unit| unit.0).sum::<f64>() / total;
        let squares: f64 = of_unit.values().map(|(sum, count)| (sum - mean * count).powi(2)).sum();
        let draws = of_unit.len() as f64;
        let variance = squares / (total * total) * draws / (draws - 1.0);
        Self { mean, variance, samples, units: of_unit.len() }
    }
}
