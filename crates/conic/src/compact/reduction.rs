//! All rows in the principal axes of each block of columns, whatever weights the blocks get.

use chromarank_learn::gram::MAX_SCALED;
use chromarank_learn::maths::transposed_product;
use chromarank_learn::{Result, Scaler, Scaling, Subset};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::principal::{principal_axes, rows_of};

/// The most axes that a block gives, and that a model keeps.
pub(super) const RANK: usize = 224;

/// Rows that the axes are found on, and rows that are projected at once.
const AXES_ROWS: usize = 1500;

/// The weight of a change, beside a row, in finding the axes.
const CHANGE_WEIGHT: f32 = 0.5;

pub(super) struct Reduction {
    pub(super) scaler: Scaler,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    /// Orthonormal directions among its columns.
    pub(super) axes: DMatrix<f32>,
    /// Every row and copy.
    pub(super) rows: Projected,
    /// Each copy less its original.
    pub(super) changes: Projected,
}

/// Points in a block's axes.
#[derive(Default)]
pub(super) struct Projected {
    /// One point in each column.
    pub(super) coordinates: DMatrix<f32>,
    /// Their squared lengths, with what the axes miss.
    pub(super) norms: Vec<f64>,
}

impl Reduction {
    /// `changes` are pairs of a copy and its original. `widths` are the columns of each block.
    pub(super) fn new(
        all: &Subset,
        fitted: &Subset,
        changes: &[(usize, usize)],
        widths: &[usize],
        seed: u64,
    ) -> Result<Self> {
        let scaler = Scaler::fit(Scaling::Centre, fitted)?.normalised()?;
        let matrix = |rows: &[&[f64]]| {
            DMatrix::<f32>::from_vec(all.columns(), rows.len(), scaler.scale_rows(rows, MAX_SCALED))
        };
        let (after, before): (Vec<_>, Vec<_>) = changes.iter().copied().unzip();
        let mut changes = matrix(all.select(&after).rows());
        changes -= matrix(all.select(&before).rows());
        stress_large(&mut changes);
        let sample = matrix(fitted.select(&fitted.sample(AXES_ROWS, seed)).rows());
        let block = |index: usize| {
            let start = widths[..index].iter().sum();
            let part = |points: &DMatrix<f32>| rows_of(&[points], start..start + widths[index]);
            let points = rows_of(&[&sample, &changes], start..start + widths[index]);
            let axes = principal_axes(&points, RANK, all, seed)?;
            let changes = Projected::default().and(&axes, &part(&changes));
            Ok((start, Block { axes, rows: Projected::default(), changes }))
        };
        let mut blocks: Vec<_> =
            (0..widths.len()).into_par_iter().map(block).collect::<Result<_>>()?;
        for batch in all.rows().chunks(AXES_ROWS).map(matrix) {
            all.check_cancelled()?;
            for (start, Block { axes, rows, .. }) in &mut blocks {
                *rows = std::mem::take(rows)
                    .and(axes, &rows_of(&[&batch], *start..*start + axes.nrows()));
            }
        }
        Ok(Self { scaler, blocks: blocks.into_iter().map(|block| block.1).collect() })
    }
}

/// Large changes are the ones that cause errors, so they count for more.
fn stress_large(changes: &mut DMatrix<f32>) {
    let sizes: Vec<_> = changes.column_iter().map(|change| change.dot(&change).sqrt()).collect();
    let usual = (sizes.iter().sum::<f32>() / sizes.len() as f32).max(f32::MIN_POSITIVE);
    for (mut change, size) in changes.column_iter_mut().zip(sizes) {
        change *= CHANGE_WEIGHT * (size / usual).sqrt();
    }
}

impl Projected {
    /// With more points added.
    fn and(mut self, axes: &DMatrix<f32>, points: &DMatrix<f32>) -> Self {
        let mut values: Vec<f32> = self.coordinates.data.into();
        values.extend(transposed_product(axes, points).as_slice());
        self.norms.extend(points.column_iter().map(|point| f64::from(point.dot(&point))));
        Self {
            coordinates: DMatrix::from_vec(axes.ncols(), self.norms.len(), values),
            norms: self.norms,
        }
    }
}
