//! How settings are compared: by a smoothed count of errors on left-out rows.
//!
//! A row's margin is `(other - own) / (other + own)`, from its distances to its own class and to
//! the nearest other. Its loss is `Phi(-margin / h)`, with Silverman's bandwidth
//! `h = 1.06 sd(margins) N^-0.2`. Rows are weighted so that the classes count equally, or else
//! never answering a rare class would cost next to nothing.

use std::f64::consts::SQRT_2;

use chromarank_learn::Balance;
use statrs::function::erf::erfc;
use statrs::statistics::Statistics;

use super::LeftOut;

/// A richer model costs time and space, so it must cut the loss by at least this share.
const MIN_GAIN: f64 = 0.03;

/// The loss on each left-out row.
pub(crate) struct Loss {
    rows: Vec<f64>,
    pub(crate) mean: f64,
    /// The count of errors, weighted but not smoothed.
    pub(crate) errors: f64,
    /// The standard deviation of that count.
    deviation: f64,
}

impl Loss {
    pub(crate) fn new(left_out: &LeftOut) -> Self {
        let margin = |(squares, class): &(Vec<f64>, usize)| {
            let others = squares[..*class].iter().chain(&squares[class + 1..]);
            let (own, other) =
                (squares[*class].sqrt(), others.copied().fold(f64::MAX, f64::min).sqrt());
            (other - own) / (other + own)
        };
        let margins: Vec<f64> = left_out.iter().map(margin).collect();
        let bandwidth = 1.06 * (&margins).std_dev().max(1e-12) * (margins.len() as f64).powf(-0.2);
        let balance = Balance::of(left_out.iter().map(|row| row.1));
        let weighted = margins.iter().zip(left_out.iter().map(|row| balance.weight(row.1)));
        let loss = |(margin, weight): (&f64, f64)| weight * erfc(margin / bandwidth / SQRT_2) / 2.0;
        let rows: Vec<f64> = weighted.clone().map(loss).collect();
        let wrong = weighted.filter(|&(&margin, _)| margin <= 0.0).map(|(_, weight)| weight);
        Self {
            mean: (&rows).mean(),
            rows,
            errors: wrong.clone().sum(),
            deviation: wrong.map(|weight| weight * weight).sum::<f64>().sqrt(),
        }
    }

    /// Whether it makes fewer errors by the standard deviation of the other's count.
    pub(crate) fn errs_clearly_less(&self, other: &Self) -> bool {
        self.errors < other.errors && self.errors <= other.errors - other.deviation
    }

    /// Whether this loss is the lower by more than a standard error of the paired differences,
    /// and by enough to matter.
    pub(crate) fn clearly_beats(&self, other: &Self) -> bool {
        other.mean - self.mean > self.error_of_gain(other).max(MIN_GAIN * other.mean)
    }

    /// Whether it is the lower by that many standard errors, and by at least `margin`.
    pub(crate) fn beats_by(&self, other: &Self, errors: f64, margin: f64) -> bool {
        other.mean - self.mean > margin.max(errors * self.error_of_gain(other))
    }

    fn error_of_gain(&self, other: &Self) -> f64 {
        let gains = other.rows.iter().zip(&self.rows).map(|(old, new)| old - new);
        gains.std_dev() / (self.rows.len() as f64).sqrt()
    }
}
