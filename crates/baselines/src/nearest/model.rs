//! A fitted nearest-neighbour classifier.

use chromarank_learn::{
    Calibration, Classifier, Prediction, Result, Samples, Scaler, Scaling, Stored, Subset,
};

use super::screen::error_bound;
use super::search::Neighbours;

const NAME: &str = "nearest";

/// Queries that are scaled at once.
const BATCH_ROWS: usize = 1152;

/// Scaled values are cut off here, so that their sums fit in `f32`.
const MAX_SCALED: f64 = 1e30;

/// A fitted [`Nearest`](super::Nearest): the scaled training rows and their classes.
#[derive(Clone, Debug)]
pub struct NearestModel {
    scaler: Scaler,
    values: Vec<f64>,
    classes: Vec<usize>,
    class_count: usize,
    error: f64,
    calibration: Calibration,
}

impl NearestModel {
    pub(super) fn fit(scaling: Scaling, train: &Subset) -> Result<Self> {
        train.expect_classes(1)?;
        // A shift would change nothing but the rounding, and with it the ties.
        let scaling = match scaling.resolve(train)? {
            Scaling::Centre => Scaling::None,
            other => other,
        };
        let scaler = Scaler::fit(scaling, train)?;
        let values = scaler.scale_rows(train.rows(), MAX_SCALED);
        let model = Self::new(scaler, values, train.classes().to_vec(), Calibration::fit(&[]));
        train.check_cancelled()?;
        let calibration = model.neighbours(&model.rows()).calibrate(train);
        Ok(Self { calibration, ..model })
    }

    /// Rebuilds the model that [`Classifier::store`] gave, checking every shape and value.
    pub fn restore(mut stored: Stored) -> Result<Self> {
        stored.expect_classifier(&[NAME])?;
        let (scaler, classes): (_, Vec<usize>) =
            (Scaler::restore(&mut stored)?, stored.get("classes")?);
        let mut distinct = classes.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let complete = distinct.last().is_some_and(|&last| last == distinct.len() - 1);
        Stored::ensure(complete, "a class has no rows")?;
        let values: Vec<f64> = stored.take("basis", &[classes.len(), scaler.columns()])?;
        Stored::ensure(
            values.iter().all(|value| value.abs() <= MAX_SCALED),
            "a value is too large",
        )?;
        let calibration = stored.get::<Calibration>("calibration")?.validated()?;
        Ok(Self::new(scaler, values, classes, calibration))
    }

    fn new(
        scaler: Scaler,
        values: Vec<f64>,
        classes: Vec<usize>,
        calibration: Calibration,
    ) -> Self {
        let class_count = classes.iter().max().map_or(0, |last| last + 1);
        let error = values.chunks(scaler.columns()).map(error_bound).fold(0.0, f64::max);
        Self { scaler, values, classes, class_count, error, calibration }
    }

    fn rows(&self) -> Vec<&[f64]> {
        self.values.chunks(self.columns()).collect()
    }

    fn neighbours<'a>(&'a self, rows: &'a [&'a [f64]]) -> Neighbours<'a> {
        Neighbours {
            rows,
            classes: &self.classes,
            class_count: self.class_count,
            error: self.error,
        }
    }
}

impl Classifier for NearestModel {
    fn name(&self) -> &'static str {
        NAME
    }

    fn columns(&self) -> usize {
        self.scaler.columns()
    }

    fn class_count(&self) -> usize {
        self.class_count
    }

    fn predict(&self, samples: &Samples) -> Result<Vec<Prediction>> {
        samples.expect_columns(self.columns())?;
        let (rows, queries) = (self.rows(), samples.iter().collect::<Vec<_>>());
        let scores = queries.chunks(BATCH_ROWS).flat_map(|batch| {
            let scaled = self.scaler.scale_rows(batch, MAX_SCALED);
            self.neighbours(&rows)
                .scores(&scaled.chunks(self.columns()).collect::<Vec<_>>(), |_, _| true)
        });
        scores.map(|scores| self.calibration.predict(scores)).collect()
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![
            ("scaling", self.scaler.scaling().to_string()),
            ("rows", self.classes.len().to_string()),
        ]
    }

    fn store(&self) -> Stored {
        let mut stored = Stored::new(NAME);
        stored.set("calibration", self.calibration);
        stored.set("classes", &self.classes);
        stored.put("basis", &[self.classes.len(), self.columns()], &self.values);
        self.scaler.store(&mut stored);
        stored
    }
}
