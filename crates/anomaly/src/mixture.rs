//! What is normal in one view: a mixture of Gaussians, fitted by hard assignment.

use chromarank_learn::maths::{cholesky, product, solve_lower, transposed_product};
use chromarank_learn::{Error, Result};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use nalgebra::DMatrix;

/// Rounds of k-means, and then of full Gaussians.
const ROUNDS: [usize; 2] = [5, 6];
/// A smaller cluster is dropped, unless it is the only one.
const LEAST_MEMBERS: usize = 10;
/// A feature that varies much less than this is mostly rounding.
const LEAST_VARIANCE: f64 = 4.0;
/// The share of each feature's overall variance that every Gaussian gets, with 1 for rounding.
const RIDGE: f64 = 0.05;
/// Each Gaussian is scaled so that this share of its members is within a distance of 1. Edges have
/// heavier tails than flat areas, and would otherwise raise all the alarms.
const WITHIN: f64 = 0.999;
/// Cells that are multiplied at a time, so that the products stay in the cache.
const BATCH: usize = 256;

/// For each Gaussian, a block of columns that centres and whitens a row of features.
#[derive(Clone)]
pub(crate) struct Mixture(pub(crate) DMatrix<f32>);

/// Rows of features, each with a last element of 1, sorted into clusters.
pub(crate) struct Clusters {
    rows: DMatrix<f32>,
    /// The rows' means and deviations, which have been taken out of them.
    means: Vec<f64>,
    deviations: Vec<f64>,
    members: Vec<usize>,
}

impl Mixture {
    /// From each row to the nearest Gaussian.
    pub(crate) fn distances(&self, rows: &DMatrix<f32>) -> Vec<f32> {
        let squares = self.squares(rows);
        let mut least = squares.column(0).into_owned();
        for column in squares.column_iter().skip(1) {
            least.zip_apply(&column, |least, square| {
                *least = if square < *least { square } else { *least }
            });
        }
        least.iter().map(|square| square.sqrt()).collect()
    }

    /// The squared distance from each row to each Gaussian.
    fn squares(&self, rows: &DMatrix<f32>) -> DMatrix<f32> {
        let (count, features) = (rows.nrows(), rows.ncols() - 1);
        let mut squares = DMatrix::zeros(count, self.0.ncols() / features);
        for first in (0..count).step_by(BATCH) {
            let length = BATCH.min(count - first);
            let batch = Vec::from_iter(
                rows.as_slice().chunks_exact(count).map(|it| &it[first..][..length]),
            );
            let white = product(&DMatrix::from_vec(length, features + 1, batch.concat()), &self.0);
            for (at, block) in white.as_slice().chunks_exact(length * features).enumerate() {
                let sums = &mut squares.as_mut_slice()[at * count + first..][..length];
                dispatch!(Level::new(), simd => add_squares(simd, block, sums));
            }
        }
        squares
    }
}

#[simd]
fn add_squares<S: Simd>(_: S, columns: &[f32], sums: &mut [f32]) {
    for column in columns.chunks_exact(sums.len()) {
        sums.iter_mut().zip(column).for_each(|(sum, value)| *sum += value * value);
    }
}

impl Clusters {
    /// At most `count` clusters.
    pub(crate) fn new(mut rows: DMatrix<f32>, count: usize) -> Result<Self> {
        let (length, features) = (rows.nrows(), rows.ncols() - 1);
        if length == 0 {
            return Err(Error::Training("no pixel of the images counts".into()));
        }
        let (mut means, mut deviations) = (Vec::new(), Vec::new());
        for mut column in rows.column_iter_mut().take(features) {
            let (mean, variance) = (f64::from(column.mean()), f64::from(column.variance()));
            let deviation = (variance + LEAST_VARIANCE).sqrt();
            column.apply(|value| *value = (*value - mean as f32) / deviation as f32);
            means.push(mean);
            deviations.push(deviation);
        }
        let mut clusters = Self { rows, means, deviations, members: vec![0; length] };
        if count > 1 {
            clusters.members = k_means(&clusters.rows, count);
            for _ in 0..ROUNDS[1] {
                let (blocks, costs): (Vec<_>, Vec<_>) =
                    clusters.gaussians(|_| true)?.into_iter().map(|it| (it.block, it.cost)).unzip();
                clusters.members = cheapest(&joined(&blocks).squares(&clusters.rows), &costs);
            }
        }
        Ok(clusters)
    }

    /// The mixture of the rows that are `kept`, for features as they come.
    pub(crate) fn mixture(&self, kept: impl Fn(usize) -> bool) -> Result<Mixture> {
        let features = self.means.len();
        let block = |Gaussian { block, members, .. }| {
            let mut distances = Mixture(block.clone()).distances(&members);
            distances.sort_by(f32::total_cmp);
            // Even identical rows leave room for the least variance.
            let tail = distances[(WITHIN * (distances.len() - 1) as f64).ceil() as usize].max(3.0);
            let mut block: DMatrix<f64> = block.cast() / f64::from(tail);
            for at in 0..features {
                let row = block.row(at) / self.deviations[at];
                block.set_row(features, &(block.row(features) - &row * self.means[at]));
                block.set_row(at, &row);
            }
            block.cast()
        };
        Ok(joined(&Vec::from_iter(self.gaussians(kept)?.into_iter().map(block))))
    }

    fn gaussians(&self, kept: impl Fn(usize) -> bool) -> Result<Vec<Gaussian>> {
        let features = self.means.len();
        let mut groups = vec![Vec::new(); self.members.iter().max().map_or(0, |last| last + 1)];
        (0..self.members.len())
            .filter(|&at| kept(at))
            .for_each(|at| groups[self.members[at]].push(at));
        let least = groups.iter().map(Vec::len).max().unwrap_or(0).clamp(1, LEAST_MEMBERS);
        groups.retain(|group| group.len() >= least);
        let groups: Vec<_> = groups.iter().map(|group| self.rows.select_rows(group)).collect();
        // With the constant feature, these hold each group's count, sums and sums of products.
        let moments: Vec<DMatrix<f64>> =
            groups.iter().map(|it| transposed_product(it, it).cast()).collect();
        let Some(all) = moments.iter().cloned().reduce(|a, b| a + b) else {
            return Err(Error::Training("no pixel of the other images counts".into()));
        };
        let parts = |moments: &DMatrix<f64>| {
            let count = moments[(features, features)];
            let mean = moments.view((0, features), (features, 1)) / count;
            (
                count,
                moments.view((0, 0), (features, features)) / count - &mean * mean.transpose(),
                mean,
            )
        };
        let (total, overall, _) = parts(&all);
        let fit = |(members, moments)| {
            let (count, own, mean) = parts(moments);
            // A small cluster borrows the spread of all, as if from one row for each feature.
            let mut covariance =
                (own * count + &overall * features as f64) / (count + features as f64);
            for (at, deviation) in self.deviations.iter().enumerate() {
                covariance[(at, at)] += RIDGE + deviation.powi(-2);
            }
            let lower = cholesky(covariance)?;
            let volume: f64 = lower.diagonal().iter().map(|it| it.ln()).sum();
            let whitening = solve_lower(&lower, DMatrix::identity(features, features));
            let mut block = whitening.transpose().insert_row(features, 0.0);
            block.set_row(features, &(-whitening * mean).column(0).transpose());
            Ok(Gaussian {
                block: block.cast(),
                cost: 2.0 * (volume - (count / total).ln()) as f32,
                members,
            })
        };
        groups.into_iter().zip(&moments).map(fit).collect()
    }
}

struct Gaussian {
    block: DMatrix<f32>,
    /// What a squared distance lacks of twice the negative log-likelihood.
    cost: f32,
    members: DMatrix<f32>,
}

fn joined(blocks: &[DMatrix<f32>]) -> Mixture {
    let values = Vec::from_iter(blocks.iter().map(DMatrix::as_slice)).concat();
    Mixture(DMatrix::from_vec(blocks[0].nrows(), blocks.len() * blocks[0].ncols(), values))
}

/// For each row, the column whose value and cost add up to the least.
fn cheapest(values: &DMatrix<f32>, costs: &[f32]) -> Vec<usize> {
    let mut best = vec![(f32::INFINITY, 0); values.nrows()];
    for (at, (column, cost)) in
        values.as_slice().chunks_exact(values.nrows()).zip(costs).enumerate()
    {
        for (best, value) in best.iter_mut().zip(column) {
            *best = if value + cost < best.0 { (value + cost, at) } else { *best };
        }
    }
    best.into_iter().map(|(_, at)| at).collect()
}

/// It starts from rows that are evenly spread through the list, and so through the parts.
fn k_means(rows: &DMatrix<f32>, count: usize) -> Vec<usize> {
    let starts = Vec::from_iter((0..count).map(|at| (2 * at + 1) * rows.nrows() / (2 * count)));
    let (mut centres, mut members) = (rows.select_rows(&starts).transpose(), Vec::new());
    for _ in 0..ROUNDS[0] {
        let norms = Vec::from_iter(centres.column_iter().map(|it| it.norm_squared()));
        members = cheapest(&product(rows, &(&centres * -2.0)), &norms);
        let flags = DMatrix::from_fn(rows.nrows(), count, |row, at| f32::from(members[row] == at));
        centres = transposed_product(rows, &flags);
        for mut centre in centres.column_iter_mut() {
            centre /= centre[centre.len() - 1].max(1.0);
        }
    }
    members
}

#[test]
fn a_row_is_measured_from_the_cluster_that_it_is_near() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    // A thin bar along each axis, far apart.
    let rows = DMatrix::from_fn(4000, 3, |row, column| match (row / 2000, column) {
        (_, 2) => 1.0,
        (bar, _) if bar == column => 3000.0 + rng.random_range(-900.0..900.0),
        _ => rng.random_range(-90.0..90.0),
    });
    let clusters = Clusters::new(rows.clone(), 2).unwrap();
    let mixture = clusters.mixture(|_| true).unwrap();
    let farthest = mixture.distances(&rows).into_iter().fold(0.0, f32::max);
    assert!((0.3..=1.0).contains(&farthest));
    let others = DMatrix::from_row_slice(2, 3, &[3000.0, 800.0, 1.0, 1500.0, 1500.0, 1.0]);
    assert!(mixture.distances(&others).iter().all(|&it| it > 1.3 * farthest));
    let without_second = clusters.mixture(|row| row < 2000).unwrap().distances(&rows);
    assert!(without_second[2000..].iter().all(|&it| it > 2.0));
}
