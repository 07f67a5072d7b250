//! From sums of products to features, between which Euclidean distance is meaningful.
//!
//! The weights give the structure as a whole a variance of about 1.7 over a typical data set.

use super::layout::DIRECTIONS;
use crate::products::{LIFT, pairs};
use crate::pyramid::ONE;

/// Added to every variance, so that a flat cue has a logarithm and no correlation.
const NOISE: f64 = 100.0;

/// Added to the diagonal of the correlations, so that the factor does not magnify their noise.
const RIDGE: f64 = 0.3;

/// The factor of the cues' correlations, then their means and the logarithms of their deviations.
///
/// Like the matrix logarithm, a Cholesky factor counts once what many cues share. It classifies
/// as well, at a small part of the cost.
pub(super) fn structure(spreads: &[f64], moments: &[f64], features: &mut Vec<f64>) {
    let (cues, means) = (spreads.len(), &moments[1..]);
    let mut rest = &moments[1 + cues..];
    // The upper triangle, by rows.
    let mut rows: Vec<Vec<f64>> = (0..cues)
        .map(|i| {
            let products = rest.split_off(..cues - i).expect("one for each pair");
            products
                .iter()
                .zip(&means[i..])
                .map(|(product, mean)| product - means[i] * mean)
                .collect()
        })
        .collect();
    let deviations: Vec<f64> = rows.iter().map(|row| (row[0] + NOISE).sqrt()).collect();
    for (i, row) in rows.iter_mut().enumerate() {
        row.iter_mut()
            .zip(&deviations[i..])
            .for_each(|(value, other)| *value /= deviations[i] * other);
        row[0] = 1.0 + RIDGE;
    }
    // By hand, since a library's sums differ between processors.
    for i in 0..cues {
        let (row, later) = rows[i..].split_first_mut().expect("`i` is a row");
        let scale = row[0].sqrt().recip();
        row.iter_mut().for_each(|value| *value *= scale);
        for (k, other) in (1..).zip(later) {
            other.iter_mut().zip(&row[k..]).for_each(|(value, own)| *value -= row[k] * own);
        }
    }
    let count = cues as f64;
    features.extend(rows.iter().flatten().map(|value| 20.0 / count * value));
    let centred = means.iter().zip(spreads).filter(|(_, spread)| spread.is_finite());
    features.extend(
        centred.map(|(mean, spread)| 0.7 / count.sqrt() * (mean - f64::from(LIFT)) / spread),
    );
    features.extend(deviations.iter().map(|deviation| 1.1 / count.sqrt() * deviation.ln()));
}

pub(super) fn structure_names(cues: &[(String, f64)]) -> Vec<String> {
    let factor = pairs(cues.len() - 1).map(|(i, j)| format!("{}*{}", cues[i].0, cues[j].0));
    let means = cues.iter().filter(|cue| cue.1.is_finite()).map(|cue| format!("mean.{}", cue.0));
    factor.chain(means).chain(cues.iter().map(|cue| format!("deviation.{}", cue.0))).collect()
}

/// The length of each mean direction: how far the whole picture is aligned, whichever way.
pub(super) fn directions(moments: &[f64], features: &mut Vec<f64>) {
    let length = |vector: &[f64]| {
        let [x, y] = [0, 1].map(|axis| vector[axis] - f64::from(LIFT));
        0.7 * (x * x + y * y).sqrt() / f64::from(ONE)
    };
    features.extend(moments[1..].chunks(2).take(DIRECTIONS.len()).map(length));
}
