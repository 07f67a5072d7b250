//! Evaluation of maps: whole pictures are held out, mapped and compared with their label masks.

mod compare;
mod report;

pub use compare::Preview;
pub use report::{MapAssessment, MapReport, Mapped};

use super::{Plan, blame_groups};
use crate::dense::Annotated;
use crate::monitor::Quiet;
use crate::spec::Spec;
use crate::{Account, Data, Error, Misuse, Model, Monitor, Options, Result};
use chromarank_eval::{Overlap, Protocol};
use chromarank_learn::{Dataset, Labels};
use compare::Truth;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};

/// The most previews in a report.
const PREVIEWS: usize = 24;

/// The most pictures that an error names.
const NAMED: usize = 5;

/// Cross-validates the model that [`train`](crate::train()) makes of pictures with label masks.
///
/// No picture, group or set of near copies is divided. With fewer of them than folds, each is a fold.
pub fn evaluate_maps(data: &Data, plan: &Plan, monitor: &dyn Monitor) -> Result<MapReport> {
    let spec = Spec::new(data, &plan.options, &plan.descriptors, &plan.classifiers)?;
    let ([texture], &[classifier]) = (&spec.descriptors[..], &spec.classifiers[..]) else {
        return Err(Misuse::SeveralMethodsForMaps.into());
    };
    let options = Options { texture: texture.clone(), classifier, ..plan.options.clone() };
    let (pictures, first_test) = match plan.protocol {
        Protocol::Fixed { training_rows } => (data.pictures(), training_rows.min(data.count())),
        _ if data.count() == 1 => return Err(Misuse::NothingToHoldOut.into()),
        _ => (data.pictures(), data.count()),
    };
    if !data.is_annotated() {
        return Err(Error::invalid("the images have no label masks"));
    }
    let annotated = Annotated::new(data, first_test, &options, !options.split_copies, monitor)?;
    let truth = match &pictures[first_test..] {
        [] => annotated.annotations.clone(),
        test => annotated.annotations.for_test(test, monitor)?,
    };
    let units = annotated.pictures.units(true)?;
    let is_fixed = matches!(plan.protocol, Protocol::Fixed { .. });
    let test_meanings = if is_fixed { truth.meanings() } else { Vec::new() };
    // A picture without labels would make a fold that tests nothing.
    let usable = Vec::from_iter((0..data.count()).filter(|&at| is_fixed || truth.is_labelled(at)));
    if usable.len() == 1 {
        return Err(Misuse::NothingToHoldOut.into());
    }
    let (protocol, splits) = match splits(plan, &units, &usable) {
        Ok(splits) => splits,
        Err(error) => return Err(blame_groups(error, &annotated.account())),
    };

    monitor.begin("evaluating", splits.len());
    let (quiet, truth) = (&Quiet(monitor), Truth::new(truth));
    let (mut overlaps, mut previews) = (BTreeMap::new(), BTreeMap::new());
    for test in &splits {
        let is_trained = |at: &usize| test.binary_search(at).is_err();
        let members: Vec<_> = (0..pictures.len()).filter(is_trained).collect();
        let model = fit(data, &annotated, &members, &options, quiet)
            .map_err(|error| if is_fixed { error } else { error.about(fold(data, test)) })?;
        for batch in test.chunks(rayon::current_num_threads()) {
            let compare = |&at: &usize| truth.compare(&model, &pictures[at], quiet);
            let compared = Error::gather(batch.par_iter().map(compare).collect::<Vec<_>>())?;
            for (&at, (overlap, preview)) in batch.iter().zip(compared) {
                *overlaps.entry(at).or_insert_with(|| Overlap::new(truth.classes().len())) +=
                    &overlap;
                previews.insert(at, preview);
            }
            keep_worst(&mut previews, &overlaps);
        }
        monitor.step();
    }
    let leaks = super::leaks(&units, first_test);
    let images =
        overlaps.iter().map(|(&at, it)| Mapped::new(data.name(at), it, previews.remove(&at)));
    let mut images: Vec<_> = images.collect();
    images.sort_by(|a, b| a.mean_iou.total_cmp(&b.mean_iou));
    Ok(MapReport {
        samples: data.count(),
        classes: truth.classes().len(),
        class_names: truth.classes().iter().map(|class| class.name.clone()).collect(),
        legend: truth.classes().to_vec(),
        units: HashSet::<_>::from_iter(units.units()).len(),
        protocol,
        splits: splits.len(),
        results: vec![MapAssessment::new(overlaps.values(), truth.classes().len(), leaks)],
        best: 0,
        images,
        account: Account { test_meanings, ..annotated.account() },
    })
}

/// The test pictures of each split, which are among the `usable` ones.
fn splits(plan: &Plan, units: &Dataset, usable: &[usize]) -> Result<(Protocol, Vec<Vec<usize>>)> {
    let groups = Vec::from_iter(usable.iter().map(|&at| units.units()[at]));
    let rows = (0..usable.len()).map(|row| [row as f64]);
    let units =
        Dataset::from_rows(rows, vec![0; usable.len()])?.with_groups(&Labels::new(&groups))?;
    let protocol = match plan.protocol {
        Protocol::Kfold { folds, repeats } => {
            let most = HashSet::<_>::from_iter(units.units()).len();
            Protocol::Kfold { folds: folds.min(most.max(2)), repeats }
        }
        other => other,
    };
    let splits = protocol.splits(&units, plan.options.seed)?;
    let tests = splits.iter().map(|split| split.test().iter().map(|&row| usable[row]).collect());
    Ok((protocol, tests.collect()))
}

/// Names a fold by the first pictures that it holds out.
fn fold(data: &Data, test: &[usize]) -> String {
    let names = Vec::from_iter(test.iter().take(NAMED).map(|&at| data.name(at))).join(", ");
    format!("with {names}{} held out", if test.len() > NAMED { " and more" } else { "" })
}

fn fit(
    data: &Data,
    annotated: &Annotated,
    members: &[usize],
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Model> {
    if options.window.is_none() {
        return annotated.train(members, monitor);
    }
    let pictures: Vec<_> = members.iter().map(|&at| data.pictures()[at].borrowed()).collect();
    let groups =
        data.groups.as_ref().map(|all| members.iter().map(|&at| all[at].clone()).collect());
    crate::train(&Data { groups, ..pictures.into() }, options, monitor)
}

fn keep_worst(previews: &mut BTreeMap<usize, Preview>, overlaps: &BTreeMap<usize, Overlap>) {
    let mut kept: Vec<_> = previews.keys().copied().collect();
    kept.sort_by(|a, b| overlaps[a].mean_iou().total_cmp(&overlaps[b].mean_iou()));
    previews.retain(|at, _| kept.iter().take(PREVIEWS).any(|it| it == at));
}
