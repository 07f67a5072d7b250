//! A fitted `conic`: from distances to scores.

use chromarank_learn::gram::{Model, Products, Rule, contrasts};
use chromarank_learn::{Calibration, Result, Scores, Stored};
use nalgebra::DMatrix;
use statrs::statistics::{Data, Median};

use super::Cell;
use super::loss::LeftOut;
use super::metric::Metric;

pub(super) const NAME: &str = "conic";

/// A class with fewer left-out rows takes the median distance of all classes as its own.
const MIN_ROWS_FOR_MEDIAN: usize = 3;

/// A fitted [`Conic`](super::Conic).
pub type ConicModel = Model<ConicRule>;

/// A focus and a metric for each class.
#[derive(Clone, Debug)]
pub struct ConicRule {
    cell: Cell,
    pub(super) metric: Metric,
    /// The median squared distance of each class's left-out rows.
    typical: Vec<f64>,
    /// The cell was chosen by it, so it is optimistic.
    left_out_accuracy: Option<f64>,
}

impl ConicRule {
    /// A rule that is not calibrated yet.
    pub(super) fn new(cell: Cell, metric: Metric) -> Self {
        Self {
            cell,
            typical: vec![1.0; metric.foci.offsets.len()],
            metric,
            left_out_accuracy: None,
        }
    }

    /// Calibrates on the squared distances and the classes of rows that were left out.
    pub(super) fn calibrated(self, left_out: &LeftOut) -> (Self, Calibration) {
        self.with_typical(left_out).judged(left_out)
    }

    /// Learns how far each class's rows usually lie.
    pub(super) fn with_typical(mut self, left_out: &LeftOut) -> Self {
        let mut own = vec![Vec::new(); self.class_count()];
        left_out.iter().for_each(|(squares, class)| own[*class].push(squares[*class]));
        let overall = if left_out.is_empty() { 1.0 } else { Data::new(own.concat()).median() };
        let median = |own: Vec<f64>| {
            if own.len() < MIN_ROWS_FOR_MEDIAN { overall } else { Data::new(own).median() }
        };
        self.typical = own.into_iter().map(median).collect();
        self
    }

    /// Sets the confidence and the threshold of novelty.
    pub(super) fn judged(mut self, left_out: &LeftOut) -> (Self, Calibration) {
        let scores: Vec<_> =
            left_out.iter().map(|(squares, k)| (self.score(squares), *k)).collect();
        if self.class_count() > 1 && !scores.is_empty() {
            let right = scores.iter().filter(|(scores, class)| scores.best() == *class).count();
            self.left_out_accuracy = Some(right as f64 / scores.len() as f64);
        }
        (self, Calibration::fit(&scores))
    }

    /// The setting that was chosen or given.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    pub(super) fn squared_distances(&self, products: &Products) -> Vec<Vec<f64>> {
        self.metric.squared_distances(&products.through(self.cell.kernel))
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

impl Rule for ConicRule {
    type Precision = f32;

    fn name(&self) -> &'static str {
        NAME
    }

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
            ("kernel", self.cell.kernel.to_string()),
            ("ridge", self.cell.ridge.to_string()),
            ("alpha", self.cell.alpha.to_string()),
            ("basis rows", self.metric.shared.nrows().to_string()),
        ];
        summary.extend(self.left_out_accuracy.map(accuracy));
        summary
    }

    fn store(&self, stored: &mut Stored) {
        stored.set("cell", self.cell);
        stored.set("typical", &self.typical);
        stored.set("left-out-accuracy", self.left_out_accuracy);
        self.metric.store(stored);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        let (cell, typical): (Cell, Vec<f64>) = (stored.get("cell")?, stored.get("typical")?);
        Stored::ensure(
            Cell::new(cell.kernel, cell.ridge, cell.alpha).is_ok(),
            "its cell is out of range",
        )?;
        let positive = !typical.is_empty() && typical.iter().all(|&square| square > 0.0);
        Stored::ensure(positive, "its typical distances are not positive")?;
        let metric = Metric::restore(stored, rows, typical.len())?;
        Ok(Self { cell, metric, typical, left_out_accuracy: stored.get("left-out-accuracy")? })
    }
}
