//! An evaluation of inspection, as text and as one HTML page that needs no other file.

use crate::report::encoded;
use crate::summary::percent;
use crate::terminal::aligned;
use anyhow::Result;
use askama::Template;
use chromarank::eval::{FaultKind, Screening};
use chromarank::io::Output;
use chromarank::{Examined, PartAssessment, PartReport};

fn area(area: Option<f64>) -> String {
    area.map(|area| format!("{area:.3}")).unwrap_or_default()
}

fn headline(screening: &Screening) -> String {
    let sum = |count: fn(&FaultKind) -> usize| screening.kinds.iter().map(count).sum::<usize>();
    let Screening { good_parts, good_rejected, .. } = screening;
    let figures = [
        screening.roc_auc.map(|it| format!("ROC AUC {it:.3}")),
        screening.caught.map(|it| {
            format!(
                "faults caught {} ({} of {})",
                percent(it),
                sum(|it| it.caught),
                sum(|it| it.parts)
            )
        }),
        screening.false_rejects.map(|it| {
            format!("good parts rejected {} ({good_rejected} of {good_parts})", percent(it))
        }),
    ];
    Vec::from_iter(figures.into_iter().flatten()).join(", ")
}

/// A header, then one row a kind of fault.
fn kinds(screening: &Screening) -> Vec<Vec<String>> {
    let row = |FaultKind { kind, parts, caught, roc_auc }: &FaultKind| {
        vec![
            kind.clone(),
            parts.to_string(),
            percent(*caught as f64 / *parts as f64),
            area(*roc_auc),
        ]
    };
    let header = ["fault", "parts", "caught", "ROC AUC"].map(String::from).to_vec();
    [header].into_iter().chain(screening.kinds.iter().map(row)).collect()
}

/// What `predict` says of labelled parts too.
pub(crate) fn scores(screening: &Screening) -> String {
    match screening.kinds.len() {
        0 => headline(screening) + "\n",
        _ => format!("{}\n\n{}", headline(screening), aligned(&kinds(screening))),
    }
}

fn setting(report: &PartReport) -> String {
    let PartAssessment { pixel_auc, masks, .. } = report.results[report.best];
    let pixels = pixel_auc
        .map(|it| format!(" Over pixels, with {masks} masks of faults, the ROC AUC is {it:.3}."));
    format!(
        "Trained on {} good parts, and tested on {} parts.{}",
        report.samples,
        report.parts.len(),
        pixels.unwrap_or_default()
    )
}

pub(crate) fn text(report: &PartReport) -> String {
    format!("{}\n{}", setting(report), scores(&report.results[report.best].screening))
}

#[derive(Template)]
#[template(path = "parts.html")]
struct Page<'a> {
    title: &'a str,
    report: &'a PartReport,
    result: &'a PartAssessment,
    kinds: Vec<Vec<String>>,
    /// The misses and the false alarms, each under its heading and the worst first.
    mistakes: [(&'a str, Vec<&'a Examined>); 2],
}

pub(crate) fn write(output: Output, title: &str, report: &PartReport) -> Result<()> {
    let shown = report.parts.iter().filter(|part| part.preview.is_some());
    let (alarms, mut misses): (Vec<_>, Vec<_>) = shown.partition(|part| part.unknown);
    misses.reverse();
    let (result, mistakes) =
        (&report.results[report.best], [("Worst misses", misses), ("Worst false alarms", alarms)]);
    Ok(output.finish_with(
        Page { title, report, result, kinds: kinds(&result.screening), mistakes }.render()?,
    )?)
}
