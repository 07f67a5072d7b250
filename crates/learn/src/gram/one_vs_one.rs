//! Many classes from a two-class method: each pair of classes has a model, and they vote.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::Products;
use crate::{Error, Result, Scores, Stored, Subset};

/// The number of pairs grows as the square of this.
const MAX_CLASSES: usize = 500;

/// What a two-class method learns: `W` weighted sums over its rows, and `C` constants.
#[derive(Clone, Debug, PartialEq)]
pub struct BinaryModel<const W: usize, const C: usize> {
    /// The weights of each row.
    pub weights: Vec<[f64; W]>,
    /// Whatever else it needs.
    pub constants: [f64; C],
}

/// One [`BinaryModel`] for each pair of classes.
#[derive(Clone, Debug, PartialEq)]
pub struct OneVsOne<const W: usize, const C: usize> {
    /// The basis rows of each class.
    members: Vec<Vec<usize>>,
    models: Vec<BinaryModel<W, C>>,
}

impl<const W: usize, const C: usize> OneVsOne<W, C> {
    /// Calls `fit` with the rows of each first and second class. Its weights follow that order.
    pub fn fit(
        train: &Subset,
        fit: impl Fn(&[usize], &[usize]) -> Result<BinaryModel<W, C>> + Sync,
    ) -> Result<Self> {
        let classes = train.class_count();
        Error::expect_at_most("one against one", "classes", MAX_CLASSES, classes)?;
        let (members, pairs) = (train.members(), pairs(classes).collect::<Vec<_>>());
        let fit = |&[a, b]: &[usize; 2]| {
            train.check_cancelled()?;
            fit(&members[a], &members[b])
        };
        let models: Vec<_> = pairs.par_iter().map(fit).collect();
        Ok(Self { members, models: models.into_iter().collect::<Result<_>>()? })
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.members.len()
    }

    /// Each pair of classes, in sorted order, with its model.
    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], &BinaryModel<W, C>)> {
        pairs(self.class_count()).zip(&self.models)
    }

    /// The basis rows that a pair's weights belong to.
    pub fn rows(&self, [first, second]: [usize; 2]) -> impl Iterator<Item = usize> {
        self.members[first].iter().chain(&self.members[second]).copied()
    }

    /// One cost a class for a query. `margin` turns a pair's sums and constants into a number
    /// that is positive if the first class wins.
    ///
    /// The class with the most wins is best, the first of them in a tie. A cost is the class's
    /// worst margin, negated, which says more about confidence than a count of votes does.
    pub fn costs(
        &self,
        products: &Products,
        query: usize,
        margin: impl Fn([f64; W], &[f64; C]) -> f64,
    ) -> Vec<f64> {
        let products = products.query(query);
        let mut costs = vec![f64::NEG_INFINITY; self.class_count()];
        let mut losses = Scores { costs: vec![0.0; costs.len()], novelty: 0.0 };
        for (pair, binary) in self.iter() {
            let mut sums = [0.0; W];
            self.rows(pair).zip(&binary.weights).for_each(|(row, weights)| {
                (0..W).for_each(|at| sums[at] += weights[at] * products[row]);
            });
            let margin = margin(sums, &binary.constants);
            if !margin.is_finite() {
                return vec![f64::NAN; costs.len()];
            }
            losses.costs[pair[usize::from(margin >= 0.0)]] += 1.0;
            costs[pair[0]] = costs[pair[0]].max(-margin);
            costs[pair[1]] = costs[pair[1]].max(margin);
        }
        let (winner, mut scores) = (losses.best(), Scores { costs, novelty: 0.0 });
        if scores.best() != winner {
            scores.costs[winner] = (scores.best_cost_except(winner) - 1e-6).next_down();
        }
        scores.costs
    }

    /// For each class, the sum over its pairs of one set of weights, turned towards that class.
    pub fn directions(&self, which: usize) -> DMatrix<f64> {
        let rows = self.members.iter().map(Vec::len).sum();
        let mut directions = DMatrix::zeros(rows, self.class_count());
        for (pair, binary) in self.iter() {
            for (row, weights) in self.rows(pair).zip(&binary.weights) {
                directions[(row, pair[0])] += weights[which];
                directions[(row, pair[1])] -= weights[which];
            }
        }
        directions
    }

    /// Adds the pairs to a stored model.
    pub fn store(&self, stored: &mut Stored) {
        let weights: Vec<_> =
            self.models.iter().flat_map(|binary| &binary.weights).copied().collect();
        let constants: Vec<_> = self.models.iter().map(|binary| binary.constants).collect();
        stored.set("members", &self.members);
        stored.put("weights", &[weights.len(), W], weights.as_flattened());
        stored.put("constants", &[constants.len(), C], constants.as_flattened());
    }

    /// Takes out and checks the pairs of a basis of this many rows.
    pub fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        let members: Vec<Vec<usize>> = stored.get("members")?;
        let (classes, mut listed) = (members.len(), members.concat());
        listed.sort_unstable();
        let valid = (2..=MAX_CLASSES).contains(&classes) && listed.into_iter().eq(0..rows);
        Stored::ensure(valid, "its classes do not divide its rows")?;
        let weights: Vec<f64> = stored.take("weights", &[(classes - 1) * rows, W])?;
        let constants: Vec<f64> = stored.take("constants", &[classes * (classes - 1) / 2, C])?;
        let mut weights = weights.as_chunks().0.iter().copied();
        let models = pairs(classes).zip(constants.as_chunks().0).map(|([a, b], &constants)| {
            let count = members[a].len() + members[b].len();
            BinaryModel { weights: weights.by_ref().take(count).collect(), constants }
        });
        Ok(Self { models: models.collect(), members })
    }
}

fn pairs(classes: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| [first, second]))
}
