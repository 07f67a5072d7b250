//! An evaluation as text.

use crate::terminal::aligned;
use chromarank::eval::{Interval, Protocol};
use chromarank::{Assessment, Report};

/// Past this many classes, only the worst are listed, and the confusion matrix is left out.
const FEW_CLASSES: usize = 10;

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub(crate) fn span(interval: &Interval) -> String {
    format!("{:.1} to {:.1}", 100.0 * interval.low, 100.0 * interval.high)
}

/// What was evaluated, and how.
pub(crate) fn setting(report: &Report) -> String {
    let Report { samples, classes, units, .. } = *report;
    let groups = if units < samples { format!(" in {units} groups") } else { String::new() };
    let protocol = match report.protocol {
        Protocol::Half { repeats } => format!("stratified halves, {repeats} times"),
        Protocol::Kfold { folds, repeats: 1 } => format!("{folds} stratified folds"),
        Protocol::Kfold { folds, repeats } => format!("{folds} stratified folds, {repeats} times"),
        Protocol::Loo => "leave-one-out".into(),
        Protocol::Fixed { .. } => "a fixed test set".into(),
    };
    let baseline = percent(report.results[report.best].metrics.majority_baseline);
    format!(
        "{samples} samples{groups}, {classes} classes; {protocol}. Always answering the commonest class scores {baseline}."
    )
}

/// A heading, and a method's cell if it has one.
type Column<'a> = (&'a str, &'a dyn Fn(&Assessment) -> Option<String>);

/// A header, then one row a method. Columns that would be empty are left out.
pub(crate) fn scores(report: &Report) -> Vec<Vec<String>> {
    let is_half = matches!(report.protocol, Protocol::Half { .. });
    let columns: [Column; 8] = [
        ("method", &|result| Some(result.method.to_string())),
        ("accuracy", &|result| Some(percent(result.metrics.accuracy))),
        ("mean of splits", &|result| is_half.then(|| span(&result.interval))),
        ("on new samples", &|result| Some(span(&result.metrics.new_sample_interval))),
        ("balanced", &|result| Some(percent(result.metrics.balanced_accuracy))),
        ("ROC AUC", &|result| result.metrics.roc_auc.map(|area| format!("{area:.3}"))),
        ("flagged unknown", &|result| Some(percent(result.metrics.unknown))),
        ("against the best", &|result| {
            let verdict = |significant| if significant { "worse" } else { "unclear" };
            result.against_best.map(|gap| {
                format!("{:+.1} {}", 100.0 * gap.difference, verdict(gap.is_significant()))
            })
        }),
    ];
    let used: Vec<_> = columns
        .iter()
        .filter(|(_, cell)| report.results.iter().any(|result| cell(result).is_some()))
        .collect();
    let rows = report
        .results
        .iter()
        .map(|result| used.iter().map(|(_, cell)| cell(result).unwrap_or_default()).collect());
    [used.iter().map(|(name, _)| name.to_string()).collect()].into_iter().chain(rows).collect()
}

pub(crate) fn comparison(report: &Report) -> String {
    format!("{}\n\n{}\nIntervals are at 95%.\n", setting(report), aligned(&scores(report)))
}

/// The comparison, and how the best method did on each class.
pub(crate) fn of(report: &Report) -> String {
    let (best, names) = (&report.results[report.best], &report.class_names);
    let mut tested: Vec<_> = best
        .metrics
        .recall
        .iter()
        .enumerate()
        .filter_map(|(class, recall)| Some((class, (*recall)?)))
        .collect();
    let mut rows = vec![vec!["class".to_owned(), "recall".into()]];
    let few = names.len() <= FEW_CLASSES;
    if few {
        rows[0].extend(names.iter().cloned());
    } else {
        tested.sort_by(|a, b| a.1.total_cmp(&b.1));
        tested.truncate(FEW_CLASSES / 2);
        rows[0].push("most often taken for".into());
    }
    for (class, recall) in tested {
        let (answers, mut row) =
            (&best.metrics.confusion[class], vec![names[class].clone(), percent(recall)]);
        if few {
            row.extend(answers.iter().map(usize::to_string));
        } else {
            let wrong = (0..names.len()).filter(|&other| other != class && answers[other] > 0);
            row.extend(wrong.max_by_key(|&other| answers[other]).map(|other| names[other].clone()));
        }
        rows.push(row);
    }
    let title = if few { "Answers for each class" } else { "The hardest classes" };
    format!("{}\n{title}, with {}:\n{}", comparison(report), best.method, aligned(&rows))
}
