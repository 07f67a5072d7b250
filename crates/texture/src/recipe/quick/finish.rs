//! From counts to features, between which Euclidean distance is meaningful.
//!
//! Histograms get square roots, and covariances the matrix logarithm. The weights give each block
//! a share of the variance that suited several data sets; accuracy changes little with them.

use super::cues::{COLOUR_BINS, COVARIED, Cue, SIZE_BINS};
use super::layout::{Kind, Quick, numbered};
use crate::channels::UNIT;
use crate::products::{LIFT, pairs};
use nalgebra::DMatrix;

/// Shares of the pixels below each quantile: evenly spaced for a normal distribution.
const QUANTILES: [f64; 9] = [0.011, 0.042, 0.125, 0.283, 0.5, 0.717, 0.875, 0.958, 0.989];

/// Colour bins that are merged into one.
const MERGED: usize = 4;

/// Added to every variance, in squared levels, so that flat channels have a logarithm.
const NOISE: f64 = 0.01;

pub(super) fn features(recipe: &Quick, block: usize, shares: &[f64], features: &mut Vec<f64>) {
    let roots = |weight: f64, shares: &[f64], features: &mut Vec<f64>| {
        features.extend(shares.iter().map(|share| weight * share.sqrt()))
    };
    match recipe.kinds[block] {
        Kind::Pots => roots(1.2, shares, features),
        Kind::Ternary => roots(1.7, shares, features),
        Kind::Binary => roots(2.4, shares, features),
        Kind::Grain => roots(1.9, grain(shares).as_flattened(), features),
        Kind::Covariance => features.extend(covariance(recipe.cues(), shares)),
        Kind::Levels(_) | Kind::Hues(_) => {
            roots(1.3, &merged(shares), features);
            features.extend(quantiles(shares).map(|quantile| 0.03 * quantile));
        }
    }
}

pub(super) fn names(recipe: &Quick, block: usize) -> Vec<String> {
    match recipe.kinds[block] {
        Kind::Pots | Kind::Ternary | Kind::Binary => recipe.count_names(block),
        Kind::Grain => {
            numbered("strong", SIZE_BINS.into()).chain(numbered("weak", SIZE_BINS.into())).collect()
        }
        Kind::Covariance => {
            let cues = recipe.cues();
            let entries = pairs(cues - 1)
                .map(|(i, j)| format!("{}*{}", recipe.cue_name(i), recipe.cue_name(j)));
            entries.chain(slopes(cues).map(|cue| recipe.cue_name(cue))).collect()
        }
        Kind::Levels(_) | Kind::Hues(_) => numbered("", usize::from(COLOUR_BINS) / MERGED + 1)
            .chain(numbered("quantile", QUANTILES.len()))
            .collect(),
    }
}

/// The contrasts along the axis that has more, then along the other, so that a turn changes nothing.
fn grain(joint: &[f64]) -> [[f64; SIZE_BINS as usize]; 2] {
    let mut axes = [[0.0; SIZE_BINS as usize]; 2];
    let size = usize::from(SIZE_BINS);
    for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
        axes[0][i] += joint[i * size + j];
        axes[1][i] += joint[j * size + i];
    }
    let mean = |axis: &[f64; SIZE_BINS as usize]| {
        axis.iter().zip(0..).map(|(share, bin)| share * f64::from(bin)).sum::<f64>()
    };
    if (mean(&axes[0]), axes[0]) < (mean(&axes[1]), axes[1]) {
        axes.reverse();
    }
    axes
}

fn slopes(cues: usize) -> impl Iterator<Item = usize> {
    (Cue::Slope as usize..cues).step_by(COVARIED.len())
}

/// The upper triangle of the covariance's logarithm, then the logarithm of each mean slope.
fn covariance(cues: usize, means: &[f64]) -> Vec<f64> {
    let unit = f64::from(UNIT);
    let mut matrix = DMatrix::from_diagonal_element(cues, cues, NOISE);
    for ((i, j), product) in pairs(cues).zip(means).filter(|((i, _), _)| *i > 0) {
        matrix[(j - 1, i - 1)] += (product - means[i] * means[j]) / (unit * unit);
    }
    let mut eigen = matrix.symmetric_eigen();
    eigen.eigenvalues.apply(|value| *value = value.max(NOISE).ln());
    let logarithm = eigen.recompose();
    // An entry off the diagonal stands for two.
    let entries = pairs(cues - 1)
        .map(|(i, j)| logarithm[(i, j)] * if i == j { 1.0 } else { std::f64::consts::SQRT_2 });
    let slope =
        |cue: usize| (NOISE.sqrt() + (means[cue + 1] - f64::from(LIFT)).max(0.0) / unit).ln();
    entries.chain(slopes(cues).map(slope)).collect()
}

/// Wider bins, each narrow one shared between the nearest two so that a small shift is a small change.
fn merged(shares: &[f64]) -> Vec<f64> {
    let mut wide = vec![0.0; shares.len() / MERGED + 1];
    for (bin, share) in shares.iter().enumerate() {
        let upper = (bin % MERGED) as f64 / MERGED as f64;
        wide[bin / MERGED] += (1.0 - upper) * share;
        wide[bin / MERGED + 1] += upper * share;
    }
    wide
}

/// In bins from the middle one. Unlike a histogram's roots, they keep growing with a shift.
fn quantiles(shares: &[f64]) -> impl Iterator<Item = f64> {
    let (mut bin, mut below) = (0, 0.0);
    QUANTILES.into_iter().map(move |quantile| {
        while below + shares[bin] < quantile {
            below += shares[bin];
            bin += 1;
        }
        bin as f64 + (quantile - below) / shares[bin] - f64::from(COLOUR_BINS / 2) - 0.5
    })
}
