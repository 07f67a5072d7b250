//! A fitted `conic`: from distances to scores.

use chromarank_learn::gram::{GramModel, Products, Scorer, contrasts};
use chromarank_learn::{Calibration, Error, Result, Scores, Stored};
use nalgebra::DMatrix;

use super::Hyperparameters;
use super::metric::Metric;
use crate::judge::{Judge, LeftOut};

/// A fitted [`Conic`](super::Conic).
pub type ConicModel = GramModel<ConicScorer>;

/// A focus and a metric for each class.
#[derive(Clone, Debug)]
pub struct ConicScorer {
    setting: Hyperparameters,
    pub(super) metric: Metric,
    judge: Judge,
}

impl ConicScorer {
    pub(super) fn new(setting: Hyperparameters, metric: Metric, left_out: &LeftOut) -> Self {
        Self { setting, judge: Judge::new(left_out, metric.foci.offsets.len(), 0.0), metric }
    }

    pub(super) fn calibrated(mut self, left_out: &LeftOut) -> (Self, Calibration) {
        let calibration = self.judge.calibrate(left_out);
        (self, calibration)
    }

    /// The setting that was chosen or given.
    pub fn hyperparameters(&self) -> Hyperparameters {
        self.setting
    }

    pub(super) fn squared_distances(&self, products: &Products) -> Vec<Vec<f64>> {
        self.metric.squared_distances(&products.through(self.setting.kernel))
    }
}

impl Scorer for ConicScorer {
    type Precision = f32;
    const NAMES: &[&str] = &["conic"];

    fn class_count(&self) -> usize {
        self.judge.class_count()
    }

    fn scores(&self, products: &Products) -> Vec<Scores> {
        self.squared_distances(products).iter().map(|squares| self.judge.score(squares)).collect()
    }

    /// The linear part of each class's distance, less the mean of all.
    fn directions(&self) -> Option<DMatrix<f64>> {
        (self.class_count() > 1).then(|| contrasts(&self.metric.foci.weights))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let mut summary = vec![
            ("kernel", self.setting.kernel.to_string()),
            ("ridge", self.setting.ridge.to_string()),
            ("alpha", self.setting.alpha.to_string()),
            ("basis rows", self.metric.shared.nrows().to_string()),
        ];
        summary.extend(self.judge.summary());
        summary
    }

    fn store(&self, stored: &mut Stored) {
        stored.set("cell", self.setting);
        self.judge.store(stored);
        self.metric.store(stored);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        let Hyperparameters { kernel, ridge, alpha } = stored.get("cell")?;
        let setting = Hyperparameters::new(kernel, ridge, alpha)
            .map_err(|_| Error::Damaged("its settings are out of range".into()))?;
        let judge = Judge::restore(stored)?;
        Ok(Self { setting, metric: Metric::restore(stored, rows, judge.class_count())?, judge })
    }
}
