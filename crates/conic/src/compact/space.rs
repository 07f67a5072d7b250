//! The few coordinates that stand for a row, and the metric that copies give them.

use chromarank_learn::Result;
use chromarank_learn::gram::{Basis, Products};
use chromarank_learn::maths::{
    Combine, add_to_diagonal, eigen, pairwise, product, sum_of, transposed_product,
};
use nalgebra::DMatrix;

use super::reduction::{Block, Projected, RANK, Reduction};

/// An axis is shrunk to `1/√2` if it has this share of the variance of all changes.
const TOLERATED: f64 = 0.001;

/// A reduction with a weight for each block.
pub(super) struct Space<'a> {
    reduction: &'a Reduction,
    weights: Vec<f64>,
    /// The axes that it keeps of the blocks', each as its block and its place there.
    kept: Vec<(usize, usize)>,
    /// How those make up its own axes.
    turn: DMatrix<f64>,
    /// What multiplies each coordinate.
    pub(super) gains: Vec<f64>,
}

/// Points after the gains, row after row, each with its squared length in the whole space.
#[derive(Clone, Debug)]
pub(super) struct Points {
    pub(super) values: Vec<f32>,
    pub(super) norms: Vec<f64>,
}

impl<'a> Space<'a> {
    /// The space of the longest axes under these `weights`, scaled so that the `fitted` rows have a
    /// variance of 1.
    pub(super) fn new(
        reduction: &'a Reduction,
        weights: &[f64],
        tolerates: bool,
        fitted: &[usize],
    ) -> Result<Self> {
        let mut axes = Vec::new();
        for (index, (block, weight)) in reduction.blocks.iter().zip(weights).enumerate() {
            let squares = |points: &DMatrix<f32>| points.component_mul(points).column_sum();
            let sums = squares(&block.rows.coordinates.select_columns(fitted))
                + squares(&block.changes.coordinates);
            let lengths = sums.iter().map(|&sum| weight * weight * f64::from(sum));
            axes.extend(lengths.enumerate().map(|(axis, length)| (length, (index, axis))));
        }
        axes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let kept: Vec<_> = axes.iter().take(RANK).map(|axis| axis.1).collect();
        let (turn, gains) = (DMatrix::identity(kept.len(), kept.len()), vec![1.0; kept.len()]);
        let mut space = Self { reduction, weights: weights.into(), kept, turn, gains };
        if tolerates {
            space.shrink_changes()?;
        }
        let variance = sum_of(&space.points(fitted).norms, |norm| norm) / fitted.len() as f64;
        space.weights.iter_mut().for_each(|weight| *weight /= variance.sqrt());
        Ok(space)
    }

    /// Turns the axes to those of the changes' scatter, so that a gain for each can whiten it.
    fn shrink_changes(&mut self) -> Result<()> {
        let all: Vec<_> = (0..self.reduction.blocks[0].changes.norms.len()).collect();
        let (coordinates, norms) = self.gather(|block| &block.changes, &all);
        let tolerated = TOLERATED * norms.iter().sum::<f64>();
        if tolerated > 0.0 {
            let mut scatter = product(&coordinates, &coordinates.transpose()) / tolerated;
            add_to_diagonal(&mut scatter, 1.0);
            let (values, turn) = eigen(&scatter)?;
            (self.turn, self.gains) =
                (turn, values.iter().map(|value| value.sqrt().recip()).collect());
        }
        Ok(())
    }

    /// Some points' weighted coordinates on the kept axes, and their squared lengths.
    fn gather(&self, of: fn(&Block) -> &Projected, which: &[usize]) -> (DMatrix<f64>, Vec<f64>) {
        let blocks: Vec<_> = self.reduction.blocks.iter().map(of).zip(&self.weights).collect();
        let coordinate = |axis: usize, at: usize| {
            let ((points, weight), place) = (blocks[self.kept[axis].0], self.kept[axis].1);
            weight * f64::from(points.coordinates[(place, which[at])])
        };
        let norm = |&at: &usize| blocks.iter().map(|(points, w)| *w * *w * points.norms[at]).sum();
        (
            DMatrix::from_fn(self.kept.len(), which.len(), coordinate),
            which.iter().map(norm).collect(),
        )
    }

    /// Some of the rows and copies.
    pub(super) fn points(&self, rows: &[usize]) -> Points {
        let (coordinates, norms) = self.gather(|block| &block.rows, rows);
        Points::new(&transposed_product(&self.turn, &coordinates), &norms, &self.gains)
    }

    /// What gives a new row's coordinates and squared length before the gains.
    pub(super) fn projection(&self) -> Basis<f32> {
        let Reduction { scaler, blocks } = self.reduction;
        let (mut weights, mut starts) = (Vec::new(), Vec::new());
        for (block, &weight) in blocks.iter().zip(&self.weights) {
            starts.push(weights.len());
            weights.resize(weights.len() + block.axes.nrows(), weight);
        }
        let mut kept = DMatrix::zeros(scaler.columns(), self.kept.len());
        for (mut column, &(block, place)) in kept.column_iter_mut().zip(&self.kept) {
            let axis = blocks[block].axes.column(place);
            column.rows_mut(starts[block], axis.len()).copy_from(&axis);
        }
        let axes = product(&kept, &self.turn.clone().cast());
        Basis::of_scaled(scaler.clone().weighted(&weights), axes.data.into())
    }
}

impl Points {
    /// From coordinates, one point in each column, and squared lengths that include what the
    /// coordinates miss.
    pub(super) fn new(coordinates: &DMatrix<f64>, norms: &[f64], gains: &[f64]) -> Self {
        let mut points = Self { values: Vec::with_capacity(coordinates.len()), norms: Vec::new() };
        for (point, norm) in coordinates.as_slice().chunks(gains.len()).zip(norms) {
            let (start, missed) =
                (points.values.len(), norm - sum_of(point, |value| value * value));
            points
                .values
                .extend(point.iter().zip(gains).map(|(value, gain)| (value * gain) as f32));
            points
                .norms
                .push(missed.max(0.0) + sum_of(&points.values[start..], |value| value * value));
        }
        points
    }

    /// Its products with other points. What two points miss is taken to be unrelated.
    pub(super) fn products(&self, others: &Self) -> Products {
        let (rows, queries) = (self.norms.len(), others.norms.len());
        let values =
            pairwise(Combine::Product, &self.values, &others.values, self.values.len() / rows);
        Products {
            values: DMatrix::from_vec(rows, queries, values),
            basis_norms: self.norms.clone(),
            query_norms: others.norms.clone(),
        }
    }
}
