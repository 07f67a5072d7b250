//! Chooses a scaling by how well ridge regression predicts the classes of left-out rows.
//!
//! With `P = (G + λI)⁻¹` and class indicators `Y`, the errors on a left-out set `s` are
//! `P_ss⁻¹ (P Y)_s`, so one inverse judges a scaling.

use nalgebra::DMatrix;

use crate::gram::Products;
use crate::maths::{add_to_diagonal, inverse, product, solve};
use crate::{Result, Scaler, Scaling, Subset, ok_unless_cancelled};

/// Rows enough to tell the scalings apart.
const SAMPLE_ROWS: usize = 400;

const RIDGE: f64 = 0.3;

impl Scaler {
    /// Fits a scaling, first choosing one if it is [`Scaling::Auto`].
    pub fn fit(scaling: Scaling, train: &Subset) -> Result<Self> {
        Ok(Self::of_resolved(scaling.resolve(train)?, train))
    }
}

impl Scaling {
    /// The scaling itself, or for [`Scaling::Auto`] the one that suits these rows.
    pub fn resolve(self, train: &Subset) -> Result<Self> {
        if self != Self::Auto {
            return Ok(self);
        }
        if train.class_count() < 2 {
            return Ok(Self::Standardise);
        }
        let sample = train.select(&train.sample(SAMPLE_ROWS, 0));
        let mut trials = Vec::new();
        for scaling in [Self::Standardise, Self::Tame, Self::Centre] {
            let error = ok_unless_cancelled(left_out_error(scaling, &sample))?;
            trials.extend(error.map(|error| (scaling, error)));
        }
        Ok(trials
            .iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Self::Standardise, |best| best.0))
    }
}

fn left_out_error(scaling: Scaling, train: &Subset) -> Result<f64> {
    let scaler = Scaler::of_resolved(scaling, train).normalised()?;
    // Adding a constant to the products gives the regression an intercept.
    let mut system = Products::gram::<f32>(&scaler, train)?.values;
    system.add_scalar_mut(1.0);
    add_to_diagonal(&mut system, RIDGE);
    let precision = inverse(system)?;
    let weights = product(&precision, &train.indicators());
    let mut total = 0.0;
    for set in train.leave_out_sets() {
        if let [row] = set[..] {
            total += weights.row(row).norm_squared() / precision[(row, row)].powi(2);
            continue;
        }
        let block = DMatrix::from_fn(set.len(), set.len(), |i, j| precision[(set[i], set[j])]);
        total += solve(block, weights.select_rows(&set))?.norm_squared();
    }
    Ok(total)
}
