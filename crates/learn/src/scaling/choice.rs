//! Chooses a scaling by how well ridge regression predicts the classes of left-out rows.
//!
//! With `P = (G + λI)⁻¹` and class indicators `Y`, the errors on a left-out set `s` are
//! `P_ss⁻¹ (P Y)_s`, so one inverse judges a scaling.

use nalgebra::DMatrix;

use crate::gram::Products;
use crate::maths::{add_to_diagonal, inverse, product, solve};
use crate::{Result, Scaler, Scaling, Subset};

/// Rows enough to tell the scalings apart.
const SAMPLE_ROWS: usize = 400;

const RIDGE: f64 = 0.3;

impl Scaling {
    /// The scaling itself, or for [`Scaling::Auto`] the one that suits these rows.
    pub fn resolve(self, train: &Subset) -> Self {
        if self != Self::Auto {
            return self;
        }
        if train.class_count() < 2 {
            return Self::Standardise;
        }
        let sample = train.select(&train.sample(SAMPLE_ROWS, 0));
        [Self::Standardise, Self::Tame, Self::Centre]
            .into_iter()
            .filter_map(|scaling| Some((scaling, left_out_error(scaling, &sample).ok()?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Self::Standardise, |best| best.0)
    }
}

fn left_out_error(scaling: Scaling, train: &Subset) -> Result<f64> {
    let (rows, classes) = (train.rows().len(), train.classes());
    let scaler = Scaler::fit(scaling, train).normalised()?;
    // Adding a constant to the products gives the regression an intercept.
    let mut system = Products::gram::<f32>(&scaler, train.rows()).values;
    system.add_scalar_mut(1.0);
    add_to_diagonal(&mut system, RIDGE);
    let precision = inverse(system)?;
    let targets =
        DMatrix::from_fn(rows, train.class_count(), |row, k| f64::from(classes[row] == k));
    let weights = product(&precision, &targets);
    let mut total = 0.0;
    for set in train.leave_outs() {
        if let [row] = set[..] {
            total += weights.row(row).norm_squared() / precision[(row, row)].powi(2);
            continue;
        }
        let block = DMatrix::from_fn(set.len(), set.len(), |i, j| precision[(set[i], set[j])]);
        total += solve(block, weights.select_rows(&set))?.norm_squared();
    }
    Ok(total)
}
