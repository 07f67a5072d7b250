//! The settings of the compact `conic`, and the choice of weights for its blocks of columns.

use chromarank_learn::gram::GramModel;
use chromarank_learn::{Classifier, Error, Kernel, KernelKind, Learner, Result, Subset};
use rayon::prelude::*;

use super::folds::{Fit, Problem};
use super::reduction::Reduction;
use super::scorer::Blend;
use super::space::Space;
use super::{CompactModel, CompactScorer};
use crate::judge::{Loss, MAX_CLASSES};

/// The most basis rows, unless the classes need more to have two each.
const BASIS_ROWS: usize = 1100;

/// The most copies that are used.
const MAX_COPIES: usize = 4000;

/// One copy in this many is a probe.
const PROBE_STEP: usize = 4;

/// Left-out rows come from the same sources as the rest, so they flatter whatever is specific to
/// those. Other weights must cut the errors by this share of all rows, beyond a standard error.
const MIN_GAIN: f64 = 0.01;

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
        let copies = all.copies();
        let mut rows = all.complement(&Vec::from_iter(copies.iter().map(|pair| pair.0)));
        let (mut changes, mut probes) = (Vec::new(), Vec::new());
        let step = copies.len().div_ceil(MAX_COPIES).max(1);
        for (at, pair) in (1..).zip(copies.into_iter().step_by(step)) {
            if at % PROBE_STEP == 0 { &mut probes } else { &mut changes }.push(pair);
        }
        if self.expects_changes {
            rows.extend(changes.iter().map(|pair| pair.0));
        }
        let originals = all.select(&rows);
        let reduction = Reduction::new(all, &originals, &changes, &widths, self.seed)?;
        let basis: Vec<_> =
            originals.sample(BASIS_ROWS, self.seed).iter().map(|&at| rows[at]).collect();
        let kernel = match self.kernel.unwrap_or(KernelKind::Rbf) {
            KernelKind::Linear => Kernel::Linear,
            KernelKind::Polynomial => Kernel::Polynomial { degree: 2 },
            KernelKind::Rbf => Kernel::Rbf { gamma: 0.4 },
        };
        let problem = Problem { all, basis: &basis, probes: &probes, kernel, seed: self.seed };
        let space = |weights: &[f64]| Space::new(&reduction, weights, &rows);
        let fit = |weights: &[f64]| problem.exact(&space(weights)?);
        let (weights, mut fit) = match all.class_count() > 1 && !self.weightings.is_empty() {
            true => self.choose(fit)?,
            // Any change of a single class may be news.
            false => (vec![1.0; widths.len()], fit(&vec![1.0; widths.len()])?),
        };
        let space = space(&weights)?;
        if basis.len() < rows.len() {
            fit = problem.on_landmarks(&space, &rows)?;
        }
        let (scorer, calibration) = CompactScorer::new(fit, kernel, weights, space.gains.clone());
        Ok(GramModel::new(space.basis(), scorer, calibration, all))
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

    fn choose(&self, fit: impl Fn(&[f64]) -> Result<Fit> + Sync) -> Result<(Vec<f64>, Fit)> {
        let trial = |weights: &Vec<f64>| {
            let fit = fit(weights)?;
            Ok((Loss::new(&Blend::new(&fit).all(&fit.left_out)), weights.clone(), fit))
        };
        let mut best = trial(&self.weightings[0])?;
        if best.0.mean > MIN_GAIN {
            let rivals: Vec<_> =
                self.weightings[1..].par_iter().map(trial).collect::<Result<_>>()?;
            let rival = rivals.into_iter().min_by(|a, b| a.0.mean.total_cmp(&b.0.mean));
            best = rival.filter(|rival| rival.0.beats_by(&best.0, MIN_GAIN)).unwrap_or(best);
        }
        Ok((best.1, best.2))
    }
}

impl Learner for Compact {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        Ok(Box::new(self.train(train)?))
    }
}
