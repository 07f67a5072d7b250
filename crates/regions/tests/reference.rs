//! The tracer against flood filling, on random images.

use chromarank_colour::Rect;
use chromarank_regions::{Point, Region, Tracer};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

type Pixels = BTreeSet<[usize; 2]>;

fn trace(rows: &[Vec<u16>], ignored: Option<u16>) -> Vec<Region> {
    let (mut tracer, mut regions) = (Tracer::ignoring(ignored), Vec::new());
    for (y, row) in rows.iter().enumerate() {
        let ended = tracer.push(row);
        assert!(ended.iter().all(|region| region.bounds.rows().end == y), "given at once");
        regions.extend(ended);
    }
    regions.extend(tracer.finish());
    regions
}

fn flood(rows: &[Vec<u16>], ignored: Option<u16>) -> BTreeSet<(u16, Pixels)> {
    let mut left: Pixels =
        (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| [x, y])).collect();
    let mut regions = BTreeSet::new();
    while let Some(seed @ [x, y]) = left.pop_first() {
        let (label, mut pixels, mut stack) = (rows[y][x], Pixels::new(), vec![seed]);
        while let Some([x, y]) = stack.pop() {
            pixels.insert([x, y]);
            let sides = [[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]];
            for side @ [x, y] in sides {
                if left.contains(&side) && rows[y][x] == label {
                    stack.extend(left.take(&side));
                }
            }
        }
        regions.extend((Some(label) != ignored).then_some((label, pixels)));
    }
    regions
}

fn sides(ring: &[Point]) -> impl Iterator<Item = [[usize; 2]; 2]> {
    let corner = |at: usize| ring[at % ring.len()].map(|place| place as usize);
    (0..ring.len()).map(move |at| [corner(at), corner(at + 1)])
}

/// The pixels inside a ring, once it is known to be simple and to turn the right way.
fn fill(ring: &[Point], sign: i64) -> Pixels {
    let (mut inside, mut visited, mut area) = (Pixels::new(), Pixels::new(), 0);
    for [from, to] in sides(ring) {
        assert!((from[0] == to[0]) != (from[1] == to[1]), "{ring:?} leaves the pixels' edges");
        let span = |axis: usize| from[axis].min(to[axis])..=from[axis].max(to[axis]);
        for point in span(0).flat_map(|x| span(1).map(move |y| [x, y])).filter(|it| *it != to) {
            assert!(visited.insert(point), "{ring:?} touches itself");
        }
        area += from[0] as i64 * (to[1] as i64 - from[1] as i64);
        for pixel in span(1).skip(1).flat_map(|y| (0..from[0]).map(move |x| [x, y - 1])) {
            if !inside.remove(&pixel) {
                inside.insert(pixel);
            }
        }
    }
    assert_eq!(area, sign * inside.len() as i64);
    inside
}

fn check(rows: &[Vec<u16>], ignored: Option<u16>) {
    let filled = |region: &Region| {
        let mut pixels = fill(&region.exterior, 1);
        for hole in region.holes() {
            assert!(fill(&hole, -1).iter().all(|pixel| pixels.remove(pixel)), "{rows:?}");
        }
        let boxes = pixels.iter().map(|&[x, y]| Rect { x, y, width: 1, height: 1 });
        assert_eq!(Some(region.bounds), boxes.reduce(Rect::hull));
        assert_eq!(region.area, pixels.len() as u64);
        (region.label, pixels)
    };
    let (traced, expected) = (trace(rows, ignored), flood(rows, ignored));
    assert_eq!(traced.len(), expected.len());
    assert_eq!(traced.iter().map(filled).collect::<BTreeSet<_>>(), expected, "{rows:?}");
}

#[test]
fn filling_the_rings_gives_the_labels_back() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..600 {
        let (width, height) = (random.random_range(1..24), random.random_range(1..24));
        let (others, common) = (random.random_range(1..4), random.random_range(0.3..0.9));
        let mut label = |_| match random.random_bool(common) {
            true => u16::MAX,
            false => random.random_range(0..others),
        };
        let rows: Vec<Vec<_>> = (0..height).map(|_| (0..width).map(&mut label).collect()).collect();
        check(&rows, None);
        check(&rows, Some(0));
    }
}

#[test]
fn every_small_binary_image_is_traced() {
    for bits in 0..=u16::MAX {
        let row = |y: u16| (0..4).map(|x: u16| bits >> (4 * y + x) & 1).collect();
        check(&[0, 1, 2, 3].map(row), None);
    }
}

#[test]
fn a_hole_may_be_long_and_far_from_the_origin() {
    let row = |inner| (0..900).map(|x| if (300..800).contains(&x) { inner } else { 1 }).collect();
    check(&[1, 0, 0, 1].map(row), Some(0));
    check(&[], None);
}
