//! Evaluation of inspection: a model of good parts, against test parts of which some are faulty.

mod examine;

use crate::source::{good_label, in_batches};
use crate::{Account, Data, Error, Finding, Misuse, Model, Monitor, Options, Result, train};
use chromarank_colour::Image;
use chromarank_eval::{RocCounts, Screening};
use examine::{examine, preview};
use serde::Serialize;

/// The most misses with previews, and the most false alarms.
const PREVIEWS: usize = 12;

/// The result of [`evaluate_parts`].
#[derive(Debug, Serialize)]
pub struct PartReport {
    /// The number of training parts.
    pub samples: usize,
    /// The label of the good test parts.
    pub good: String,
    /// The scores of the one method.
    pub results: Vec<PartAssessment>,
    /// The index of the best result, which is 0.
    pub best: usize,
    /// Each test part, from the highest score to the lowest.
    pub parts: Vec<Examined>,
    /// What was read for training.
    pub account: Account,
}

/// How the model did. Shares run from 0 to 1.
#[derive(Debug, Serialize)]
pub struct PartAssessment {
    /// The figures over parts.
    #[serde(flatten)]
    pub screening: Screening,
    /// The area under the ROC curve over the pixels of good parts and of faulty ones with masks.
    pub pixel_auc: Option<f64>,
    /// The faulty parts that have masks.
    pub masks: usize,
    /// Test parts that have a near copy or a member of their group among the training parts.
    pub leaks: usize,
}

/// One test part.
#[derive(Debug, Serialize)]
pub struct Examined {
    /// Its path or name.
    pub name: String,
    /// Its class.
    pub label: String,
    /// Its score and its worst place.
    #[serde(flatten)]
    pub finding: Finding,
    /// Whether it was rejected.
    pub unknown: bool,
    /// For the worst misses and false alarms, small 8-bit RGB copies of the part: plain, and with
    /// the faults that were found and the outline of its mask. They are not serialised.
    #[serde(skip)]
    pub preview: Option<[Image<'static>; 2]>,
}

/// Trains an inspection model on `good`, and tests it on parts whose other classes are faults.
///
/// A faulty part's label mask, if it has one, marks its faults with any value but 0.
pub fn evaluate_parts(
    good: &Data,
    test: &Data,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<PartReport> {
    let Some(trained) = options.good_class(good) else {
        return Err(Error::invalid("the training data is not pictures of good parts alone"));
    };
    test.check()?;
    let labels = test.labels.as_ref().filter(|_| test.table().is_none());
    let labels =
        labels.ok_or_else(|| Error::invalid("the test parts must be images with labels"))?;
    let good_label =
        good_label(labels, trained).ok_or_else(|| Misuse::NoGoodParts(trained.into()))?;
    let model = train(good, options, monitor)?;

    monitor.begin("inspecting", test.count());
    let is_good = |at: usize| labels[at] == good_label;
    let (_, bands) = model.expected()?;
    let outcomes = in_batches(test.pictures(), bands, monitor, |at, open| {
        examine(&model, open, is_good(at), monitor)
    });
    let (mut pixels, mut masks) = (RocCounts::default(), 0);
    let keep = |(at, outcome): (usize, Result<(Finding, Option<RocCounts>)>)| {
        let (finding, counts) = outcome?;
        masks += usize::from(counts.is_some() && !is_good(at));
        counts.inspect(|counts| pixels += counts);
        Ok((at, finding))
    };
    let mut findings = Error::gather(outcomes.flatten().enumerate().map(keep))?;
    findings.sort_by(|a, b| b.1.novelty.total_cmp(&a.1.novelty));
    let kind = |at: usize| (!is_good(at)).then(|| labels[at].as_str());
    let screening =
        Screening::new(findings.iter().map(|(at, finding)| (kind(*at), finding.novelty)));

    let wrong = |good: bool| {
        findings.iter().filter(move |(at, it)| is_good(*at) == good && it.is_rejected() == good)
    };
    let shown = Vec::from_iter(
        wrong(true).take(PREVIEWS).chain(wrong(false).rev().take(PREVIEWS)).map(|it| it.0),
    );
    let examined = |&(at, finding): &(usize, Finding)| {
        let preview = shown
            .contains(&at)
            .then(|| preview(&model, &test.pictures()[at], monitor))
            .transpose()?;
        let (name, label) = (test.name(at).into(), labels[at].clone());
        Ok(Examined { name, label, finding, unknown: finding.is_rejected(), preview })
    };
    let leaks = leaks(good, test, options, monitor)?;
    Ok(PartReport {
        samples: good.count(),
        good: good_label.into(),
        results: vec![PartAssessment { screening, pixel_auc: pixels.area(), masks, leaks }],
        best: 0,
        parts: findings.iter().map(examined).collect::<Result<_>>()?,
        account: Model::account(&model).expect("training gives an account").clone(),
    })
}

fn leaks(good: &Data, test: &Data, options: &Options, monitor: &dyn Monitor) -> Result<usize> {
    let (both, _) = good.borrowed().with_test_set(test.borrowed())?;
    let pictures = crate::dense::Collection::new(&both, options, !options.split_copies, monitor)?;
    Ok(super::leaks(&pictures.units(true)?, good.count()))
}
