//! Chooses a cell by its left-out loss.
//!
//! Each ridge costs a matrix inverse, so the search walks downhill instead of filling the grid:
//! for each kernel it steps along the ridges from the last kernel's best, and tries shapes for
//! each class where it stops. With few rows the least loss is mostly luck, so the first cell, and
//! then the best ridge for it, give way only to a clear gain.

use chromarank_learn::gram::Products;
use chromarank_learn::{Kernel, KernelKind, Result, Subset};

use super::Cell;
use super::exact::System;
use super::leave_out::LeaveOut;
use super::loss::Loss;

const RIDGES: [f64; 7] = [300.0, 30.0, 3.0, 0.3, 0.03, 0.003, 0.0003];
const ALPHAS: [f64; 2] = [0.3, 3.0];
const GAMMAS: [f64; 3] = [0.25, 1.0, 4.0];
const DEGREES: [u8; 2] = [2, 3];

/// Sweeps of more operations than this, from very large groups, rule out shapes for each class.
const MAX_SWEEP_COST: usize = 1 << 30;

struct Trial {
    cell: Cell,
    loss: Loss,
}

struct Search<'a> {
    gram: &'a Products,
    members: &'a [Vec<usize>],
    leave_out: LeaveOut<'a>,
    /// The index of the ridge at which the last walk stopped.
    ridge: usize,
    trials: Vec<Trial>,
}

/// The best cell for a Gram matrix, among kernels of one kind or else linear and RBF ones.
pub(super) fn choose(
    gram: &Products,
    train: &Subset,
    kind: Option<KernelKind>,
    start: Cell,
) -> Result<Cell> {
    let (kernels, leave_out, members) =
        (kernels(kind, start.kernel), LeaveOut::new(train), &train.members());
    if members.len() < 2 || leave_out.scored_rows().len() < 2 {
        // With nothing to tune on, the most cautious setting is the safest.
        return Ok(Cell { kernel: kind.map_or(Kernel::Linear, |_| kernels[0]), ..Cell::PLAIN });
    }
    let ridge = RIDGES.iter().position(|&ridge| ridge <= start.ridge).unwrap_or(RIDGES.len() - 1);
    let mut search = Search { gram, members, leave_out, ridge, trials: Vec::new() };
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
    let is_plain = |trial: &&Trial| trial.cell.kernel == kernels[0] && trial.cell.alpha == 0.0;
    let holder = succeed(&trials[0], trials.iter().filter(is_plain));
    let winner = succeed(holder, trials.iter());
    Ok(winner.cell)
}

impl Search<'_> {
    /// Tries one kernel, and returns its least loss.
    fn walk(&mut self, kernel: Kernel) -> Result<f64> {
        let (gram, members) = (self.gram.through(kernel), self.members);
        let variance = gram.variance();
        let system_at = |ridge: usize| System::new(&gram.values, members, RIDGES[ridge] * variance);
        let cell_at = |ridge: usize, alpha| Cell { kernel, ridge: RIDGES[ridge], alpha };
        let (first, mut system) = (self.ridge, system_at(self.ridge)?);
        let mut least = self.try_cell(&system, cell_at(first, 0.0))?;
        if self.is_faultless() {
            return Ok(least);
        }
        let (smaller, larger): (Vec<_>, Vec<_>) =
            ((first + 1..RIDGES.len()).collect(), (0..first).rev().collect());
        for direction in [smaller, larger] {
            for ridge in direction {
                let next = system_at(ridge)?;
                let loss = self.try_cell(&next, cell_at(ridge, 0.0))?;
                if loss >= least {
                    break;
                }
                (least, system, self.ridge) = (loss, next, ridge);
            }
            if self.ridge != first {
                break;
            }
        }
        if self.leave_out.cost() * members.len() <= MAX_SWEEP_COST {
            for alpha in ALPHAS {
                let loss = self.try_cell(&system, cell_at(self.ridge, alpha))?;
                if loss >= least {
                    break;
                }
                least = loss;
            }
        }
        Ok(least)
    }

    /// Whether the first cell makes no errors, so that nothing can replace it.
    fn is_faultless(&self) -> bool {
        self.trials[0].loss.errors == 0
    }

    fn try_cell(&mut self, system: &System, cell: Cell) -> Result<f64> {
        let loss = Loss::new(&self.leave_out.run(system, cell.alpha)?);
        let mean = loss.mean;
        self.trials.push(Trial { cell, loss });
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

/// The best of the rivals if it clearly beats the holder.
fn succeed<'a>(holder: &'a Trial, rivals: impl Iterator<Item = &'a Trial>) -> &'a Trial {
    // A narrow kernel makes all margins alike, which lowers the smoothed loss even as errors grow.
    let rivals = rivals.filter(|rival| rival.loss.errs_clearly_less(&holder.loss));
    let best = rivals.min_by(|a, b| a.loss.mean.total_cmp(&b.loss.mean));
    best.filter(|best| best.loss.clearly_beats(&holder.loss)).unwrap_or(holder)
}
