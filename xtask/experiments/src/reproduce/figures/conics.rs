//! The conic section classifier in the plane, computed by the classifier's own code.

use super::canvas::{BLUE, Colour, Figure, GREY, INK, ORANGE, Point};
use anyhow::Result;
use chromarank::learn::synthetic;
use chromarank_conic::paper::sections;
use chromarank_conic::{ConicPaper, ConicSection, CrossHair};
use std::f64::consts::TAU;

const CLASSES: [Colour; 2] = [BLUE, ORANGE];

/// A square of the plane, drawn `side` pixels wide.
struct Panel {
    corner: Point,
    side: usize,
    centre: Point,
    reach: f64,
}

impl Panel {
    fn around(points: &[Point], corner: Point, side: usize) -> Self {
        let ends = [0, 1].map(|k| {
            points
                .iter()
                .fold([f64::MAX, f64::MIN], |[low, high], p| [low.min(p[k]), high.max(p[k])])
        });
        let [width, height] = ends.map(|[low, high]| high - low);
        Self {
            corner,
            side,
            centre: ends.map(|[low, high]| low.midpoint(high)),
            reach: 0.6 * width.max(height),
        }
    }

    fn pixel(&self, [x, y]: Point) -> Point {
        let offsets = [x - self.centre[0], self.centre[1] - y];
        [0, 1].map(|k| self.corner[k] + self.side as f64 * (1.0 + offsets[k] / self.reach) / 2.0)
    }

    /// Tints each pixel by its class, and adds a frame and a caption.
    fn fill(&self, figure: &mut Figure, caption: &str, class: impl Fn(Point) -> usize) {
        let ([left, top], side) = (self.corner, self.side as f64);
        let offset = |pixel: usize| self.reach * ((2 * pixel + 1) as f64 / side - 1.0);
        let mut runs = [Vec::new(), Vec::new()];
        for row in 0..self.side {
            let classify = |column| {
                (column, class([self.centre[0] + offset(column), self.centre[1] - offset(row)]))
            };
            let pixels: Vec<_> = (0..self.side).map(classify).collect();
            for run in pixels.chunk_by(|a, b| a.1 == b.1) {
                runs[run[0].1].push(([left + run[0].0 as f64, top + row as f64], run.len()));
            }
        }
        runs.into_iter().zip(CLASSES).for_each(|(runs, colour)| figure.runs(runs, colour));
        let (right, bottom) = (left + side, top + side);
        figure.line(
            [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]],
            GREY,
            1.0,
        );
        figure.text([left + side / 2.0, bottom + 14.0], caption, INK, "middle");
    }

    /// Draws the stretches of a curve over 0..1 that lie inside.
    fn trace(&self, figure: &mut Figure, colour: Colour, width: f64, curve: impl Fn(f64) -> Point) {
        let is_inside =
            |point: &Point| (0..2).all(|k| (point[k] - self.centre[k]).abs() <= self.reach);
        let points: Vec<_> = (0..=2000).map(|step| curve(f64::from(step) / 2000.0)).collect();
        for stretch in points.split(|point| !is_inside(point)).filter(|stretch| stretch.len() > 1) {
            let few = stretch.iter().step_by(stretch.len().div_ceil(40)).chain(stretch.last());
            figure.line(few.map(|&point| self.pixel(point)), colour, width);
        }
    }

    fn straight(&self, figure: &mut Figure, colour: Colour, through: Point, along: Point) {
        self.trace(figure, colour, 0.8, |t| {
            [0, 1].map(|k| through[k] + 6.0 * self.reach * (t - 0.5) * along[k])
        });
    }
}

fn class_of(sections: &[ConicSection; 2], point: Point) -> usize {
    usize::from(sections[1].deviation(&point) < sections[0].deviation(&point))
}

pub(super) fn boundaries() -> Result<Figure> {
    let conic =
        |focus: Point, normal: Point, offset, e| ConicSection::new(&focus, &normal, offset, e);
    let configurations = [
        (
            "foci mirrored in one directrix",
            [conic([-1.5, 0.0], [-1.0, 0.0], 0.0, 0.6)?, conic([1.5, 0.0], [1.0, 0.0], 0.0, 0.6)?],
        ),
        (
            "foci slid along it",
            [conic([-1.5, 1.0], [-1.0, 0.0], 0.0, 0.6)?, conic([1.5, -1.0], [1.0, 0.0], 0.0, 0.6)?],
        ),
        (
            "directrices at an angle",
            [conic([-1.5, 0.0], [-1.0, 0.6], 0.0, 0.6)?, conic([1.5, 0.0], [1.0, 0.2], 0.0, 0.6)?],
        ),
        (
            "everything differs",
            [
                conic([-1.0, 1.0], [1.0, -0.3], 3.6, 0.5)?,
                conic([1.2, -1.0], [-0.4, 1.0], 3.2, 1.2)?,
            ],
        ),
    ];
    let title = "Two conic sections, with foci and directrices, and the regions that they claim";
    let mut figure = Figure::new(title, 850.0, 264.0);
    for ((caption, sections), index) in configurations.iter().zip(0..) {
        let corner = [10.0 + 210.0 * f64::from(index), 34.0];
        let panel = Panel { corner, side: 200, centre: [0.0; 2], reach: 4.5 };
        panel.fill(&mut figure, caption, |point| class_of(sections, point));
        for (section, colour) in sections.iter().zip(CLASSES) {
            let ConicSection { focus, normal, offset, eccentricity: e, .. } = section;
            let along_normal = |x: f64, y: f64| normal[0] * x + normal[1] * y;
            let height = offset + along_normal(focus[0], focus[1]);
            panel.trace(&mut figure, colour, 1.8, |t| {
                let (sin, cos) = (TAU * t).sin_cos();
                // Equation (1) in polar form. A hyperbola's far branch has the wrong sign.
                let radius = e * height / (1.0 - e * along_normal(cos, sin)).max(0.0);
                [focus[0] + radius * cos, focus[1] + radius * sin]
            });
            let foot = [-offset * normal[0], -offset * normal[1]];
            panel.straight(&mut figure, colour, foot, [-normal[1], normal[0]]);
            figure.dot(panel.pixel([focus[0], focus[1]]), colour);
        }
    }
    Ok(figure)
}

pub(super) fn eccentricity_space() -> Result<Figure> {
    let data = synthetic::clouds(50, 2, 2, 3.5, 1)?;
    let sections = sections(&ConicPaper::default().train(&data.all())?, [0, 1])?;
    let points: Vec<Point> = data.samples().iter().map(|row| [row[0], row[1]]).collect();
    let mut mapped: Vec<Point> = points
        .iter()
        .map(|point| sections.each_ref().map(|section| section.eccentricity_of(point)))
        .collect();
    let cross_hair = CrossHair::at(sections.each_ref().map(|section| section.eccentricity), &[]);
    mapped.push(cross_hair.eccentricities);

    let mut figure =
        Figure::new("A fitted classifier, in the plane and in eccentricity space", 640.0, 366.0);
    let plane = Panel::around(&points, [10.0, 34.0], 300);
    let space = Panel::around(&mapped, [330.0, 34.0], 300);
    plane.fill(&mut figure, "the samples and the boundary", |point| class_of(&sections, point));
    space.fill(&mut figure, "ε₁ across, ε₂ up, and the cross-hair at (e₁, e₂)", |point| {
        cross_hair.class(point)
    });
    for along in [[1.0, 1.0], [1.0, -1.0]] {
        space.straight(&mut figure, INK, cross_hair.eccentricities, along);
    }
    for (panel, points) in [(plane, points), (space, mapped)] {
        for (point, &class) in points.into_iter().zip(data.labels().indices()) {
            figure.dot(panel.pixel(point), CLASSES[class]);
        }
    }
    Ok(figure)
}
