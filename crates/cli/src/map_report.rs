//! An evaluation of maps, as text and as one HTML page that needs no other file.

use crate::report::encoded;
use crate::summary::percent;
use crate::terminal::aligned;
use anyhow::Result;
use askama::Template;
use chromarank::eval::Protocol;
use chromarank::io::Output;
use chromarank::{MapAssessment, MapReport, Role};

const AREAS: &str = "The shares are of the labelled pixels. The last column is how far the share \
    in one image is off, on average.";

fn setting(report: &MapReport) -> String {
    let MapReport { samples, classes, units, splits, .. } = *report;
    let groups = if units < samples { format!(" in {units} groups") } else { String::new() };
    let protocol = match report.protocol {
        Protocol::Fixed { .. } => format!("a fixed test set of {}", report.images.len()),
        _ => format!("whole images held out in {splits} splits"),
    };
    let MapAssessment { mean_iou, accuracy, .. } = report.results[0];
    let unlabelled = report.account.meanings.iter().filter(|it| it.role == Role::Unlabelled);
    let is_sparse = !matches!(report.protocol, Protocol::Fixed { .. })
        && unlabelled.map(|meaning| meaning.share).sum::<f64>() > 0.5;
    format!(
        "{samples} images{groups}, {classes} classes; {protocol}. The mean IoU is {}, and {} of the labelled pixels are right.{}",
        percent(mean_iou),
        percent(accuracy),
        if is_sparse {
            "\nMost pixels have no label. Strokes avoid the borders, where maps go wrong, so test on full masks before you quote these scores."
        } else {
            ""
        }
    )
}

/// A header, then one row a class.
fn scores(report: &MapReport) -> Vec<Vec<String>> {
    let scores = &report.results[report.best];
    let header = ["class", "IoU", "true share", "mapped share", "area error", "off by"];
    let row = |(class, name): (usize, &String)| {
        vec![
            name.clone(),
            scores.iou[class].map(percent).unwrap_or_default(),
            percent(scores.true_share[class]),
            percent(scores.mapped_share[class]),
            scores.area_error[class].map(|it| format!("{:+.1}%", 100.0 * it)).unwrap_or_default(),
            format!("{:.1} points", 100.0 * scores.share_error[class]),
        ]
    };
    let rows = report.class_names.iter().enumerate().map(row);
    [header.map(String::from).to_vec()].into_iter().chain(rows).collect()
}

pub(crate) fn text(report: &MapReport) -> String {
    format!("{}\n\n{}\n{AREAS}\n", setting(report), aligned(&scores(report)))
}

#[derive(Template)]
#[template(path = "maps.html")]
struct Page<'a> {
    title: &'a str,
    report: &'a MapReport,
    scores: Vec<Vec<String>>,
}

pub(crate) fn write(output: Output, title: &str, report: &MapReport) -> Result<()> {
    Ok(output.finish_with(Page { title, report, scores: scores(report) }.render()?)?)
}
