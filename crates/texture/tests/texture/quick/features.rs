//! The features of `quick` from its counts, as `docs/quick.md` defines them.

use super::counts::Block;

/// The values that one feature may take, which differ only where the definition leaves a tie open.
pub(super) type Either = [f64; 2];

/// `None` if the image is too small.
pub(super) fn features(blocks: &[Block]) -> Option<Vec<Either>> {
    let mut features = Vec::new();
    for (i, Block { name, .. }) in blocks.iter().enumerate() {
        let mut finer = blocks[..=i].iter().rev().filter(|block| block.name == *name);
        let counts = &finer.find(|block| block.counts.iter().any(|&count| count > 0))?.counts;
        features.extend(match name.as_str() {
            "pots" => settled(roots(1.2, counts)),
            "ltp" => settled(roots(1.7, counts)),
            "lbp-contrast" => settled(roots(2.4, counts)),
            "grain" => grain(counts),
            "covariance" => settled(covariance(counts)),
            _ => colour(counts),
        });
    }
    Some(features)
}

fn settled(values: Vec<f64>) -> Vec<Either> {
    values.into_iter().map(|value| [value; 2]).collect()
}

fn roots(weight: f64, counts: &[i64]) -> Vec<f64> {
    let total = counts.iter().sum::<i64>() as f64;
    counts.iter().map(|&count| weight * (count as f64 / total).sqrt()).collect()
}

fn grain(joint: &[i64]) -> Vec<Either> {
    let across: Vec<i64> = (0..16).map(|i| (0..16).map(|j| joint[16 * i + j]).sum()).collect();
    let down: Vec<i64> = (0..16).map(|j| (0..16).map(|i| joint[16 * i + j]).sum()).collect();
    let strength = |axis: &[i64]| axis.iter().zip(0..).map(|(count, bin)| count * bin).sum::<i64>();
    let ordered = |across_first: bool| {
        let axes = if across_first { [&across, &down] } else { [&down, &across] };
        axes.map(|axis| roots(1.9, axis)).concat()
    };
    let lead = strength(&across) - strength(&down);
    ordered(lead > 0).into_iter().zip(ordered(lead >= 0)).map(Either::from).collect()
}

fn colour(counts: &[i64]) -> Vec<Either> {
    let smoothed = |centre: i64| {
        counts.iter().zip(0..).map(|(count, bin)| count * (4 - (bin - centre).abs()).max(0)).sum()
    };
    let smoothed: Vec<i64> = (0..=512).step_by(4).map(smoothed).collect();
    let total: i64 = counts.iter().sum();
    // Where a quantile falls between two bins, it is the top of the lower or the foot of the upper.
    let quantile = |thousandths: i64, past: i64| {
        let mut wanted = thousandths * total;
        for (&count, bin) in counts.iter().zip(-256..) {
            if 1000 * count >= wanted + past {
                return 0.03 * (f64::from(bin) - 0.5 + wanted as f64 / (1000 * count) as f64);
            }
            wanted -= 1000 * count;
        }
        unreachable!("every quantile is under 1")
    };
    let quantiles = [11, 42, 125, 283, 500, 717, 875, 958, 989];
    let quantiles = quantiles.map(|share| [quantile(share, 0), quantile(share, 1)]);
    settled(roots(1.3, &smoothed)).into_iter().chain(quantiles).collect()
}

fn covariance(sums: &[i64]) -> Vec<f64> {
    let cues = (2 * sums.len()).isqrt() - 1;
    let pairs = || (0..cues).flat_map(|i| (i..cues).map(move |j| (i, j)));
    let (pixels, firsts) = (i128::from(sums[0]), &sums[1..=cues]);
    let mut matrix = vec![vec![0.0; cues]; cues];
    for ((i, j), &product) in pairs().zip(&sums[cues + 1..]) {
        let spread = pixels * i128::from(product) - i128::from(firsts[i]) * i128::from(firsts[j]);
        matrix[i][j] = spread as f64 / (64 * pixels * pixels) as f64;
        matrix[j][i] = matrix[i][j];
    }
    let axes = diagonalise(&mut matrix);
    let logarithms: Vec<_> = (0..cues).map(|k| (matrix[k][k] + 0.01).ln()).collect();
    let entries = pairs().map(|(i, j)| {
        let entry: f64 = (0..cues).map(|k| axes[i][k] * logarithms[k] * axes[j][k]).sum();
        if i == j { entry } else { entry * 2f64.sqrt() }
    });
    let slope = |&sum: &i64| (0.1 + (sum - 2047 * sums[0]) as f64 / (8 * pixels) as f64).ln();
    entries.chain(firsts.iter().skip(3).step_by(4).map(slope)).collect()
}

/// Jacobi's method: leaves the eigenvalues on the diagonal, and gives the eigenvectors as columns.
fn diagonalise(matrix: &mut [Vec<f64>]) -> Vec<Vec<f64>> {
    let n = matrix.len();
    let mut axes: Vec<Vec<f64>> =
        (0..n).map(|i| (0..n).map(|j| f64::from(i == j)).collect()).collect();
    for (p, q) in (0..30).flat_map(|_| (0..n).flat_map(|q| (0..q).map(move |p| (p, q)))) {
        if matrix[p][q].abs() < 1e-12 {
            continue;
        }
        let (sin, cos) =
            (0.5 * (2.0 * matrix[p][q] / (matrix[q][q] - matrix[p][p])).atan()).sin_cos();
        let turned = |a: f64, b: f64| (cos * a - sin * b, sin * a + cos * b);
        for row in matrix.iter_mut().chain(&mut axes) {
            (row[p], row[q]) = turned(row[p], row[q]);
        }
        let [upper, lower] = matrix.get_disjoint_mut([p, q]).unwrap();
        upper.iter_mut().zip(lower).for_each(|(a, b)| (*a, *b) = turned(*a, *b));
    }
    axes
}
