//! Labelled shapes, and which of them each pixel shows.

use super::runs::run_length;
use super::{Label, fill};
use chromarank_colour::Rect;

/// `x` and `y`. On a grid, the first pixel spans 0 to 1.
pub(super) type Point = [f64; 2];

pub(super) struct Shape {
    pub label: Label,
    /// A polygon's outline and then its holes, or else strokes. A point is a stroke of one vertex.
    pub paths: Vec<Vec<Point>>,
    pub is_polygon: bool,
}

/// The least and the greatest `x` and `y`.
pub(super) fn extent(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

pub(super) fn touches([low, high]: [Point; 2], rect: Rect) -> bool {
    let spans = [rect.columns(), rect.rows()];
    (0..2).all(|axis| low[axis] < spans[axis].end as f64 && high[axis] >= spans[axis].start as f64)
}

impl Shape {
    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.paths.iter().flatten().copied()
    }

    fn area(&self) -> f64 {
        let of_ring = |ring: &Vec<Point>| {
            fill::edges(ring).map(|(a, b)| (b[0] - a[0]) * (a[1] + b[1])).sum::<f64>().abs() / 2.0
        };
        let mut areas = self.paths.iter().filter(|_| self.is_polygon).map(of_ring);
        areas.next().unwrap_or(0.0) - areas.sum::<f64>()
    }
}

/// Shapes on a grid, with their extents, in the order in which they are drawn.
pub(super) struct Shapes(Vec<(Shape, [Point; 2])>);

impl Shapes {
    /// Large shapes come first, so that they hide none that lies inside them.
    pub(super) fn new(shapes: Vec<Shape>) -> Self {
        let mut sized = Vec::from_iter(shapes.into_iter().map(|shape| (shape.area(), shape)));
        sized.sort_by(|a, b| b.0.total_cmp(&a.0));
        let with_extent = |(_, shape): (_, Shape)| {
            let extent = extent(shape.points());
            (shape, extent)
        };
        Self(sized.into_iter().map(with_extent).collect())
    }

    pub(super) fn runs(&self, rect: Rect) -> Vec<(Label, usize)> {
        // Shapes are counted from 1, and 0 is none.
        let mut canvas = vec![0u32; rect.area()];
        for ((shape, _), number) in self.0.iter().zip(1..).filter(|(it, _)| touches(it.1, rect)) {
            let paint = |y: usize, columns: std::ops::Range<usize>| {
                let start = (y - rect.y) * rect.width + columns.start - rect.x;
                canvas[start..][..columns.len()].fill(number);
            };
            match shape.is_polygon {
                true => fill::polygon(&shape.paths, rect, paint),
                false => fill::strokes(&shape.paths, rect, paint),
            }
        }
        let (mut runs, mut rest) = (Vec::new(), &canvas[..]);
        while let Some(&number) = rest.first() {
            let shape = (number as usize).checked_sub(1).map(|index| &self.0[index].0);
            let length = run_length(rest, 1);
            runs.push((shape.map_or(Label::Blank, |shape| shape.label.clone()), length));
            rest = &rest[length..];
        }
        runs
    }
}
