//! Cross-validation of descriptors and classifiers, all on the same splits.

mod blunders;
mod per_split;
mod report;

pub use blunders::{Blunder, Example};
pub use report::{Assessment, Method, Report};

use crate::prepare::{Rows, Survey, describe_all, medians, table_rows};
use crate::{ClassifierKind, Content, Data, Error, Lighting, Monitor, Options, Picture, Result};
use chromarank_eval::{Comparison, Evaluation, Protocol};
use chromarank_learn::{Learner, Split};
use chromarank_texture::{Descriptor, Extractor, Settings};
use per_split::{ByRange, OfSplit, PerSplit};
use rayon::prelude::*;
use std::sync::Arc;

/// Descriptors share one reading of the pictures while their features fit in this many bytes.
const SHARED_BYTES: usize = 1 << 29;

/// What to compare, and how.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What all methods share.
    pub options: Options,
    /// Each of these is tried with each classifier. Empty takes the one in the options.
    pub descriptors: Vec<Descriptor>,
    /// Empty takes the one in the options.
    pub classifiers: Vec<ClassifierKind>,
    /// For a fixed test set, [append](Data::followed_by) it to the data.
    pub protocol: Protocol,
}

/// Cross-validates every method of the plan. Whatever adapts to the data does so inside each
/// training fold.
pub fn evaluate(data: &Data, plan: &Plan, monitor: &dyn Monitor) -> Result<Report> {
    data.check()?;
    let (descriptor, classifier) = (plan.options.texture.descriptor, plan.options.classifier);
    plan.options.check(
        data,
        &or_one(&plan.descriptors, descriptor),
        &or_one(&plan.classifiers, classifier),
    )?;
    let mut trials =
        Trials { data, plan, monitor, splits: Vec::new(), done: Vec::new(), best: None };
    match &data.content {
        Content::Table(table) => {
            let rows = |medians: Option<Vec<f64>>| table_rows(data, table, medians.as_deref());
            let imputed = |training: &[usize]| {
                plan.options.impute.then(|| medians(table, training.iter().copied()))
            };
            let of_split =
                |training: &[usize]| Ok(Some(Arc::new(rows(imputed(training))?.dataset)));
            // Any one filling shows which rows are identical.
            let shared = rows(plan.options.impute.then(|| vec![0.0; table.columns.len()]))?;
            trials.run(shared, None, plan.options.impute.then_some(&of_split))?;
            trials.report()
        }
        Content::Pictures(_) => {
            trials.run_on_pictures()?;
            trials.report()
        }
    }
}

struct Trials<'a, 'r> {
    data: &'a Data<'a>,
    plan: &'a Plan,
    monitor: &'a dyn Monitor,
    splits: Vec<Split>,
    done: Vec<(Method, Evaluation)>,
    /// The index of the most accurate so far, and the rows that it had.
    best: Option<(usize, Rows<'r>)>,
}

impl<'r> Trials<'_, 'r> {
    fn run_on_pictures(&mut self) -> Result<()> {
        let Self { data, plan, monitor, .. } = *self;
        let survey = Survey::of(data.pictures(), plan.options.texture.range, monitor)?;
        let mut format = survey.format(0..data.count());
        if let Protocol::Fixed { training_rows } = plan.protocol {
            // As for a trained model, the test pictures are brought to the training pictures' format.
            let training = &data.pictures()[..training_rows.min(data.count())];
            format = survey.format(0..training.len());
            format.bands = if training.par_iter().all(Picture::is_grey) { 1 } else { format.bands };
        }
        let descriptors = or_one(&plan.descriptors, plan.options.texture.descriptor);
        let settings: Vec<Settings> = descriptors
            .iter()
            .map(|&descriptor| Settings { descriptor, ..plan.options.texture.clone() })
            .collect();
        let mut widest = 1;
        for settings in &settings {
            widest = widest.max(Extractor::new(settings, format.bands)?.bins());
        }
        let together = (SHARED_BYTES / (8 * widest * data.count())).max(1);
        for (settings, descriptors) in settings.chunks(together).zip(descriptors.chunks(together)) {
            let described = describe_all(data, settings, format, &plan.options, monitor)?;
            for ((rows, settings), &descriptor) in
                described.rows.into_iter().zip(settings).zip(descriptors)
            {
                // Leaving out the brightest pictures can change the range, and so the features.
                let others = ByRange::new(data, settings, &plan.options, format);
                let of_split =
                    |training: &[usize]| others.rows(survey.format(training.iter().copied()).range);
                let is_relit =
                    plan.options.lighting == Lighting::Varied && settings.range.is_none();
                self.run(
                    rows,
                    Some(descriptor),
                    (is_relit || settings.lacks_range(format.depth)).then_some(&of_split),
                )?;
            }
        }
        Ok(())
    }

    fn options(&self, descriptor: Option<Descriptor>, classifier: ClassifierKind) -> Options {
        let mut options = Options { classifier, ..self.plan.options.clone() };
        options.texture.descriptor = descriptor.unwrap_or_default();
        options
    }

    /// Tries each classifier on one descriptor's rows.
    fn run(
        &mut self,
        rows: Rows<'r>,
        descriptor: Option<Descriptor>,
        of_split: Option<OfSplit<'_, 'r>>,
    ) -> Result<()> {
        if self.splits.is_empty() {
            let protocol = match self.plan.protocol {
                Protocol::Fixed { training_rows } => Protocol::Fixed {
                    training_rows: rows
                        .origins
                        .partition_point(|origin| origin.sample < training_rows),
                },
                other => other,
            };
            self.splits = protocol
                .splits(&rows.dataset, self.plan.options.seed)
                .map_err(|error| explain_groups(error, self.data))?;
        }
        let mut leader = self.best.as_ref().map(|(index, _)| *index);
        let first = self.done.len();
        for classifier in or_one(&self.plan.classifiers, self.plan.options.classifier) {
            let method = Method { descriptor, classifier };
            let plain = self.options(descriptor, classifier).learner(descriptor.is_some());
            let per_split = of_split.map(|of_split| PerSplit {
                learner: &*plain,
                origins: &rows.origins,
                of_split,
            });
            let learner = per_split.as_ref().map_or(&*plain, |per_split| per_split as &dyn Learner);
            self.monitor.begin(&method.to_string(), self.splits.len());
            let monitor = self.monitor;
            let evaluation =
                chromarank_eval::evaluate(learner, &rows.dataset, &self.splits, &|| {
                    monitor.step()
                })?;
            if leader.is_none_or(|leader| {
                evaluation.metrics.accuracy > self.done[leader].1.metrics.accuracy
            }) {
                leader = Some(self.done.len());
            }
            self.done.push((method, evaluation));
        }
        if let Some(leader) = leader.filter(|&leader| leader >= first) {
            self.best = Some((leader, rows));
        }
        Ok(())
    }

    fn report(self) -> Result<Report> {
        let (best, rows) = self.best.expect("every plan has a method");
        let (dataset, winner) = (&rows.dataset, &self.done[best].1);
        let assess = |(index, (method, evaluation)): (usize, &(Method, Evaluation))| {
            let of_halves = evaluation
                .split_interval
                .filter(|_| matches!(self.plan.protocol, Protocol::Half { .. }));
            Ok(Assessment {
                method: *method,
                interval: of_halves.unwrap_or(evaluation.metrics.new_sample_interval),
                metrics: evaluation.metrics.clone(),
                against_best: (index != best)
                    .then(|| Comparison::new(dataset, evaluation, winner))
                    .transpose()?,
                leaks: evaluation.leaks,
            })
        };
        Ok(Report {
            samples: dataset.rows(),
            classes: dataset.labels().names().len(),
            class_names: dataset.labels().names().to_vec(),
            units: dataset.units().iter().enumerate().filter(|(row, first)| row == *first).count(),
            protocol: self.plan.protocol,
            splits: self.splits.len(),
            results: self.done.iter().enumerate().map(assess).collect::<Result<_>>()?,
            best,
            mistakes: blunders::worst(self.data, &rows, &self.splits, winner),
        })
    }
}

/// Groups may come from a column that the user never thought of as one.
fn explain_groups(error: chromarank_learn::Error, data: &Data) -> Error {
    match error {
        chromarank_learn::Error::Split(ref cause)
            if data.groups.is_some() && cause.contains("group") =>
        {
            Error::invalid(format!(
                "{error}; groups come from --groups, or from a column such as `group`, `patient` or `subject`"
            ))
        }
        _ => error.into(),
    }
}

fn or_one<T: Copy>(list: &[T], one: T) -> Vec<T> {
    if list.is_empty() { vec![one] } else { list.to_vec() }
}
