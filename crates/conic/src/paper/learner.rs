//! The settings of `conic-paper`, and its way from a Gram matrix to a scorer.

use std::sync::{Mutex, PoisonError};

use chromarank_learn::gram::{self, BinaryModel, GramLearner, OneVsOne, Products, Scorer};
use chromarank_learn::{Calibration, Result, Scaling, Subset, ok_unless_cancelled};
use nalgebra::DMatrix;

use super::optimiser::Optimiser;
use super::scorer::Scalars;
use super::{Directrices, FitSummary, Normals, PaperModel, PaperScorer};

const CALIBRATION_FOLDS: usize = 3;

/// The paper's learner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConicPaper {
    /// `none` by default, as in the paper.
    pub scaling: Scaling,
    /// Where the normals start.
    pub normals: Normals,
    /// Where the directrices start.
    pub directrices: Directrices,
    /// Whether to set confidences on inner folds, as by default. Without them a fit is quicker
    /// and gives the same classes, with confidences that are too high.
    pub calibrate: bool,
    /// The seed of the inner folds.
    pub seed: u64,
}

impl Default for ConicPaper {
    fn default() -> Self {
        let (normals, directrices) = Default::default();
        Self { scaling: Scaling::None, normals, directrices, calibrate: true, seed: 0 }
    }
}

impl ConicPaper {
    /// [`Learner::fit`](chromarank_learn::Learner::fit), giving a model whose
    /// [`sections`](super::sections) can be read.
    pub fn train(&self, train: &Subset) -> Result<PaperModel> {
        self.fit_model(train)
    }

    fn fit_scorer(&self, gram: &Products, train: &Subset) -> Result<PaperScorer> {
        let total = Mutex::new(FitSummary::default());
        let pairs = OneVsOne::fit(train, |first, second| {
            let (binary, summary) = self.fit_pair(gram, train, [first, second])?;
            total.lock().unwrap_or_else(PoisonError::into_inner).add(summary);
            Ok(binary)
        })?;
        Ok(PaperScorer { pairs, fit: total.into_inner().unwrap_or_else(PoisonError::into_inner) })
    }

    fn fit_pair(
        &self,
        gram: &Products,
        train: &Subset,
        members: [&[usize]; 2],
    ) -> Result<(BinaryModel<4, 8>, FitSummary)> {
        let distinct = members.map(|rows| without_duplicates(gram, train, rows));
        let (rows, count) = (distinct.concat(), distinct[0].len() + distinct[1].len());
        let classes: Vec<usize> =
            (0..count).map(|at| usize::from(at >= distinct[0].len())).collect();
        let products = gram.select(&rows, &rows).values;
        let means = products.column_mean();
        let mean = means.mean();
        let centred =
            DMatrix::from_fn(count, count, |i, j| products[(i, j)] - means[i] - means[j] + mean);
        let mut optimiser = Optimiser::start(&centred, &classes, self.normals, self.directrices)?;
        let summary = optimiser.run(&centred, || train.check_cancelled())?;

        // Put back the pair's mean, so that the weights apply to the rows as the model keeps them.
        let foci = optimiser.sections.each_ref().map(|s| s.focus.add_scalar(1.0 / count as f64));
        let normals = optimiser.sections.each_ref().map(|section| &section.normal);
        let scalars = [0, 1].map(|k| Scalars {
            focus_norm: foci[k].dot(&(&products * &foci[k])),
            focus_ghost: optimiser.sections[k].focus_ghost,
            offset: optimiser.sections[k].offset - normals[k].dot(&means),
            eccentricity: optimiser.cross_hair.eccentricities[k],
        });
        let mut kept = rows.iter().enumerate().peekable();
        let weights = members.into_iter().flatten().map(|row| {
            let weights = |(at, _)| [foci[0][at], normals[0][at], foci[1][at], normals[1][at]];
            kept.next_if(|(_, kept)| *kept == row).map_or([0.0; 4], weights)
        });
        Ok((BinaryModel { weights: weights.collect(), constants: Scalars::pack(scalars) }, summary))
    }
}

/// A row and its duplicate could never be moved, as each lies in the hull of the other.
fn without_duplicates(gram: &Products, train: &Subset, rows: &[usize]) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::with_capacity(rows.len());
    for &row in rows {
        let (products, norms) = (gram.query(row), &gram.basis_norms);
        let near = |other: usize| norms[row] + norms[other] - 2.0 * products[other] < 1e-9;
        if !kept.iter().any(|&other| near(other) && train.rows()[other] == train.rows()[row]) {
            kept.push(row);
        }
    }
    kept
}

impl GramLearner for ConicPaper {
    type Scorer = PaperScorer;
    const MAX_ROWS: usize = 4000;

    fn scaling(&self) -> Scaling {
        self.scaling.at_least_centre()
    }

    fn fit_gram(&self, gram: &Products, train: &Subset) -> Result<(PaperScorer, Calibration)> {
        let scorer = self.fit_scorer(gram, train)?;
        let folds = self.calibrate.then(|| train.inner_folds(CALIBRATION_FOLDS, self.seed));
        let folds = folds.unwrap_or_default();
        let scores = folds.iter().map(|fold| {
            let rest = train.complement(fold);
            let scorer = self.fit_scorer(&gram.select(&rest, &rest), &train.select(&rest))?;
            Ok(scorer.scores(&gram.select(&rest, fold)))
        });
        // A fold can be degenerate where the whole is not. The training rows then stand in.
        let scores =
            ok_unless_cancelled(scores.collect::<Result<Vec<_>>>())?.unwrap_or_default().concat();
        let calibration = gram::calibrate(&scorer, gram, train, &folds.concat(), scores);
        Ok((scorer, calibration))
    }
}
