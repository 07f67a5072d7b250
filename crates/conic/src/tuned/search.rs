//! Chooses a cell by the left-out distances.
//!
//! A row's margin is `(other - own) / (other + own)`, from its distances to its own class and to
//! the nearest other. Its loss is a smoothed error, `Phi(-margin / h)`, with Silverman's bandwidth
//! `h = 1.06 sd(margins) N^-0.2`. The best plain cell stands unless a richer one beats it by more
//! than a standard error of the paired losses.

use chromarank_learn::gram::Products;
use chromarank_learn::{Kernel, KernelKind, Result, Subset};
use statrs::function::erf::erfc;
use statrs::statistics::Statistics;

use super::Cell;
use super::exact::System;
use super::leave_out::LeaveOut;

const RIDGES: [f64; 4] = [10.0, 1.0, 0.1, 0.01];
const ALPHAS: [f64; 3] = [0.0, 0.3, 3.0];
const GAMMAS: [f64; 3] = [0.25, 1.0, 4.0];
const DEGREES: [u8; 2] = [2, 3];

/// The ridge when nothing can be compared: with one class, or one sample a class.
const UNTUNED_RIDGE: f64 = 0.1;

/// Sweeps of more operations than this, from very large groups, rule out shapes for each class.
const MAX_SWEEP_COST: usize = 1 << 30;

/// A cell and its loss on each left-out row.
struct Trial {
    cell: Cell,
    losses: Vec<f64>,
    mean: f64,
}

/// The best cell for a Gram matrix, among kernels of one kind or else linear and RBF ones.
pub(super) fn choose(gram: &Products, train: &Subset, kind: Option<KernelKind>) -> Result<Cell> {
    let (kernels, leave_out) = (kernels(kind), LeaveOut::new(train));
    let classes = train.select(&leave_out.scored_rows()).classes().to_vec();
    if train.class_count() < 2 || classes.len() < 2 {
        return Cell::new(kernels[0], UNTUNED_RIDGE, 0.0);
    }
    let shapes = leave_out.cost() * train.class_count() <= MAX_SWEEP_COST;
    let (members, mut trials) = (train.members(), Vec::new());
    for &kernel in &kernels {
        let gram = gram.through(kernel);
        let variance = gram.variance();
        for ridge in RIDGES {
            let system = System::new(&gram.values, &members, ridge * variance)?;
            for alpha in ALPHAS.into_iter().filter(|&alpha| shapes || alpha == 0.0) {
                let losses = losses(&leave_out.squared_distances(&system, alpha)?, &classes);
                trials.push(Trial {
                    cell: Cell { kernel, ridge, alpha },
                    mean: (&losses).mean(),
                    losses,
                });
            }
        }
    }
    let plain = best(trials.iter().filter(|t| t.cell.kernel == kernels[0] && t.cell.alpha == 0.0));
    let chosen = plain
        .zip(best(trials.iter()))
        .map(|(plain, rich)| if beats(rich, plain) { rich } else { plain });
    chosen.map_or(Cell::new(kernels[0], UNTUNED_RIDGE, 0.0), |trial| Ok(trial.cell))
}

/// The kernels to try, the plainest first.
fn kernels(kind: Option<KernelKind>) -> Vec<Kernel> {
    let radial = GAMMAS.map(|gamma| Kernel::Rbf { gamma });
    match kind {
        None => [Kernel::Linear].into_iter().chain(radial).collect(),
        Some(KernelKind::Linear) => vec![Kernel::Linear],
        Some(KernelKind::Polynomial) => DEGREES.map(|degree| Kernel::Polynomial { degree }).into(),
        Some(KernelKind::Rbf) => radial.into(),
    }
}

fn best<'a>(trials: impl Iterator<Item = &'a Trial>) -> Option<&'a Trial> {
    trials.min_by(|a, b| a.mean.total_cmp(&b.mean))
}

fn beats(challenger: &Trial, holder: &Trial) -> bool {
    let gains = holder.losses.iter().zip(&challenger.losses).map(|(old, new)| old - new);
    holder.mean - challenger.mean > gains.std_dev() / (holder.losses.len() as f64).sqrt()
}

fn losses(squared_distances: &[Vec<f64>], classes: &[usize]) -> Vec<f64> {
    let margin = |(squares, &class): (&Vec<f64>, &usize)| {
        let others = squares[..class].iter().chain(&squares[class + 1..]);
        let (own, other) = (squares[class].sqrt(), others.copied().fold(f64::MAX, f64::min).sqrt());
        (other - own) / (other + own)
    };
    let margins: Vec<f64> = squared_distances.iter().zip(classes).map(margin).collect();
    let bandwidth = 1.06 * (&margins).std_dev().max(1e-12) * (margins.len() as f64).powf(-0.2);
    margins.iter().map(|margin| erfc(margin / bandwidth / 2.0_f64.sqrt()) / 2.0).collect()
}
