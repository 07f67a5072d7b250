//! Cross-validation of descriptors and classifiers, all on the same splits.

mod held_out;
mod maps;
mod mistakes;
mod parts;
mod report;
mod splits;
mod thinned;

pub use held_out::HeldOut;
pub use maps::{MapAssessment, MapReport, Mapped, Preview, evaluate_maps};
pub use mistakes::{Example, Misclassified};
pub use parts::{Examined, PartAssessment, PartReport, evaluate_parts};
pub use report::{Assessment, Method, Report};

use crate::pipeline::Pipeline;
use crate::sample::Rows;
use crate::spec::Spec;
use crate::{Account, ClassifierKind, Data, Error, Misuse, Monitor, Options, Result};
use chromarank_eval::{Evaluation, Protocol};
use chromarank_learn::{Dataset, Split};
use chromarank_texture::{Descriptor, Extractor};
use splits::SplitRows;
use std::collections::HashSet;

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
    /// For a fixed test set, take it from [`Data::with_test_set`].
    pub protocol: Protocol,
}

/// Cross-validates every method of the plan. Whatever adapts to the data does so inside each
/// training fold. For pictures with label masks, see [`evaluate_maps`].
pub fn evaluate(data: &Data, plan: &Plan, monitor: &dyn Monitor) -> Result<Report> {
    let spec = Spec::new(data, &plan.options, &plan.descriptors, &plan.classifiers)?;
    if !matches!(plan.protocol, Protocol::Fixed { .. }) && spec.options.good_class(data).is_some() {
        return Err(Misuse::NoFaults.into());
    }
    let is_cancelled = &|| monitor.is_cancelled();
    let mut pipeline = Pipeline::new(data, spec.options, monitor)?;
    let training = match plan.protocol {
        Protocol::Fixed { training_rows } => training_rows.min(data.count()),
        _ => data.count(),
    };
    let (mut splits, mut results) = (Vec::new(), Vec::<(Method, Evaluation)>::new());
    // The index of the most accurate result so far, and the rows that it had.
    let (mut best, mut best_rows, mut account) = (0, None, None);
    for descriptors in spec.descriptors.chunks(described_together(&spec, data)?) {
        let (fitted, rows) = &mut pipeline.fit_rows(training, descriptors, monitor)?;
        for (rows, descriptor) in rows.drain(..).zip(descriptors) {
            let (shared, first) = (rows.cancellable(is_cancelled), results.len());
            if splits.is_empty() {
                let read = account.insert(pipeline.account(fitted, &shared));
                splits = make_splits(plan, &shared).map_err(|error| blame_groups(error, read))?;
            }
            let (pipeline, others) = (&pipeline, Vec::new());
            let mut rows =
                SplitRows { pipeline, descriptor, fitted, shared: &shared, others, is_cancelled };
            let descriptor = data.table().is_none().then_some(descriptor.descriptor);
            for &classifier in &spec.classifiers {
                let method = Method { descriptor, classifier };
                let learner = classifier.learner_of(spec.options, descriptor, shared.sections);
                monitor.begin(&method.to_string(), splits.len());
                let verdicts = || rows.verdicts(&*learner, &splits, monitor);
                results.push((method, Evaluation::of(&shared.dataset, &splits, verdicts)?));
                let accuracy = |at: usize| results[at].1.metrics.accuracy;
                if accuracy(results.len() - 1) > accuracy(best) {
                    best = results.len() - 1;
                }
            }
            drop(rows);
            if best >= first {
                best_rows = Some(shared);
            }
        }
    }
    let (rows, account) = best_rows.zip(account).expect("every plan has a method");
    let mistakes = mistakes::worst(data, &rows, &splits, &results[best].1, plan.options.window);
    let predictions = held_out::all(data, &rows, &results[best].1, plan.options.window);
    Report::new(&rows.dataset, plan.protocol, &results, best, mistakes, predictions, account)
}

fn described_together(spec: &Spec, data: &Data) -> Result<usize> {
    let mut widest = 1;
    for settings in spec.descriptors.iter().filter(|_| spec.descriptors.len() > 1) {
        widest = widest.max(Extractor::new(settings, 3)?.bins());
    }
    Ok((SHARED_BYTES / (8 * widest * data.count())).max(1))
}

fn make_splits(plan: &Plan, rows: &Rows) -> Result<Vec<Split>> {
    let protocol = match plan.protocol {
        // A picture may have given several windows.
        Protocol::Fixed { training_rows } => Protocol::Fixed {
            training_rows: rows.origins.partition_point(|origin| origin.sample < training_rows),
        },
        other => other,
    };
    Ok(protocol.splits(&rows.dataset, plan.options.seed)?)
}

/// Groups may come from a column that the user never thought of as one.
fn blame_groups(error: Error, account: &Account) -> Error {
    let mut sources =
        if account.groups.is_some() { account.grouped_by.clone() } else { Vec::new() };
    sources.extend(
        account.copies.first().map(|set| format!("near copies such as {} and {}", set[0], set[1])),
    );
    match error {
        Error::Learn(cause @ chromarank_learn::Error::Groups(_)) if !sources.is_empty() => {
            Error::Groups { cause, sources }
        }
        other => other,
    }
}

/// How many rows from `first_test` on share their unit with an earlier one.
fn leaks(rows: &Dataset, first_test: usize) -> usize {
    let (trained, tested) = rows.units().split_at(first_test);
    let trained: HashSet<_> = trained.iter().collect();
    tested.iter().filter(|unit| trained.contains(unit)).count()
}
