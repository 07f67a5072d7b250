//! From squared distances to answers: what the self-tuning learners share.

mod handicaps;
mod loss;

pub(crate) use handicaps::{Handicaps, median};
pub(crate) use loss::Loss;

use chromarank_learn::{Balance, Calibration, Result, Scores, Stored};

/// Each class needs a few rows among those that tune.
pub(crate) const MAX_CLASSES: usize = 2000;

/// Squared distances below this are rounding error, as the rows' total variance is 1.
pub(crate) const MIN_SQUARED_DISTANCE: f64 = 1e-12;

/// A class with fewer left-out rows takes the median distance of all classes as its own.
const MIN_ROWS_FOR_MEDIAN: usize = 3;

/// The most by which a rare class's threshold of novelty is raised, lest a stray row switch it off.
const MAX_ALLOWANCE: f64 = 2.0;

/// Left-out rows, each as its squared distance to every class, and its own class.
pub(crate) type LeftOut = Vec<(Vec<f64>, usize)>;

/// Knows how far each class's rows usually lie, and so how novel a row is.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    /// The median squared distance of each class's left-out rows.
    typical: Vec<f64>,
    /// The setting was chosen by it, so it is optimistic.
    left_out_accuracy: Option<f64>,
}

impl Judge {
    /// Each class's median is drawn towards that of all classes, as if by `prior` more rows.
    pub(crate) fn new(left_out: &LeftOut, classes: usize, prior: f64) -> Self {
        let mut own = vec![Vec::new(); classes];
        left_out.iter().for_each(|(squares, class)| own[*class].push(squares[*class]));
        let overall = median(own.concat()).unwrap_or(1.0);
        let typical = |own: Vec<f64>| {
            let (rows, pull) = (own.len(), prior / (prior + own.len() as f64));
            let own = median(own).filter(|_| rows >= MIN_ROWS_FOR_MEDIAN);
            own.map_or(overall, |own| own * (overall / own).powf(pull))
        };
        Self { typical: own.into_iter().map(typical).collect(), left_out_accuracy: None }
    }

    pub(crate) fn class_count(&self) -> usize {
        self.typical.len()
    }

    /// Sets the confidence and the threshold of novelty.
    pub(crate) fn calibrate(&mut self, left_out: &LeftOut) -> Calibration {
        let scores: Vec<_> =
            left_out.iter().map(|(squares, k)| (self.score(squares), *k)).collect();
        if self.class_count() > 1 && !scores.is_empty() {
            let right = scores.iter().filter(|(scores, class)| scores.best() == *class).count();
            self.left_out_accuracy = Some(right as f64 / scores.len() as f64);
        }
        let calibration = Calibration::fit(&scores);
        self.allow_for_rare_classes(scores, calibration);
        calibration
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

    /// Costs are the logarithms of the squared distances.
    pub(crate) fn score(&self, squares: &[f64]) -> Scores {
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

    pub(crate) fn summary(&self) -> Option<(&'static str, String)> {
        let line = |accuracy: f64| ("left-out accuracy", format!("{:.1}%", 100.0 * accuracy));
        self.left_out_accuracy.map(line)
    }

    pub(crate) fn store(&self, stored: &mut Stored) {
        stored.set("typical", &self.typical);
        stored.set("left-out-accuracy", self.left_out_accuracy);
    }

    pub(crate) fn restore(stored: &Stored) -> Result<Self> {
        let typical: Vec<f64> = stored.get("typical")?;
        let positive = !typical.is_empty() && typical.iter().all(|&square| square > 0.0);
        Stored::ensure(positive, "its typical distances are not positive")?;
        Ok(Self { typical, left_out_accuracy: stored.get("left-out-accuracy")? })
    }
}
