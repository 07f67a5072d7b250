//! The settings of the compact `conic`, and the steps of its training.

use chromarank_learn::gram::GramModel;
use chromarank_learn::{Classifier, Error, Kernel, KernelKind, Learner, Result, Subset};

use super::folds::Problem;
use super::reduction::Reduction;
use super::search::{Trial, choose};
use super::space::Space;
use super::{CompactModel, CompactScorer};
use crate::judge::MAX_CLASSES;

/// The most basis rows, unless the classes need more to have two each.
const BASIS_ROWS: usize = 1100;

/// The most copies that are used.
const MAX_COPIES: usize = 4000;

/// One copy in this many is a probe.
const PROBE_STEP: usize = 4;

/// The learner. Given one class, it learns only what is `unknown`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compact {
    /// The number of columns in each block. By default all are one block.
    pub blocks: Vec<usize>,
    /// Ways to weight the blocks. The first is left only for a clear gain, so it should be the one
    /// that carries over best to other sources. With none, or with one class, all weights are 1.
    pub weightings: Vec<Vec<f64>>,
    /// Whether new rows will be as changed as the copies are, so that those count as rows too.
    pub expects_changes: bool,
    /// The kind of kernel. By default RBF.
    pub kernel: Option<KernelKind>,
    /// The seed of inner folds and samples.
    pub seed: u64,
}

impl Compact {
    /// [`Learner::fit`], giving a model whose type is known.
    pub fn train(&self, all: &Subset) -> Result<CompactModel> {
        all.expect_classes(1)?;
        Error::expect_at_most("conic", "classes", MAX_CLASSES, all.class_count())?;
        let widths = self.widths(all.columns())?;
        let (mut rows, copies) = (all.originals(), all.copies());
        let (mut changes, mut probes) = (Vec::new(), Vec::new());
        let step = copies.len().div_ceil(MAX_COPIES).max(1);
        for (at, pair) in (1..).zip(copies.into_iter().step_by(step)) {
            if at % PROBE_STEP == 0 { &mut probes } else { &mut changes }.push(pair);
        }
        if self.expects_changes {
            rows.extend(changes.iter().map(|pair| pair.0));
        }
        let fitted = all.select(&rows);
        let reduction = Reduction::new(all, &fitted, &changes, &widths, self.seed)?;
        let basis: Vec<_> =
            fitted.sample(BASIS_ROWS, self.seed).iter().map(|&at| rows[at]).collect();
        let kernel = match self.kernel.unwrap_or(KernelKind::Rbf) {
            KernelKind::Linear => Kernel::Linear,
            KernelKind::Polynomial => Kernel::Polynomial { degree: 2 },
            KernelKind::Rbf => Kernel::Rbf { gamma: 0.4 },
        };
        let problem = Problem { all, basis: &basis, probes: &probes, kernel, seed: self.seed };
        let space = |trial: &Trial| Space::new(&reduction, &trial.weights, trial.tolerates, &rows);
        let fit = |trial: &Trial| problem.exact(&space(trial)?);
        // Any change of a single class may be news, so all its blocks count alike.
        let is_even = all.class_count() == 1 || self.weightings.is_empty();
        let even = [vec![1.0; widths.len()]];
        let (trial, mut fit) = choose(if is_even { &even } else { &self.weightings }, fit)?;
        let space = space(&trial)?;
        if basis.len() < rows.len() {
            fit = problem.on_landmarks(&space, &rows)?;
        }
        let (scorer, calibration) = CompactScorer::new(fit, kernel, trial, space.gains.clone());
        Ok(GramModel::new(space.projection(), scorer, calibration, all))
    }

    fn widths(&self, columns: usize) -> Result<Vec<usize>> {
        let widths = if self.blocks.is_empty() { vec![columns] } else { self.blocks.clone() };
        let is_sound = |weights: &Vec<f64>| {
            weights.len() == widths.len() && weights.iter().all(|w| (1e-6..=1e6).contains(w))
        };
        if widths.contains(&0) || widths.iter().sum::<usize>() != columns {
            Err(Error::Setting(format!("the blocks must divide the {columns} columns")))
        } else if !self.weightings.iter().all(is_sound) {
            Err(Error::Setting("a weighting needs a weight of 1e-6 to 1e6 for each block".into()))
        } else {
            Ok(widths)
        }
    }
}

impl Learner for Compact {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        Ok(Box::new(self.train(train)?))
    }
}
