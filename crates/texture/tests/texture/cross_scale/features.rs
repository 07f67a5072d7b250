//! The features of the blocks that `cross-scale` adds, as `docs/cross-scale.md` defines them.

use nalgebra::DMatrix;

pub(super) fn features([first, others @ ..]: &[Vec<i64>; 4]) -> Vec<f64> {
    structure(first).into_iter().chain(others.iter().flat_map(|sums| directions(sums))).collect()
}

fn mean(sums: &[i64], cue: usize) -> f64 {
    (sums[1 + cue] - 2047 * sums[0]) as f64 / sums[0] as f64
}

/// `None` for a cue whose mean is no feature.
fn spread(cue: usize) -> Option<f64> {
    match cue {
        ..40 => Some([92.0, 37.0, 50.0, 102.0, 39.0, 10.0, 12.0, 8.0, 18.0, 8.0][cue % 10]),
        40..52 => Some([31.0, 23.0, 20.0, 28.0][cue % 4]),
        52 => None,
        _ => [None, Some(55.0), Some(28.0)][(cue - 53) % 3],
    }
}

fn structure(sums: &[i64]) -> Vec<f64> {
    let cues = (2 * sums.len()).isqrt() - 1;
    let pairs = || (0..cues).flat_map(|i| (i..cues).map(move |j| (i, j)));
    let wide = |at: usize| i128::from(sums[at]);
    let mut covariance = DMatrix::zeros(cues, cues);
    for ((i, j), at) in pairs().zip(cues + 1..) {
        let spread = wide(0) * wide(at) - wide(1 + i) * wide(1 + j);
        covariance[(i, j)] = spread as f64 / wide(0).pow(2) as f64;
        covariance[(j, i)] = covariance[(i, j)];
    }
    let deviations = covariance.diagonal().map(|variance| (variance + 100.0).sqrt());
    let mut correlations = covariance.component_div(&(&deviations * deviations.transpose()));
    correlations.fill_diagonal(1.3);
    let upper = correlations.cholesky().unwrap().l().transpose();

    let n = cues as f64;
    let factor = pairs().map(|pair| 20.0 * upper[pair] / n);
    let means = (0..cues).filter_map(|cue| Some(0.7 * mean(sums, cue) / (spread(cue)? * n.sqrt())));
    let logarithms = deviations.iter().map(|deviation| 1.1 * deviation.ln() / n.sqrt());
    factor.chain(means).chain(logarithms).collect()
}

fn directions(sums: &[i64]) -> [f64; 3] {
    [0, 2, 4].map(|x| 0.7 * mean(sums, x).hypot(mean(sums, x + 1)) / 256.0)
}
