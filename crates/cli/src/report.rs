//! An evaluation as one HTML page that needs no other file.

use crate::summary::{self, percent};
use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use chromarank::colour::Image;
use chromarank::io::{Output, png_bytes};
use chromarank::{Data, Example, OutputKind, Report};

pub(crate) const KIND: OutputKind = OutputKind::Page("<title>chromarank: ");

const THUMBNAIL: usize = 128;

/// Past this many classes the confusion matrix is too large to read.
const MATRIX_CLASSES: usize = 100;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    data: &'a Data<'a>,
    report: &'a Report,
    scores: Vec<Vec<String>>,
    /// The accuracy at the left end of the interval plot, a multiple of 5%.
    origin: f64,
}

impl Page<'_> {
    /// Where an accuracy lies along the interval plot, in percent of its width.
    fn position(&self, accuracy: &f64) -> String {
        format!("{:.1}%", 100.0 * (accuracy - self.origin) / (1.0 - self.origin))
    }

    /// The share of a class's answers, lifted so that single mistakes show.
    fn shade(&self, count: &usize, answers: &[usize]) -> String {
        format!("{:.2}", 0.15 + 0.6 * *count as f64 / answers.iter().sum::<usize>().max(1) as f64)
    }

    fn recall(&self, class: &usize) -> String {
        self.report.results[self.report.best].metrics.recall[*class]
            .map(percent)
            .unwrap_or_default()
    }

    fn thumbnail(&self, example: &Example) -> Option<String> {
        let image =
            self.data.pictures().get(example.sample)?.thumbnail(example.window, THUMBNAIL).ok()?;
        encoded(&image)
    }
}

/// As a PNG, for a data URL.
pub(crate) fn encoded(image: &Image) -> Option<String> {
    Some(BASE64_STANDARD.encode(png_bytes(image).ok()?))
}

pub(crate) fn write(output: Output, title: &str, data: &Data, report: &Report) -> Result<()> {
    let lowest = report
        .results
        .iter()
        .map(|result| result.metrics.new_sample_interval.low)
        .fold(0.95, f64::min);
    let page = Page {
        title,
        data,
        report,
        scores: summary::scores(report),
        origin: (lowest * 20.0).floor() / 20.0,
    };
    Ok(output.finish_with(page.render()?)?)
}
