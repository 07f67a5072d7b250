//! A fitted [`Compact`](super::Compact): from coordinates to scores.

use chromarank_learn::gram::{GramModel, Products, Scorer, contrasts};
use chromarank_learn::maths::product;
use chromarank_learn::{Balance, Calibration, Error, Kernel, Result, Scores, Stored};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::discriminant::Discriminant;
use super::folds::{Fit, Tested};
use super::search::Trial;
use super::space::Points;
use crate::judge::{Handicaps, Judge, LeftOut, MIN_SQUARED_DISTANCE, median};

/// The distance to the nearest row counts as much as this many dimensions of the foci's span.
const NEAREST_DIMENSIONS: f64 = 40.0;

/// A class's typical distance is drawn towards that of all classes as if by this many rows.
const PRIOR_ROWS: f64 = 5.0;

/// The share of changed copies that count as known. The rest are the most changed.
const KNOWN_COPIES: f64 = 0.93;

/// A fitted [`Compact`](super::Compact).
pub type CompactModel = GramModel<CompactScorer>;

/// Basis rows in the reduced space, and the foci among them.
#[derive(Clone, Debug)]
pub struct CompactScorer {
    kernel: Kernel,
    trial: Trial,
    gains: Vec<f64>,
    basis: Points,
    discriminant: Discriminant,
    blend: Blend,
    judge: Judge,
}

/// A row's squared distances.
pub(super) struct Distances {
    foci: Vec<f64>,
    nearest: f64,
}

/// How [`Distances`] become one squared distance for each class, of about 1 for the right one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Blend {
    foci: f64,
    nearest: f64,
    handicaps: Vec<f64>,
}

impl Distances {
    /// Those of each query. Only `allowed` basis rows can be the nearest.
    pub(super) fn of(
        products: Products,
        kernel: Kernel,
        discriminant: &Discriminant,
        allowed: impl Fn(usize) -> bool + Copy,
    ) -> Vec<Self> {
        let nearest = |query| products.nearest_distance(query, allowed).powi(2);
        let nearest: Vec<_> = (0..products.query_norms.len()).map(nearest).collect();
        let foci = discriminant.squares(&products.into_kernel(kernel).values);
        foci.into_iter().zip(nearest).map(|(foci, nearest)| Self { foci, nearest }).collect()
    }
}

impl Blend {
    pub(super) fn new(fit: &Fit) -> Self {
        let (rows, foci) = (&fit.left_out, &fit.discriminant.foci);
        let usual = |values: Vec<f64>, otherwise: f64| {
            median(values)
                .filter(|value| value.is_normal())
                .unwrap_or(otherwise)
                .max(MIN_SQUARED_DISTANCE)
        };
        // With nothing left out, a row is taken to stray as far as the foci do.
        let spread = contrasts(foci).norm_squared() / foci.ncols() as f64;
        let share = NEAREST_DIMENSIONS / (NEAREST_DIMENSIONS + (foci.ncols() - 1) as f64);
        let mut blend = Self {
            foci: (1.0 - share)
                / usual(rows.iter().map(|row| row.own.foci[row.class]).collect(), spread),
            nearest: share / usual(rows.iter().map(|row| row.own.nearest).collect(), 1.0),
            handicaps: vec![0.0; foci.ncols()],
        };
        if !Balance::of(rows.iter().map(|row| row.class)).is_even() {
            let handicaps = Handicaps::of_leads(&blend.all(rows), foci.ncols());
            blend.handicaps = (0..foci.ncols()).map(|class| handicaps.of(class)).collect();
        }
        blend
    }

    fn squares(&self, Distances { foci, nearest }: &Distances) -> Vec<f64> {
        let shared = self.nearest * nearest + MIN_SQUARED_DISTANCE;
        foci.iter()
            .zip(&self.handicaps)
            .map(|(square, own)| self.foci * square + own + shared)
            .collect()
    }

    pub(super) fn all(&self, rows: &[Tested]) -> LeftOut {
        rows.iter().map(|row| (self.squares(&row.own), row.class)).collect()
    }
}

impl CompactScorer {
    /// Sets the confidence and the threshold of novelty from what the fit left out.
    pub(super) fn new(
        fit: Fit,
        kernel: Kernel,
        trial: Trial,
        gains: Vec<f64>,
    ) -> (Self, Calibration) {
        let blend = Blend::new(&fit);
        let (rows, mut discriminant) = (blend.all(&fit.left_out), fit.discriminant);
        let mut judge = Judge::new(&rows, blend.handicaps.len(), PRIOR_ROWS);
        let calibration = judge.calibrate(&rows);
        let novelty = |distances: &Distances| judge.score(&blend.squares(distances)).novelty;
        // The copies of a stray row say nothing about what is familiar.
        let familiar =
            fit.left_out.iter().filter(|row| novelty(&row.own) <= calibration.threshold());
        let novelties = familiar.flat_map(|row| &row.probes).map(novelty).collect();
        let calibration =
            calibration.admitting(if trial.tolerates { KNOWN_COPIES } else { 0.0 }, novelties);
        // As a file will hold them.
        discriminant.axes = discriminant.axes.cast::<f32>().cast();
        (Self { kernel, trial, gains, basis: fit.basis, discriminant, blend, judge }, calibration)
    }

    /// The entry of a stored header that no other `conic` has.
    pub const KEY: &str = "compact";

    /// The weighting of the blocks that was chosen.
    pub fn weights(&self) -> &[f64] {
        &self.trial.weights
    }
}

impl Scorer for CompactScorer {
    type Precision = f32;
    const NAMES: &[&str] = &["conic"];

    fn class_count(&self) -> usize {
        self.judge.class_count()
    }

    fn scores(&self, products: &Products) -> Vec<Scores> {
        let points = Points::new(&products.values, &products.query_norms, &self.gains);
        let distances =
            Distances::of(self.basis.products(&points), self.kernel, &self.discriminant, |_| true);
        distances.iter().map(|row| self.judge.score(&self.blend.squares(row))).collect()
    }

    /// The linear part of each class's distance, less the mean of all.
    fn directions(&self) -> Option<DMatrix<f64>> {
        let (rank, Discriminant { axes, foci }) = (self.gains.len(), &self.discriminant);
        let value = |axis: usize, row: usize| {
            self.gains[axis] * f64::from(self.basis.values[row * rank + axis])
        };
        let basis = DMatrix::from_fn(rank, axes.nrows(), value);
        (self.class_count() > 1).then(|| product(&product(&basis, axes), &contrasts(foci)))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let mut summary = vec![
            ("kernel", self.kernel.to_string()),
            ("block weights", format!("{:?}", self.trial.weights)),
            ("tolerates changes", self.trial.tolerates.to_string()),
            ("axes", self.gains.len().to_string()),
            ("basis rows", self.basis.norms.len().to_string()),
        ];
        summary.extend(self.judge.summary());
        summary
    }

    fn store(&self, stored: &mut Stored) {
        let (rows, classes) = self.discriminant.axes.shape();
        stored.set(Self::KEY, (self.kernel, &self.trial, rows));
        stored.set("blend", &self.blend);
        self.judge.store(stored);
        stored.put("gains", &[self.gains.len()], &self.gains);
        stored.put("points", &[rows, self.gains.len()], &self.basis.values);
        stored.put("norms", &[rows], &self.basis.norms);
        stored.put(
            "axes",
            &[classes, rows],
            self.discriminant.axes.clone().cast::<f32>().as_slice(),
        );
        stored.put_matrix("foci", &self.discriminant.foci);
    }

    fn restore(stored: &mut Stored, rank: usize) -> Result<Self> {
        let (kernel, trial, rows): (Kernel, _, usize) = stored.get(Self::KEY)?;
        let kernel =
            kernel.validated().map_err(|_| Error::Damaged("its kernel is out of range".into()))?;
        let (judge, blend): (_, Blend) = (Judge::restore(stored)?, stored.get("blend")?);
        let classes = judge.class_count();
        Stored::ensure(rows > 0 && blend.handicaps.len() == classes, "it lacks rows or classes")?;
        let is_sound =
            [blend.foci, blend.nearest].iter().chain(&blend.handicaps).all(|&part| part >= 0.0);
        Stored::ensure(is_sound, "a weight of its distances is negative")?;
        let basis = Points {
            values: stored.take("points", &[rows, rank])?,
            norms: stored.take("norms", &[rows])?,
        };
        let axes =
            DMatrix::<f32>::from_vec(rows, classes, stored.take("axes", &[classes, rows])?).cast();
        let discriminant =
            Discriminant { axes, foci: stored.take_matrix("foci", classes, classes)? };
        Ok(Self {
            kernel,
            trial,
            gains: stored.take("gains", &[rank])?,
            basis,
            discriminant,
            blend,
            judge,
        })
    }
}
