//! The pixels of polygons and strokes. They are the same whichever rectangle is asked for.

use super::shapes::Point;
use chromarank_colour::Rect;
use std::ops::Range;

/// Each side of a ring, whether or not its last vertex repeats the first.
pub(super) fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The pixels among `within` whose centres lie from `from` up to `to`.
fn centres(from: f64, to: f64, within: Range<usize>) -> Range<usize> {
    let first_past = |place: f64| ((place - 0.5).ceil() as usize).clamp(within.start, within.end);
    first_past(from)..first_past(to)
}

/// Gives `paint` each row and span of `rect` whose centres are inside an odd number of rings.
pub(super) fn polygon(
    rings: &[Vec<Point>],
    rect: Rect,
    mut paint: impl FnMut(usize, Range<usize>),
) {
    let mut crossings = Vec::new();
    for (a, b) in rings.iter().flat_map(|ring| edges(ring)) {
        // Neighbours share an edge in opposite directions, and must round it alike.
        let (top, bottom) = if a[1] < b[1] { (a, b) } else { (b, a) };
        let slope = (bottom[0] - top[0]) / (bottom[1] - top[1]);
        let crossing = |y: usize| (y, top[0] + (y as f64 + 0.5 - top[1]) * slope);
        crossings.extend(centres(top[1], bottom[1], rect.rows()).map(crossing));
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for &[(y, from), (_, to)] in crossings.as_chunks().0 {
        paint(y, centres(from, to, rect.columns()));
    }
}

/// Gives `paint` the pixels of `rect` on lines that are one pixel wide.
pub(super) fn strokes(
    lines: &[Vec<Point>],
    rect: Rect,
    mut paint: impl FnMut(usize, Range<usize>),
) {
    let spans = [rect.columns(), rect.rows()];
    let mut dot = |point: Point| {
        let [x, y] = point.map(|place| place as usize);
        if point[0] >= 0.0 && point[1] >= 0.0 && spans[0].contains(&x) && spans[1].contains(&y) {
            paint(y, x..x + 1);
        }
    };
    lines.iter().flatten().copied().for_each(&mut dot);
    for &[a, b] in lines.iter().flat_map(|line| line.array_windows()) {
        let along = usize::from((b[1] - a[1]).abs() > (b[0] - a[0]).abs());
        for step in centres(a[along].min(b[along]), a[along].max(b[along]), spans[along].clone()) {
            let share = (step as f64 + 0.5 - a[along]) / (b[along] - a[along]);
            dot([0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis])));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn is_inside(rings: &[Vec<Point>], [x, y]: Point) -> bool {
        let crosses = |&(a, b): &(Point, Point)| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        };
        rings.iter().flat_map(|ring| edges(ring)).filter(crosses).count() % 2 == 1
    }

    fn pixels(rect: Rect) -> impl Iterator<Item = (usize, usize)> {
        rect.rows().flat_map(move |y| rect.columns().map(move |x| (y, x)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_polygon_has_the_pixels_whose_centres_are_inside(
            rings in vec(vec([-10.0..40.0, -10.0..40.0], 0..9), 1..4),
            (x, y, width, height) in (0..20usize, 0..20usize, 1..20usize, 1..20usize),
        ) {
            let (rect, mut found) = (Rect { x, y, width, height }, Vec::new());
            polygon(&rings, rect, |y, columns| found.extend(columns.map(|x| (y, x))));
            let is_in = |&(y, x): &_| is_inside(&rings, [x, y].map(|at: usize| at as f64 + 0.5));
            prop_assert_eq!(found, Vec::from_iter(pixels(rect).filter(is_in)));
        }

        #[test]
        fn a_stroke_is_thin_and_unbroken_across_tiles(
            ends in [[0.0..30.0, 0.0..30.0], [0.0..30.0, 0.0..30.0]],
        ) {
            let mut found = std::collections::BTreeSet::new();
            for tile in Rect::of_size(30, 30).tiles(7, 11) {
                strokes(&[ends.to_vec()], tile, |y, columns| found.extend(columns.map(|x| (y, x))));
            }
            let [a, b] = ends.map(|end: Point| (end[1] as usize, end[0] as usize));
            let distance = |a: (usize, usize), b: (usize, usize)| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1));
            prop_assert!(found.contains(&a) && found.contains(&b));
            prop_assert!((distance(a, b) + 1..=distance(a, b) + 3).contains(&found.len()));
            let mut reached = vec![a];
            while let Some(from) = reached.pop() {
                reached.extend(found.extract_if(.., |&pixel| distance(from, pixel) <= 1));
            }
            prop_assert!(found.is_empty());
        }
    }
}
