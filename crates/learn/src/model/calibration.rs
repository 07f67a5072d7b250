//! From raw scores to probabilities and `unknown`.

use serde::{Deserialize, Serialize};

use crate::maths::sum_of;
use crate::{Error, Prediction, Result, Verdict};

/// The share of rows like the training data that count as known.
const KNOWN_SHARE: f64 = 0.95;

/// Bounds on the logarithm of the sharpness, in units of the mean lead of the best class.
const LOG_SHARPNESS: (f64, f64) = (-5.0, 7.0);

/// Past this exponent a rival's probability is lost in the rounding of the winner's.
const NEGLIGIBLE: f64 = 40.0;

/// What a classifier computes for a row before calibration.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// One cost a class. The least wins, and the first class wins a tie.
    pub costs: Vec<f64>,
    /// Grows as the row gets less like the training data. Never negative.
    pub novelty: f64,
}

impl Scores {
    /// The winning class.
    pub fn best(&self) -> usize {
        let costs = &self.costs;
        (1..costs.len())
            .fold(0, |best, class| if costs[class] < costs[best] { class } else { best })
    }

    /// The least cost among the other classes, or infinity if there is none.
    pub fn best_cost_except(&self, class: usize) -> f64 {
        let others = self.costs[..class].iter().chain(&self.costs[class + 1..]);
        others.fold(f64::INFINITY, |least, &cost| if cost < least { cost } else { least })
    }

    /// How far each losing class is behind, as (gap, classes in a row with that gap).
    fn gaps(&self) -> Vec<(f64, f64)> {
        let best = self.best();
        let losers = [&self.costs[..best], &self.costs[best + 1..]];
        let runs = losers.into_iter().flat_map(|costs| costs.chunk_by(|a, b| a == b));
        runs.map(|run| (run[0] - self.costs[best], run.len() as f64)).collect()
    }
}

/// The two numbers that turn [`Scores`] into a [`Prediction`].
///
/// Class `k` gets a probability proportional to `exp(-sharpness × cost_k)`. The sharpness makes
/// the mean confidence on left-out rows equal their accuracy, taken as `(right + ½) / (rows + 1)`
/// so that a faultless run does not claim certainty. The threshold of novelty is the left-out
/// rows' 95th percentile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    sharpness: f64,
    threshold: f64,
}

impl Calibration {
    /// Fits to the scores and true classes of rows that the scoring model did not see.
    pub fn fit(left_out: &[(Scores, usize)]) -> Self {
        let mut novelties: Vec<f64> = left_out.iter().map(|(scores, _)| scores.novelty).collect();
        novelties.retain(|novelty| novelty.is_finite());
        novelties.sort_by(f64::total_cmp);
        let rank = (KNOWN_SHARE * (novelties.len() + 1) as f64).ceil() as usize;
        let percentile = novelties.get(rank - 1).or(novelties.last()).copied().unwrap_or(1.0);
        Self {
            sharpness: sharpness(left_out),
            threshold: percentile.min(fence(&novelties)).max(1e-100),
        }
    }

    /// With its threshold raised, if need be, until that `share` of these raw novelties is known.
    pub fn admitting(mut self, share: f64, mut novelties: Vec<f64>) -> Self {
        novelties.retain(|novelty| novelty.is_finite());
        novelties.sort_by(f64::total_cmp);
        let rank = (share * novelties.len() as f64).ceil() as usize;
        let needed = novelties[..rank.min(novelties.len())].last();
        self.threshold = needed.map_or(self.threshold, |needed| needed.max(self.threshold));
        self
    }

    /// The raw novelty above which a row is unknown.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// Calibrates one row's scores. Fails if they are not finite.
    pub fn predict(&self, scores: Scores) -> Result<Prediction> {
        let (class, novelty) = (scores.best(), scores.novelty / self.threshold);
        if !(novelty.is_finite() && scores.costs.iter().all(|cost| cost.is_finite())) {
            return Err(Error::Overflow);
        }
        let (least, mut probabilities) = (scores.costs[class], scores.costs);
        for run in probabilities.chunk_by_mut(|a, b| a == b) {
            run.fill((self.sharpness * (least - run[0])).exp());
        }
        let share = sum_of(&probabilities, |weight| weight).recip();
        probabilities.iter_mut().for_each(|probability| *probability *= share);
        Ok(Prediction { class, probabilities, novelty })
    }

    /// The verdicts on many rows' scores.
    pub fn verdicts(&self, scores: impl IntoIterator<Item = Scores>) -> Result<Vec<Verdict>> {
        scores.into_iter().map(|scores| Ok(self.predict(scores)?.verdict())).collect()
    }

    /// Fails unless a restored calibration is one that [`fit`](Self::fit) could give.
    pub fn validated(self) -> Result<Self> {
        if [self.sharpness, self.threshold].iter().all(|value| value.is_finite() && *value > 0.0) {
            return Ok(self);
        }
        Err(Error::Damaged("its calibration is not positive".into()))
    }
}

/// Tukey's outer fence of the logarithms of sorted values. With few rows the percentile is their
/// maximum, and one stray row would otherwise make everything seem familiar.
fn fence(sorted: &[f64]) -> f64 {
    match sorted.len() {
        len @ 8.. if sorted[len / 4] > 0.0 => {
            let (lower, upper) = (sorted[len / 4], sorted[len - 1 - len / 4]);
            upper * (upper / lower).powi(3)
        }
        _ => f64::INFINITY,
    }
}

/// Solves for the sharpness by Newton's method on its logarithm, kept within a bracket.
fn sharpness(left_out: &[(Scores, usize)]) -> f64 {
    let rows = left_out.len() as f64;
    let gaps: Vec<_> = left_out.iter().map(|(scores, _)| scores.gaps()).collect();
    let lead = |gaps: &Vec<(f64, f64)>| gaps.iter().map(|run| run.0).fold(f64::INFINITY, f64::min);
    let mean_lead = gaps.iter().map(lead).sum::<f64>() / rows;
    if !mean_lead.is_normal() {
        return 1.0;
    }
    let right = left_out.iter().filter(|(scores, class)| scores.best() == *class).count();
    let target = rows * (right as f64 + 0.5) / (rows + 1.0);
    let ((mut low, mut high), mut log) = (LOG_SHARPNESS, 1.5_f64);
    for _ in 0..30 {
        let (total, slope) = total_confidence(&gaps, log.exp() / mean_lead);
        *(if total < target { &mut low } else { &mut high }) = log;
        let newton = log + (target - total) / slope;
        let next = if (low..=high).contains(&newton) { newton } else { (low + high) / 2.0 };
        if (next - std::mem::replace(&mut log, next)).abs() < 0.01 {
            break;
        }
    }
    log.exp() / mean_lead
}

/// The sum of the confidences, and its derivative by the logarithm of the sharpness.
fn total_confidence(gaps: &[Vec<(f64, f64)>], sharpness: f64) -> (f64, f64) {
    let (mut total, mut slope) = (0.0, 0.0);
    for row in gaps {
        let (mut mass, mut moment) = (1.0, 0.0);
        for &(gap, classes) in row.iter().filter(|run| sharpness * run.0 < NEGLIGIBLE) {
            let weight = classes * (-sharpness * gap).exp();
            mass += weight;
            moment += weight * sharpness * gap;
        }
        total += 1.0 / mass;
        slope += moment / (mass * mass);
    }
    (total, slope)
}
