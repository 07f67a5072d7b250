//! Chooses hyperparameters by their left-out loss.
//!
//! Each ridge costs a matrix inverse, so the search walks downhill instead of filling the grid:
//! for each kernel it steps along the ridges from the last kernel's best, and tries shapes for
//! each class where it stops. With few rows the least loss is mostly luck, so the first setting,
//! and then the best ridge for it, give way only to a clear gain.

use chromarank_learn::gram::Products;
use chromarank_learn::{Kernel, KernelKind, Result, Subset};

use super::Hyperparameters;
use super::exact::System;
use super::leave_out::LeaveOut;
use crate::judge::Loss;

const RIDGES: [f64; 7] = [300.0, 30.0, 3.0, 0.3, 0.03, 0.003, 0.0003];
const ALPHAS: [f64; 2] = [0.3, 3.0];
const GAMMAS: [f64; 3] = [0.25, 1.0, 4.0];
const DEGREES: [u8; 2] = [2, 3];

/// Sweeps of more operations than this, from very large groups, rule out shapes for each class.
const MAX_SWEEP_COST: usize = 1 << 30;

struct Trial {
    setting: Hyperparameters,
    loss: Loss,
}

struct Search<'a> {
    gram: &'a Products,
    train: &'a Subset<'a>,
    leave_out: LeaveOut<'a>,
    /// The index of the ridge at which the last walk stopped.
    ridge: usize,
    trials: Vec<Trial>,
}

/// The best setting for a Gram matrix, among kernels of one kind or else linear and RBF ones.
pub(super) fn choose(
    gram: &Products,
    train: &Subset,
    kind: Option<KernelKind>,
    start: Hyperparameters,
) -> Result<Hyperparameters> {
    let (kernels, leave_out) = (kernels(kind, start.kernel), LeaveOut::new(train));
    if train.class_count() < 2 || leave_out.scored_rows().len() < 2 {
        // With nothing to tune on, the most cautious setting is the safest.
        let kernel = kind.map_or(Kernel::Linear, |_| kernels[0]);
        return Ok(Hyperparameters { kernel, ..Hyperparameters::PLAIN });
    }
    let ridge = RIDGES.iter().position(|&ridge| ridge <= start.ridge).unwrap_or(RIDGES.len() - 1);
    let mut search = Search { gram, train, leave_out, ridge, trials: Vec::new() };
    let mut previous = f64::INFINITY;
    for (at, &kernel) in kernels.iter().enumerate() {
        let least = search.walk(kernel)?;
        // A wide RBF kernel is nearly linear, so one step without gain says little.
        if at > 1 && least >= previous || search.is_faultless() {
            break;
        }
        previous = least;
    }
    let trials = &search.trials;
    let is_plain =
        |trial: &&Trial| trial.setting.kernel == kernels[0] && trial.setting.alpha == 0.0;
    let current = clear_winner(&trials[0], trials.iter().filter(is_plain));
    Ok(clear_winner(current, trials.iter()).setting)
}

impl Search<'_> {
    /// Tries one kernel, and returns its least loss.
    fn walk(&mut self, kernel: Kernel) -> Result<f64> {
        let (gram, train) = (self.gram.through(kernel), self.train);
        let variance = gram.variance();
        let system_at = |ridge: usize| System::new(&gram.values, train, RIDGES[ridge] * variance);
        let setting_at =
            |ridge: usize, alpha| Hyperparameters { kernel, ridge: RIDGES[ridge], alpha };
        let (first, mut system) = (self.ridge, system_at(self.ridge)?);
        let mut least = self.try_setting(&system, setting_at(first, 0.0))?;
        if self.is_faultless() {
            return Ok(least);
        }
        let (smaller, larger): (Vec<_>, Vec<_>) =
            ((first + 1..RIDGES.len()).collect(), (0..first).rev().collect());
        for direction in [smaller, larger] {
            for ridge in direction {
                let next = system_at(ridge)?;
                let loss = self.try_setting(&next, setting_at(ridge, 0.0))?;
                if loss >= least {
                    break;
                }
                (least, system, self.ridge) = (loss, next, ridge);
            }
            if self.ridge != first {
                break;
            }
        }
        if self.leave_out.cost() * train.class_count() <= MAX_SWEEP_COST {
            for alpha in ALPHAS {
                let loss = self.try_setting(&system, setting_at(self.ridge, alpha))?;
                if loss >= least {
                    break;
                }
                least = loss;
            }
        }
        Ok(least)
    }

    /// Whether the first setting makes no errors, so that nothing can replace it.
    fn is_faultless(&self) -> bool {
        self.trials[0].loss.errors == 0.0
    }

    fn try_setting(&mut self, system: &System, setting: Hyperparameters) -> Result<f64> {
        let loss = Loss::new(&self.leave_out.levelled(system, setting.alpha)?.0);
        let mean = loss.mean;
        self.trials.push(Trial { setting, loss });
        Ok(mean)
    }
}

/// The kernels to try, `first` first if it is of the right kind, and then the plainest.
fn kernels(kind: Option<KernelKind>, first: Kernel) -> Vec<Kernel> {
    let radial = GAMMAS.map(|gamma| Kernel::Rbf { gamma });
    let mut kernels: Vec<_> = match kind {
        None => [Kernel::Linear].into_iter().chain(radial).collect(),
        Some(KernelKind::Linear) => vec![Kernel::Linear],
        Some(KernelKind::Polynomial) => DEGREES.map(|degree| Kernel::Polynomial { degree }).into(),
        Some(KernelKind::Rbf) => radial.into(),
    };
    if kind.is_none_or(|kind| kind == first.kind()) {
        kernels.retain(|&kernel| kernel != first);
        kernels.insert(0, first);
    }
    kernels
}

/// The best of the rivals if it clearly beats the current choice, or else that choice.
fn clear_winner<'a>(current: &'a Trial, rivals: impl Iterator<Item = &'a Trial>) -> &'a Trial {
    // A narrow kernel makes all margins alike, which lowers the smoothed loss even as errors grow.
    let rivals = rivals.filter(|rival| rival.loss.errs_clearly_less(&current.loss));
    let best = rivals.min_by(|a, b| a.loss.mean.total_cmp(&b.loss.mean));
    best.filter(|best| best.loss.clearly_beats(&current.loss)).unwrap_or(current)
}
