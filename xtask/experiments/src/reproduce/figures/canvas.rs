//! Lines, areas, dots and text, in pixels. A figure displays as SVG.

use askama::Template;

pub(super) type Point = [f64; 2];
pub(super) type Colour = &'static str;

pub(super) const INK: Colour = "#222";
pub(super) const GREY: Colour = "#999";
pub(super) const FAINT: Colour = "#e4e4e4";
pub(super) const BLUE: Colour = "#0b69b0";
pub(super) const ORANGE: Colour = "#d1580b";

#[derive(Template)]
#[template(path = "figure.svg")]
pub(crate) struct Figure {
    title: String,
    width: f64,
    height: f64,
    marks: Vec<Mark>,
}

enum Mark {
    Line(String, Colour, f64),
    Area(String, Colour),
    Dot(Point, Colour),
    Text(Point, String, Colour, &'static str),
}

fn path(points: impl IntoIterator<Item = Point>) -> String {
    let points: Vec<_> = points.into_iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", points.join(" "))
}

impl Figure {
    pub(super) fn new(title: &str, width: f64, height: f64) -> Self {
        let mut figure = Self { title: title.into(), width, height, marks: Vec::new() };
        figure.text([width / 2.0, 16.0], title, INK, "middle");
        figure
    }

    pub(super) fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        colour: Colour,
        width: f64,
    ) {
        self.marks.push(Mark::Line(path(points), colour, width));
    }

    /// Tints a polygon.
    pub(super) fn area(&mut self, corners: impl IntoIterator<Item = Point>, colour: Colour) {
        self.marks.push(Mark::Area(path(corners), colour));
    }

    /// Tints runs of pixels, each given by its left end and its length.
    pub(super) fn runs(&mut self, runs: impl IntoIterator<Item = (Point, usize)>, colour: Colour) {
        let run = |([x, y], length): (Point, usize)| format!("M{x} {y}h{length}v1H{x}");
        self.marks.push(Mark::Area(runs.into_iter().map(run).collect(), colour));
    }

    pub(super) fn dot(&mut self, at: Point, colour: Colour) {
        self.marks.push(Mark::Dot(at, colour));
    }

    /// The anchor is `start`, `middle` or `end`.
    pub(super) fn text(&mut self, at: Point, text: &str, colour: Colour, anchor: &'static str) {
        self.marks.push(Mark::Text(at, text.into(), colour, anchor));
    }
}
