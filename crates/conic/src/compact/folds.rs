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
    /// The rows that could be left out.
    pub(super) left_out: Vec<Tested>,
}

/// What a fit without a row made of it, and of its probes.
pub(super) struct Tested {
    pub(super) class: usize,
    pub(super) own: Distances,
    pub(super) probes: Vec<Distances>,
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
        let folds: Vec<_> = folds.par_iter().map(judge).collect::<Result<_>>()?;
        let left_out = folds.into_iter().flatten().collect();
        Ok(Fit { basis, discriminant: solver.without(&[])?, left_out })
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
        let mut folds = train.inner_folds(FOLDS, self.seed);
        // One huge group may hold every landmark, and so leave no nearest row.
        let is_landmark = |at: &&usize| self.basis.binary_search(&rows[**at]).is_ok();
        folds.retain(|fold| fold.iter().filter(is_landmark).count() < self.basis.len());
        let parts: Vec<_> = folds.par_iter().map(sum).collect::<Result<_>>()?;
        let rest = sum(&train.complement(&folds.concat()))?;
        let whole = parts.iter().fold(rest, |sums, part| sums.plus(1.0, part));
        let judge = |(fold, part): (&Vec<usize>, &Sums)| {
            let discriminant = whole.clone().plus(-1.0, part).solve(&penalty)?;
            self.left_out(space, &basis, &discriminant, fold.iter().map(|&at| rows[at]).collect())
        };
        let folds: Vec<_> = folds.par_iter().zip(&parts).map(judge).collect::<Result<_>>()?;
        let left_out = folds.into_iter().flatten().collect();
        Ok(Fit { basis, discriminant: whole.solve(&penalty)?, left_out })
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
    ) -> Result<Vec<Tested>> {
        self.all.check_cancelled()?;
        fold.sort_unstable();
        let trained: Vec<_> =
            self.basis.iter().map(|row| fold.binary_search(row).is_err()).collect();
        let measure = |rows: &[usize]| {
            let products = basis.products(&space.points(rows));
            Distances::of(products, self.kernel, discriminant, |row| trained[row])
        };
        let tested = |(own, &row): (_, &usize)| Tested {
            class: self.all.classes()[row],
            own,
            probes: Vec::new(),
        };
        let mut left_out: Vec<_> =
            fold.chunks(BLOCK_ROWS).flat_map(measure).zip(&fold).map(tested).collect();
        let placed = |&(probe, original): &(usize, usize)| {
            Some((probe, fold.binary_search(&original).ok()?))
        };
        let (probes, places): (Vec<_>, Vec<_>) = self.probes.iter().filter_map(placed).unzip();
        for (distances, place) in probes.chunks(BLOCK_ROWS).flat_map(measure).zip(places) {
            left_out[place].probes.push(distances);
        }
        Ok(left_out)
    }
}
