//! Chooses the blocks' weights, and whether to tolerate changes, by the left-out loss.

use chromarank_learn::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folds::Fit;
use super::scorer::Blend;
use crate::judge::Loss;

/// Left-out rows come from the same sources as the rest, so they flatter whatever is specific to
/// those. Other weights must cut the errors by this share of all rows, and by this many standard
/// errors.
const MIN_GAIN: f64 = 0.01;
const STANDARD_ERRORS: f64 = 2.5;

/// Tolerance is given up only for this much, as when the classes differ by their scale or focus.
const MIN_GAIN_WITHOUT_TOLERANCE: f64 = 0.08;

/// One setting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    pub(super) weights: Vec<f64>,
    /// Whether what the copies change is shrunk, and accepted as known.
    pub(super) tolerates: bool,
}

/// The first weighting with tolerance, unless another setting clearly beats it.
pub(super) fn choose(
    weightings: &[Vec<f64>],
    fit: impl Fn(&Trial) -> Result<Fit> + Sync,
) -> Result<(Trial, Fit)> {
    let run = |weights: &Vec<f64>, tolerates: bool| {
        let trial = Trial { weights: weights.clone(), tolerates };
        let fit = fit(&trial)?;
        Ok((Loss::new(&Blend::new(&fit).all(&fit.left_out)), trial, fit))
    };
    let mut best = run(&weightings[0], true)?;
    let stages =
        [(&weightings[1..], true, MIN_GAIN), (weightings, false, MIN_GAIN_WITHOUT_TOLERANCE)];
    for (weightings, tolerates, margin) in stages {
        if best.0.mean > margin {
            let rivals = weightings.par_iter().map(|weights| run(weights, tolerates));
            let rivals: Vec<_> = rivals.collect::<Result<_>>()?;
            let rival = rivals.into_iter().min_by(|a, b| a.0.mean.total_cmp(&b.0.mean));
            best = rival
                .filter(|rival| rival.0.beats_by(&best.0, STANDARD_ERRORS, margin))
                .unwrap_or(best);
        }
    }
    Ok((best.1, best.2))
}
