//! Seeded random data sets: the conic section paper's two synthetic ones, and Gaussian clouds.
//!
//! The paper gives only the sizes and shapes of its sets. The other parameters are ours.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Dataset, Labels, Result, Samples};

/// Synthetic 1: 10 + 10 points from unit Gaussians in 40 dimensions, with means 10 apart.
pub fn two_gaussians(seed: u64) -> Dataset<'static> {
    clouds(20, 40, 2, 10.0, seed).expect("the sizes are positive")
}

/// Synthetic 2: 16 points on each of `z = x² + y²` and `z = 0.5 - x² - y²`, with `x` and `y`
/// uniform in [-1, 1], rotated at random into 64 dimensions.
pub fn two_paraboloids(seed: u64) -> Dataset<'static> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let rotation = DMatrix::from_fn(64, 3, |_, _| normal(&mut random)).qr().q();
    let mut values = Vec::new();
    for row in 0..32 {
        let [x, y]: [f64; 2] = [(); 2].map(|()| random.random_range(-1.0..1.0));
        let bowl = x * x + y * y;
        let point = Vector3::new(x, y, if row % 2 == 0 { bowl } else { 0.5 - bowl });
        values.extend((&rotation * point).iter());
    }
    in_turn(values, 64, 2).expect("the points are finite")
}

/// Unit Gaussian clouds, with rows taking the classes in turn.
///
/// Class `k` is shifted along column `k`, so that any two means are `distance` apart if there are
/// enough columns. A distance of 0 gives pure noise.
pub fn clouds(
    rows: usize,
    columns: usize,
    classes: usize,
    distance: f64,
    seed: u64,
) -> Result<Dataset<'static>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let classes = classes.max(1);
    let value = |at: usize| {
        let shifted = at % columns == at / columns % classes;
        normal(&mut random) + f64::from(shifted) * distance / 2.0_f64.sqrt()
    };
    in_turn((0..rows * columns).map(value).collect(), columns, classes)
}

fn in_turn(values: Vec<f64>, columns: usize, classes: usize) -> Result<Dataset<'static>> {
    let samples = Samples::new(values, columns)?;
    let labels = Labels::new((0..samples.rows()).map(|row| row % classes));
    Dataset::new(samples, labels)
}

/// A standard normal value, by the Box-Muller transform.
fn normal(random: &mut ChaCha8Rng) -> f64 {
    let (radius, turn): (f64, f64) = (random.random(), random.random());
    (-2.0 * (1.0 - radius).ln()).sqrt() * (TAU * turn).cos()
}
