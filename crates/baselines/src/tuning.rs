//! Grid search on inner folds, for the kernel machines.

use chromarank_learn::gram::{self, Products, Scorer};
use chromarank_learn::{
    Calibration, Error, Kernel, KernelKind, Result, Scores, Subset, ok_unless_cancelled,
};
use rayon::prelude::*;

const INNER_FOLDS: usize = 3;
const GAMMAS: [f64; 3] = [0.03, 0.25, 1.0];
const DEGREES: [u8; 3] = [1, 2, 3];

/// The most training rows: a few matrices of this order then stay within 2 GB.
pub(crate) const MAX_ROWS: usize = 6000;

/// The settings that a kernel machine chooses from, on 3 inner folds that keep units whole.
///
/// A *strength* says how closely the machine fits its training rows: it is an SVM's `C`, and the
/// reciprocal of a Fisher discriminant's ridge.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    kernels: Vec<Kernel>,
    strengths: Vec<f64>,
    inner_folds: bool,
}

impl Default for Grid {
    /// Linear and RBF kernels.
    fn default() -> Self {
        let mut grid = Self::of_kind(KernelKind::Linear);
        grid.kernels.extend(Self::of_kind(KernelKind::Rbf).kernels);
        grid
    }
}

impl Grid {
    /// Strengths of 0.1 to 1000, with degrees 1 to 3 or gammas of 0.03, 0.25 and 1.
    pub fn of_kind(kind: KernelKind) -> Self {
        let kernels = match kind {
            KernelKind::Linear => vec![Kernel::Linear],
            KernelKind::Polynomial => DEGREES.map(|degree| Kernel::Polynomial { degree }).into(),
            KernelKind::Rbf => GAMMAS.map(|gamma| Kernel::Rbf { gamma }).into(),
        };
        Self { kernels, strengths: vec![0.1, 1.0, 10.0, 100.0, 1000.0], inner_folds: true }
    }

    /// One setting, with a strength from 1e-6 to 1e6.
    ///
    /// It needs no inner folds, so it is quick, and its confidences are too high.
    pub fn fixed(kernel: Kernel, strength: f64) -> Result<Self> {
        if !(1e-6..=1e6).contains(&strength) {
            return Err(Error::Setting(format!(
                "the strength must be 1e-6 to 1e6, not {strength}"
            )));
        }
        Ok(Self {
            kernels: vec![kernel.validated()?],
            strengths: vec![strength],
            inner_folds: false,
        })
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.kernels == [Kernel::Linear]
    }

    /// Fits the setting that gets the most left-out rows right. `is_final` says of a scorer that
    /// no greater strength would change it.
    pub(crate) fn tune<S: Scorer>(
        &self,
        gram: &Products,
        train: &Subset,
        seed: u64,
        fit: impl Fn(&Products, &Subset, Kernel, f64) -> Result<S> + Sync,
        is_final: impl Fn(&S) -> bool + Sync,
    ) -> Result<(S, Calibration)> {
        let folds =
            if self.inner_folds { train.inner_folds(INNER_FOLDS, seed) } else { Vec::new() };
        // A fold's scores at each strength. Once in the kernel's space, the machine is linear.
        let trial = |&(kernel, fold): &(Kernel, &Vec<usize>)| {
            train.check_cancelled()?;
            let rest = train.complement(fold);
            let [own, held_out] =
                [&rest, fold].map(|rows| gram.select(&rest, rows).into_kernel(kernel));
            let (rest, mut scorer) = (train.select(&rest), None);
            let scores = self.strengths.iter().map(|&strength| {
                if !scorer.as_ref().is_some_and(&is_final) {
                    scorer = ok_unless_cancelled(fit(&own, &rest, Kernel::Linear, strength))?;
                }
                Ok(scorer.as_ref().map(|scorer| scorer.scores(&held_out)))
            });
            scores.collect::<Result<Vec<_>>>()
        };
        let jobs_of = |&kernel| folds.iter().map(move |fold| (kernel, fold));
        let jobs: Vec<_> = self.kernels.iter().flat_map(jobs_of).collect();
        // Running a few at a time bounds the memory.
        let together = (MAX_ROWS / train.rows().len()).pow(2).max(1);
        let trials: Vec<_> = jobs
            .chunks(together)
            .flat_map(|some| some.par_iter().map(trial).collect::<Vec<_>>())
            .collect::<Result<_>>()?;

        let mut settings = Vec::new();
        for (&kernel, folds) in self.kernels.iter().zip(trials.chunks(folds.len().max(1))) {
            for (at, &strength) in self.strengths.iter().enumerate() {
                let scores: Option<Vec<_>> = folds.iter().map(|fold| fold[at].as_ref()).collect();
                settings.extend(scores.map(|scores| (kernel, strength, scores)));
            }
        }
        // Where the folds cannot tell, the middle strength is the safest.
        let (middle, rows) = (self.strengths[self.strengths.len() / 2], folds.concat());
        let errors = |scores: &[&Vec<Scores>]| {
            let judged = scores.iter().copied().flatten().zip(&rows);
            judged.filter(|&(scores, &row)| scores.best() != train.classes()[row]).count()
        };
        let (kernel, strength, scores) = settings
            .into_iter()
            .min_by_key(|(_, strength, scores)| (errors(scores), *strength != middle))
            .unwrap_or((self.kernels[0], middle, Vec::new()));
        let scores = scores.into_iter().flatten().cloned().collect();
        let scorer = fit(gram, train, kernel, strength)?;
        let calibration = gram::calibrate(&scorer, gram, train, &rows, scores);
        Ok((scorer, calibration))
    }
}
