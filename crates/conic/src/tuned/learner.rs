//! The settings of `conic`, and the choice between its exact and its many-rows solution.

use chromarank_learn::gram::{self, Basis, GramLearner, GramModel, Products};
use chromarank_learn::{Calibration, Error, KernelKind, Result, Scaler, Scaling, Subset};

use super::exact::System;
use super::landmarks::Landmarks;
use super::leave_out::LeaveOut;
use super::metric::Metric;
use super::weighting::Weighting;
use super::{ConicModel, ConicScorer, Hyperparameters, search};
use crate::judge::{Handicaps, LeftOut, MAX_CLASSES, median};

/// Tuning sees at most this many rows.
const TUNING_ROWS: usize = 1000;

/// About this many rows are held back to calibrate a model of many rows.
const CALIBRATION_ROWS: usize = 1000;

/// The self-tuning learner. Given one class, it learns only what is `unknown`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conic {
    /// How columns are scaled. They are always centred. With any scaling but `none` and `centre`,
    /// they are also weighted by their relevance if that helps.
    pub scaling: Scaling,
    /// The kind of kernel to tune. By default linear and RBF kernels compete.
    pub kernel: Option<KernelKind>,
    /// The setting that tuning starts from, and leaves only for a clear gain. By default a linear
    /// kernel with a ridge of 0.3, which suits tables of few rows.
    pub start: Option<Hyperparameters>,
    /// A setting to use as it is, in place of tuning.
    pub fixed: Option<Hyperparameters>,
    /// The seed of inner folds and samples.
    pub seed: u64,
}

impl Conic {
    /// [`Learner::fit`](chromarank_learn::Learner::fit), giving a model whose type is known.
    pub fn train(&self, train: &Subset) -> Result<ConicModel> {
        if train.rows().len() > Self::MAX_ROWS {
            return self.train_on_landmarks(train, Self::MAX_ROWS);
        }
        let plain = self.scaler(train)?;
        let weighting = self.weighting(&plain, train)?;
        let scaler = weighting.as_ref().map_or(Ok(plain.clone()), |w| w.apply(&plain))?;
        let gram = Products::gram::<f64>(&scaler, train)?;
        let setting = self.setting_for(&gram, train)?;
        let system = System::of_setting(&gram, train, setting)?;
        drop(gram);
        let (mut metric, basis) =
            match Landmarks::axes(&scaler, train, setting, train.rows().len() / 4) {
                Some(axes) => (axes.metric(train, system.lambda)?, axes.basis),
                None => (system.metric(setting.alpha)?, Basis::new(scaler, train.rows())),
            };
        let closed_form = || LeaveOut::new(train).levelled(&system, setting.alpha);
        let left_out = match weighting {
            None => {
                let (left_out, handicaps) = closed_form()?;
                metric.add(&handicaps);
                left_out
            }
            // The weights have seen every label, so the closed form would be optimistic.
            Some(weighting) => {
                let mut left_out = weighting.left_out(&plain, train, setting)?;
                if !train.balance().is_even() {
                    level_weighted(&mut metric, &mut left_out, closed_form()?);
                }
                left_out
            }
        };
        let (scorer, calibration) =
            ConicScorer::new(setting, metric, &left_out).calibrated(&left_out);
        Ok(GramModel::new(basis, scorer, calibration, train))
    }

    /// Trains as for many rows, with about this many landmarks, up to 4,000.
    ///
    /// Fewer landmarks give a smaller and quicker model.
    pub fn train_on_landmarks(&self, train: &Subset, landmarks: usize) -> Result<ConicModel> {
        let plain = self.scaler(train)?;
        let rows = train.rows().len();
        let held_back = train.inner_folds((rows / CALIBRATION_ROWS).max(20), self.seed);
        let held_back = held_back.into_iter().next().unwrap_or_default();
        let rest = train.select(&train.complement(&held_back));

        // Weights overfit a rare class, and here there are no folds to make up for that.
        let weighting = self.weighting(&plain, &rest)?;
        let weighting = weighting.filter(|w| w.helps_clearly || rest.balance().is_even());
        let scaler = weighting.map_or(Ok(plain.clone()), |w| w.apply(&plain))?;
        let sample = rest.select(&rest.sample(TUNING_ROWS, self.seed));
        let gram = Products::gram::<f64>(&scaler, &sample)?;
        let setting = self.setting_for(&gram, &sample)?;
        let lambda = setting.ridge * gram.through(setting.kernel).variance();
        let landmarks =
            Landmarks::new(scaler, &rest, setting, landmarks.min(Self::MAX_ROWS), self.seed)?;
        // The few rows held back cannot give both each class's spread and an honest threshold.
        let (spreads, handicaps) = LeaveOut::new(&sample)
            .levelled(&System::of_setting(&gram, &sample, setting)?, setting.alpha)?;
        let scorer = ConicScorer::new(setting, landmarks.metric(&rest, lambda)?, &spreads);

        let held_out = train.select(&held_back);
        let held_out = held_out.select(&held_out.sample(2 * CALIBRATION_ROWS, self.seed));
        let squares = scorer.squared_distances(&landmarks.basis.products(held_out.rows()));
        let mut left_out = held_out.label(squares);
        let scale = median_own(&left_out, &Handicaps::default()) / median_own(&spreads, &handicaps);
        let (sampled, all) = (sample.members(), rest.members());
        let handicaps =
            handicaps.beyond_sample(|k| sampled[k].len() as f64 / all[k].len() as f64, scale);
        handicaps.add_to(&mut left_out);
        let (mut scorer, calibration) = scorer.calibrated(&left_out);
        if held_back.len() > rows / 10 {
            // The groups are so large that the model would miss the ones held back.
            scorer.metric = landmarks.metric(train, lambda)?;
        }
        scorer.metric.add(&handicaps);
        Ok(GramModel::new(landmarks.basis, scorer, calibration, train))
    }

    /// The rows that can be left out, each with its squared distances to all classes when its unit
    /// is left out. Nothing is refitted, yet the result is that of refits with the same `λ`.
    /// Columns are not weighted, and nothing is added for rare classes.
    pub fn left_out_distances(&self, train: &Subset) -> Result<Vec<(usize, Vec<f64>)>> {
        gram::expect_trainable(self, train)?;
        let gram = Products::gram::<f64>(&self.scaler(train)?, train)?;
        let setting = self.setting_for(&gram, train)?;
        let leave_out = LeaveOut::new(train);
        let squares = leave_out.run(&System::of_setting(&gram, train, setting)?, setting.alpha)?;
        Ok(leave_out.scored_rows().into_iter().zip(squares.into_iter().map(|row| row.0)).collect())
    }

    fn scaler(&self, train: &Subset) -> Result<Scaler> {
        train.expect_classes(Self::MIN_CLASSES)?;
        expect_few_classes(train)?;
        Scaler::fit(self.scaling(), train)?.normalised()
    }

    /// Columns that are only centred keep the weights that the caller gave them.
    fn weighting(&self, scaler: &Scaler, train: &Subset) -> Result<Option<Weighting>> {
        let tunes = self.fixed.is_none() && self.scaling() != Scaling::Centre;
        if tunes { Weighting::if_helpful(scaler, train, self.seed) } else { Ok(None) }
    }

    fn setting_for(&self, gram: &Products, train: &Subset) -> Result<Hyperparameters> {
        let choose = |gram: &Products, train: &Subset| {
            search::choose(gram, train, self.kernel, self.start.unwrap_or(Hyperparameters::PLAIN))
        };
        match self.fixed {
            Some(setting) => Ok(setting),
            None if train.rows().len() <= TUNING_ROWS => choose(gram, train),
            None => {
                let rows = train.sample(TUNING_ROWS, self.seed);
                choose(&gram.select(&rows, &rows), &train.select(&rows))
            }
        }
    }
}

/// Levels a model of weighted columns, and its distances on inner folds. The weights favour the
/// columns where a rare focus strays, which only those folds show.
fn level_weighted(
    metric: &mut Metric,
    folds: &mut LeftOut,
    (closed_form, handicaps): (LeftOut, Handicaps),
) {
    metric.add(&handicaps);
    // A fold has fewer rows, and so longer distances.
    let none = Handicaps::default();
    let scale = median_own(&closed_form, &none) / median_own(folds, &none);
    folds.iter_mut().flat_map(|row| &mut row.0).for_each(|square| *square *= scale);
    let further = Handicaps::of_leads(folds, metric.foci.offsets.len());
    further.add_to(folds);
    metric.add(&further);
}

/// The median squared distance of rows to their own class, before these handicaps were added.
fn median_own(left_out: &LeftOut, handicaps: &Handicaps) -> f64 {
    let own = left_out.iter().map(|(squares, class)| squares[*class] - handicaps.of(*class));
    median(own).unwrap_or(1.0)
}

fn expect_few_classes(train: &Subset) -> Result<()> {
    Error::expect_at_most("conic", "classes", MAX_CLASSES, train.class_count())
}

impl GramLearner for Conic {
    type Scorer = ConicScorer;
    const MAX_ROWS: usize = 4000;
    const MIN_CLASSES: usize = 1;

    fn scaling(&self) -> Scaling {
        self.scaling.at_least_centre()
    }

    fn fit_gram(&self, gram: &Products, train: &Subset) -> Result<(ConicScorer, Calibration)> {
        expect_few_classes(train)?;
        let setting = self.setting_for(gram, train)?;
        let system = System::of_setting(gram, train, setting)?;
        let (left_out, handicaps) = LeaveOut::new(train).levelled(&system, setting.alpha)?;
        let mut metric = system.metric(setting.alpha)?;
        metric.add(&handicaps);
        Ok(ConicScorer::new(setting, metric, &left_out).calibrated(&left_out))
    }

    fn fit_model(&self, train: &Subset) -> Result<ConicModel> {
        self.train(train)
    }
}
