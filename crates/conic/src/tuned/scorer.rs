//! A fitted `conic`: from distances to scores.

use chromarank_learn::gram::{GramModel, Products, Scorer, contrasts};
use chromarank_learn::{Balance, Calibration, Error, Result, Scores, Stored};
use nalgebra::DMatrix;
use statrs::statistics::{Data, Median};

use super::Hyperparameters;
use super::loss::LeftOut;
use super::metric::Metric;

/// A class with fewer left-out rows takes the median distance of all classes as its own.
const MIN_ROWS_FOR_MEDIAN: usize = 3;

/// The most by which a rare class's threshold of novelty is raised, lest a stray row switch it off.
const MAX_ALLOWANCE: f64 = 2.0;

/// A fitted [`Conic`](super::Conic).
pub type ConicModel = GramModel<ConicScorer>;

/// A focus and a metric for each class.
#[derive(Clone, Debug)]
pub struct ConicScorer {
    setting: Hyperparameters,
    pub(super) metric: Metric,
    /// The median squared distance of each class's left-out rows.
    typical: Vec<f64>,
    /// The setting was chosen by it, so it is optimistic.
    left_out_accuracy: Option<f64>,
}

impl ConicScorer {
    /// Learns from rows that were left out how far each class's rows usually lie.
    pub(super) fn new(setting: Hyperparameters, metric: Metric, left_out: &LeftOut) -> Self {
        let mut own = vec![Vec::new(); metric.foci.offsets.len()];
        left_out.iter().for_each(|(squares, class)| own[*class].push(squares[*class]));
        let overall = if left_out.is_empty() { 1.0 } else { Data::new(own.concat()).median() };
        let median = |own: Vec<f64>| {
            if own.len() < MIN_ROWS_FOR_MEDIAN { overall } else { Data::new(own).median() }
        };
        let typical = own.into_iter().map(median).collect();
        Self { setting, metric, typical, left_out_accuracy: None }
    }

    /// Sets the confidence and the threshold of novelty.
    pub(super) fn calibrated(mut self, left_out: &LeftOut) -> (Self, Calibration) {
        let scores: Vec<_> =
            left_out.iter().map(|(squares, k)| (self.score(squares), *k)).collect();
        if self.class_count() > 1 && !scores.is_empty() {
            let right = scores.iter().filter(|(scores, class)| scores.best() == *class).count();
            self.left_out_accuracy = Some(right as f64 / scores.len() as f64);
        }
        let calibration = Calibration::fit(&scores);
        self.allow_for_rare_classes(scores, calibration);
        (self, calibration)
    }

    /// The common classes set the threshold, so a rare class that needs a higher one gets it
    /// through its typical distance.
    fn allow_for_rare_classes(&mut self, scores: Vec<(Scores, usize)>, shared: Calibration) {
        let balance = Balance::of(scores.iter().map(|row| row.1));
        let mut own = vec![Vec::new(); self.class_count()];
        let rare = scores
            .into_iter()
            .filter(|(scores, k)| balance.weight(*k) > 1.0 && scores.best() == *k);
        rare.for_each(|row| own[row.1].push(row));
        for (typical, own) in self.typical.iter_mut().zip(own).filter(|(_, own)| !own.is_empty()) {
            let allowance = Calibration::fit(&own).threshold() / shared.threshold();
            *typical *= allowance.clamp(1.0, MAX_ALLOWANCE).powi(2);
        }
    }

    /// The setting that was chosen or given.
    pub fn hyperparameters(&self) -> Hyperparameters {
        self.setting
    }

    pub(super) fn squared_distances(&self, products: &Products) -> Vec<Vec<f64>> {
        self.metric.squared_distances(&products.through(self.setting.kernel))
    }

    /// Costs are the logarithms of the squared distances.
    fn score(&self, squares: &[f64]) -> Scores {
        let mut scores =
            Scores { costs: squares.iter().map(|square| square.ln()).collect(), novelty: 0.0 };
        let best = scores.best();
        let ratio = match squares.len() {
            1 => 1.0,
            _ => (scores.costs[best] - scores.best_cost_except(best)).exp(),
        };
        scores.novelty = (ratio * squares[best] / self.typical[best]).sqrt();
        scores
    }
}

impl Scorer for ConicScorer {
    type Precision = f32;
    const NAMES: &[&str] = &["conic"];

    fn class_count(&self) -> usize {
        self.typical.len()
    }

    fn scores(&self, products: &Products) -> Vec<Scores> {
        self.squared_distances(products).iter().map(|squares| self.score(squares)).collect()
    }

    /// The linear part of each class's distance, less the mean of all.
    fn directions(&self) -> Option<DMatrix<f64>> {
        (self.class_count() > 1).then(|| contrasts(&self.metric.foci.weights))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let accuracy = |accuracy: f64| ("left-out accuracy", format!("{:.1}%", 100.0 * accuracy));
        let mut summary = vec![
            ("kernel", self.setting.kernel.to_string()),
            ("ridge", self.setting.ridge.to_string()),
            ("alpha", self.setting.alpha.to_string()),
            ("basis rows", self.metric.shared.nrows().to_string()),
        ];
        summary.extend(self.left_out_accuracy.map(accuracy));
        summary
    }

    fn store(&self, stored: &mut Stored) {
        stored.set("cell", self.setting);
        stored.set("typical", &self.typical);
        stored.set("left-out-accuracy", self.left_out_accuracy);
        self.metric.store(stored);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        let Hyperparameters { kernel, ridge, alpha } = stored.get("cell")?;
        let setting = Hyperparameters::new(kernel, ridge, alpha)
            .map_err(|_| Error::Damaged("its settings are out of range".into()))?;
        let typical: Vec<f64> = stored.get("typical")?;
        let positive = !typical.is_empty() && typical.iter().all(|&square| square > 0.0);
        Stored::ensure(positive, "its typical distances are not positive")?;
        let metric = Metric::restore(stored, rows, typical.len())?;
        Ok(Self { setting, metric, typical, left_out_accuracy: stored.get("left-out-accuracy")? })
    }
}
