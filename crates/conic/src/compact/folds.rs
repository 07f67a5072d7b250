//! Fits the discriminant in one space, and measures each row with a fit that left its fold out.

use chromarank_learn::maths::add_to_diagonal;
use chromarank_learn::{Kernel, Result, Subset};
use nalgebra::DMatrix;
use rayon::prelude::*;

use super::discriminant::{Discriminant, Exact, Sums};
use super::scorer::Distances;
use super::space::{Points, Space};

const FOLDS: usize = 10;

/// `λ` over the rows' variance in the kernel's space. What the axes miss adds to it.
const RIDGE: f64 = 3e-4;

/// Rows whose kernel values are held at once.
const BLOCK_ROWS: usize = 1024;

/// Rows are counted as in `all`.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub(super) all: &'a Subset<'a>,
    /// The rows whose kernel values describe any other, in order.
    pub(super) basis: &'a [usize],
    /// Pairs of a copy that takes no part in fitting, and its original.
    pub(super) probes: &'a [(usize, usize)],
    pub(super) kernel: Kernel,
    pub(super) seed: u64,
}

pub(super) struct Fit {
    pub(super) basis: Points,
    pub(super) discriminant: Discriminant,
    /// The rows and the probes that could be left out, each with its class.
    pub(super) rows: Vec<(Distances, usize)>,
    pub(super) probes: Vec<(Distances, usize)>,
}

impl Problem<'_> {
    /// Fits the basis rows alone, exactly.
    pub(super) fn exact(&self, space: &Space) -> Result<Fit> {
        let (basis, train) = (space.points(self.basis), self.all.select(self.basis));
        let solver = Exact::new(self.system(&basis).0, train.indicators())?;
        let folds = train.inner_folds(FOLDS, self.seed);
        let judge = |fold: &Vec<usize>| {
            let rows: Vec<_> = fold.iter().map(|&at| self.basis[at]).collect();
            self.left_out(space, &basis, &solver.without(fold)?, rows)
        };
        let left_out = folds.par_iter().map(judge).collect::<Result<_>>()?;
        Ok(Fit::new(basis, solver.without(&[])?, left_out))
    }

    /// Fits all these `rows`, with the basis rows as landmarks.
    pub(super) fn on_landmarks(&self, space: &Space, rows: &[usize]) -> Result<Fit> {
        let (basis, train) = (space.points(self.basis), self.all.select(rows));
        let (system, lambda) = self.system(&basis);
        let penalty = system * lambda;
        let sum = |part: &Vec<usize>| {
            let mut sums = Sums::new(self.basis.len(), train.class_count());
            for block in part.chunks(BLOCK_ROWS) {
                train.check_cancelled()?;
                let block: Vec<_> = block.iter().map(|&at| rows[at]).collect();
                let kernel = basis.products(&space.points(&block)).into_kernel(self.kernel);
                sums.add(&kernel.values, self.all.select(&block).classes());
            }
            Ok(sums)
        };
        let folds = train.inner_folds(FOLDS, self.seed);
        let parts: Vec<_> = folds.par_iter().map(sum).collect::<Result<_>>()?;
        let rest = sum(&train.complement(&folds.concat()))?;
        let whole = parts.iter().fold(rest, |sums, part| sums.plus(1.0, part));
        let judge = |(fold, part): (&Vec<usize>, &Sums)| {
            let discriminant = whole.clone().plus(-1.0, part).solve(&penalty)?;
            self.left_out(space, &basis, &discriminant, fold.iter().map(|&at| rows[at]).collect())
        };
        let left_out = folds.par_iter().zip(&parts).map(judge).collect::<Result<_>>()?;
        Ok(Fit::new(basis, whole.solve(&penalty)?, left_out))
    }

    /// `K + λI`, and `λ` plus the mean of what the axes miss of a row's kernel value with itself.
    fn system(&self, basis: &Points) -> (DMatrix<f64>, f64) {
        let mut gram = basis.products(basis).into_kernel(self.kernel);
        let seen = gram.values.trace();
        gram.values.set_diagonal(&gram.basis_norms.clone().into());
        let missed = (gram.values.trace() - seen).max(0.0) / basis.norms.len() as f64;
        let lambda = RIDGE * gram.variance();
        add_to_diagonal(&mut gram.values, lambda);
        (gram.values, lambda + missed)
    }

    /// The distances of a fold's rows, and of their probes.
    fn left_out(
        &self,
        space: &Space,
        basis: &Points,
        discriminant: &Discriminant,
        mut fold: Vec<usize>,
    ) -> Result<[Vec<(Distances, usize)>; 2]> {
        self.all.check_cancelled()?;
        fold.sort_unstable();
        let is_out = |row: &usize| fold.binary_search(row).is_ok();
        let trained: Vec<_> = self.basis.iter().map(|row| !is_out(row)).collect();
        let probes: Vec<_> =
            self.probes.iter().filter(|pair| is_out(&pair.1)).map(|pair| pair.0).collect();
        let measure = |rows: &[usize]| {
            let products = basis.products(&space.points(rows));
            let distances = Distances::of(products, self.kernel, discriminant, |row| trained[row]);
            self.all.select(rows).label(distances)
        };
        Ok([&fold, &probes].map(|rows| rows.chunks(BLOCK_ROWS).flat_map(measure).collect()))
    }
}

impl Fit {
    fn new(
        basis: Points,
        discriminant: Discriminant,
        folds: Vec<[Vec<(Distances, usize)>; 2]>,
    ) -> Self {
        let (mut rows, mut probes) = (Vec::new(), Vec::new());
        for [own, copies] in folds {
            rows.extend(own);
            probes.extend(copies);
        }
        Self { basis, discriminant, rows, probes }
    }
}
