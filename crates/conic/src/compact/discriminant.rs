//! Coordinates in the span of the foci, where the shared metric is Euclidean.
//!
//! With `g` a row's kernel values, `Y` the classes' indicators and `P = (K + λI)⁻¹`, the exact
//! coordinates are `L⁻¹ Y'P g` and focus `k` is `L⁻¹ e_k`, where `L L' = Y'P Y`.
//!
//! With landmarks, let `S` and `M` be the within-class scatter and the class means of `g`, and
//! `Q = (S + λK)⁻¹`. The coordinates are `L⁻¹ M'Q g` and focus `k` is `L' e_k`, where `L L' = M'Q M`.

use chromarank_learn::Result;
use chromarank_learn::maths::{
    Combine, add_outer_products, add_to_diagonal, cholesky, inverse, pairwise, product, solve,
    solve_lower, transposed_product,
};
use nalgebra::DMatrix;

#[derive(Clone, Debug)]
pub(super) struct Discriminant {
    /// Each coordinate's weights on the kernel values, in a column.
    pub(super) axes: DMatrix<f64>,
    /// Each focus in a column.
    pub(super) foci: DMatrix<f64>,
}

impl Discriminant {
    /// For each column of kernel values, its squared distance to each focus.
    pub(super) fn squares(&self, kernel: &DMatrix<f64>) -> Vec<Vec<f64>> {
        let (rows, classes) = self.axes.shape();
        let points = pairwise(Combine::Product, self.axes.as_slice(), kernel.as_slice(), rows);
        let square = |point: &[f64], focus: &[f64]| -> f64 {
            point.iter().zip(focus).map(|(a, b)| (a - b) * (a - b)).sum()
        };
        let foci = || self.foci.as_slice().chunks(classes);
        points
            .chunks(classes)
            .map(|point| foci().map(|focus| square(point, focus)).collect())
            .collect()
    }

    /// The weights as `L⁻¹ weights'`, and `L`, where `L L' = targets' weights`.
    fn whitened(weights: &DMatrix<f64>, targets: &DMatrix<f64>) -> Result<[DMatrix<f64>; 2]> {
        let mut core = transposed_product(targets, weights);
        // Two classes may have the same mean.
        let jitter = 1e-9 * core.diagonal().mean();
        add_to_diagonal(&mut core, jitter);
        let lower = cholesky(core)?.lower_triangle();
        Ok([solve_lower(&lower, weights.transpose()).transpose(), lower])
    }
}

/// The exact solution, from which rows can be taken out cheaply.
pub(super) struct Exact {
    /// `P`, `Y` and `P Y`.
    inverse: DMatrix<f64>,
    indicators: DMatrix<f64>,
    weights: DMatrix<f64>,
}

impl Exact {
    /// From `K + λI` and `Y`.
    pub(super) fn new(system: DMatrix<f64>, indicators: DMatrix<f64>) -> Result<Self> {
        let inverse = inverse(system)?;
        Ok(Self { weights: product(&inverse, &indicators), inverse, indicators })
    }

    /// The solution for all rows but these.
    pub(super) fn without(&self, rows: &[usize]) -> Result<Discriminant> {
        let mut weights = self.weights.clone();
        if !rows.is_empty() {
            let columns = self.inverse.select_columns(rows);
            weights -=
                product(&columns, &solve(columns.select_rows(rows), weights.select_rows(rows))?);
        }
        let [axes, lower] = Discriminant::whitened(&weights, &self.indicators)?;
        Ok(Discriminant {
            axes,
            foci: solve_lower(&lower, DMatrix::identity(lower.nrows(), lower.nrows())),
        })
    }
}

/// Sums over rows of their kernel values with the landmarks.
#[derive(Clone)]
pub(super) struct Sums {
    /// Of `g g'`, in the lower triangle.
    squares: DMatrix<f64>,
    /// Of `g`, and of 1, for each class.
    totals: DMatrix<f64>,
    counts: Vec<f64>,
}

impl Sums {
    pub(super) fn new(landmarks: usize, classes: usize) -> Self {
        let (squares, totals) =
            (DMatrix::zeros(landmarks, landmarks), DMatrix::zeros(landmarks, classes));
        Self { squares, totals, counts: vec![0.0; classes] }
    }

    /// Adds rows, whose kernel values are the columns of a matrix.
    pub(super) fn add(&mut self, kernel: &DMatrix<f64>, classes: &[usize]) {
        add_outer_products(&mut self.squares, kernel);
        for (values, &class) in kernel.column_iter().zip(classes) {
            self.totals.column_mut(class).axpy(1.0, &values, 1.0);
            self.counts[class] += 1.0;
        }
    }

    /// With `other` added that many times.
    pub(super) fn plus(mut self, times: f64, other: &Self) -> Self {
        self.squares.zip_apply(&other.squares, |sum, other| *sum += times * other);
        self.totals.zip_apply(&other.totals, |sum, other| *sum += times * other);
        self.counts.iter_mut().zip(&other.counts).for_each(|(sum, other)| *sum += times * other);
        self
    }

    /// The solution for its rows, given `λK`.
    pub(super) fn solve(self, penalty: &DMatrix<f64>) -> Result<Discriminant> {
        let means = self.totals.map_with_location(|_, class, total| total / self.counts[class]);
        let system = self.squares + penalty - product(&means, &self.totals.transpose());
        let [axes, lower] = Discriminant::whitened(&solve(system, means.clone())?, &means)?;
        // The metric of a scatter shrinks as rows are added; that of a covariance does not.
        let scale = self.counts.iter().sum::<f64>().sqrt();
        Ok(Discriminant { axes: axes * scale, foci: lower.transpose() * scale })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: usize = 24;
    const LAMBDA: f64 = 0.05;

    /// The RBF kernel of some scattered points, whose classes take turns.
    fn kernel(rows: &[usize], queries: &[usize]) -> DMatrix<f64> {
        let point = |row: usize| [1.0, 2.3, 3.7].map(|rate| (rate * row as f64).sin());
        DMatrix::from_fn(rows.len(), queries.len(), |i, j| {
            let gaps = point(rows[i]).into_iter().zip(point(queries[j]));
            (-2.0 * gaps.map(|(a, b)| (a - b).powi(2)).sum::<f64>()).exp()
        })
    }

    fn exact(rows: &[usize]) -> Exact {
        let system = kernel(rows, rows) + DMatrix::identity(rows.len(), rows.len()) * LAMBDA;
        let indicators =
            DMatrix::from_fn(rows.len(), 3, |i, class| f64::from(rows[i] % 3 == class));
        Exact::new(system, indicators).unwrap()
    }

    fn assert_close(found: impl IntoIterator<Item = f64>, expected: impl IntoIterator<Item = f64>) {
        for (found, expected) in found.into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-5 * (1.0 + expected.abs()), "{found} {expected}");
        }
    }

    #[test]
    fn taking_rows_out_equals_a_fit_without_them() {
        let (all, out) = (Vec::from_iter(0..ROWS), [2, 3, 10, 23]);
        let rest: Vec<_> = (0..ROWS).filter(|row| !out.contains(row)).collect();
        let found = exact(&all).without(&out).unwrap().squares(&kernel(&all, &out));
        let expected = exact(&rest).without(&[]).unwrap().squares(&kernel(&rest, &out));
        assert_close(found.concat(), expected.concat());
    }

    /// The two differ in their unit, and the exact one by `λ / n_k`, which is equal here.
    #[test]
    fn all_rows_as_landmarks_give_the_exact_leads() {
        let (all, new) = (Vec::from_iter(0..ROWS), [30, 31, 32, 33]);
        let sums = |rows: &[usize]| {
            let mut sums = Sums::new(ROWS, 3);
            sums.add(&kernel(&all, rows), &Vec::from_iter(rows.iter().map(|row| row % 3)));
            sums
        };
        let without_new = sums(&[&all[..], &new].concat()).plus(-1.0, &sums(&new));
        let found = without_new.solve(&(kernel(&all, &all) * LAMBDA)).unwrap();
        let leads = |discriminant: Discriminant, unit: f64| {
            let squares = discriminant.squares(&kernel(&all, &new)).into_iter();
            squares.flat_map(move |row| [unit * (row[1] - row[0]), unit * (row[2] - row[0])])
        };
        assert_close(
            leads(found, LAMBDA / ROWS as f64),
            leads(exact(&all).without(&[]).unwrap(), 1.0),
        );
    }
}
