//! The named descriptors, one pixel and one neighbour at a time.

use chromarank_colour::space::Moments;
use chromarank_colour::{AnyPlanes, Depth, Element, Image, Level, Planes, Space, with_planes};
use chromarank_order::Order;
use chromarank_pattern::CodeTable;
use chromarank_texture::{Descriptor, Ranking, Rule, Settings};
use std::f64::consts::TAU;

const SQUARE: [(f64, f64); 8] =
    [(0., 1.), (-1., 1.), (-1., 0.), (-1., -1.), (0., -1.), (1., -1.), (1., 0.), (1., 1.)];

/// Each pixel's point in the ranking's space, and the order on those points.
fn ranked(
    image: &Image,
    settings: &Settings,
    rule: Rule,
    ranking: Ranking,
) -> (Vec<Vec<f64>>, Order) {
    fn points<T: Element>(planes: &Planes<T>) -> Vec<Vec<f64>> {
        let point =
            |i: usize| (0..planes.bands()).map(|band| planes.plane(band)[i].into()).collect();
        (0..planes.plane(0).len()).map(point).collect()
    }
    let range = settings.range.unwrap();
    let space = match ranking {
        Ranking::Grey => Space::Luma,
        Ranking::Mean => Space::Sum,
        Ranking::Pc1 => Space::Projection(Moments::of(Level::baseline(), image).axis()),
        Ranking::Lex | Ranking::Rgb => Space::Bands,
        Ranking::Cvn => Space::Norm,
        Ranking::Rcl => Space::Whiteness(range),
        Ranking::Ohta => Space::Ohta,
        Ranking::Opponent => Space::Opponent,
        Ranking::OpponentClipped => Space::OpponentClipped(range),
        Ranking::Hcl => Space::Bicone(range),
    };
    let mut planes = AnyPlanes::default();
    space.convert(Level::baseline(), image, image.bounds(), &mut planes);
    let (whole, threshold) =
        (matches!(image.depth(), Depth::U8 | Depth::U16), settings.threshold * range.level());
    let margin = threshold * space.gain(whole);
    let order = match (ranking, rule) {
        (Ranking::Hcl, Rule::Ternary) if whole => Order::LoewnerBeyond(128.0 * (threshold + 1.0)),
        (Ranking::Hcl, Rule::Ternary) => Order::LoewnerBeyond(margin.floor() + 1.0),
        (Ranking::Hcl, _) => Order::Loewner,
        (_, Rule::Ternary) => Order::ProductBeyond(margin),
        (Ranking::Lex, _) => Order::Lexicographic,
        _ => Order::Product,
    };
    (with_planes!(&planes, planes => points(planes)), order)
}

/// The pixels around the offset `(down, right)`, with their bilinear weights in 2⁻¹⁶.
fn corners((down, right): (f64, f64)) -> Vec<(isize, isize, f64)> {
    let ends = |at: f64| {
        let at = (at * 1048576.0).round() / 1048576.0;
        [at.floor(), at.floor() + 1.0].map(|end| (end as isize, 1.0 - (at - end).abs()))
    };
    let all = ends(down).into_iter().flat_map(|(y, a)| ends(right).map(|(x, b)| (y, x, a * b)));
    all.filter(|corner| corner.2 > 0.0)
        .map(|(y, x, weight)| (y, x, (weight * 65536.0).round() / 65536.0))
        .collect()
}

/// For each radius, the code of each pixel far enough from the edge; `None` where it is masked.
pub(crate) fn codes(image: &Image, settings: &Settings) -> Vec<Vec<Option<u32>>> {
    let Descriptor::Pattern(rule, ranking) = settings.descriptor else {
        panic!("not a named descriptor")
    };
    let (points, order) = ranked(image, settings, rule, ranking);
    let counts = |i: usize| image.mask().is_none_or(|mask| mask[i]);
    let of_radius = |&radius: &f64| {
        let ring: Vec<_> = match settings.points.first() {
            None => SQUARE.iter().map(|(y, x)| corners((y * radius, x * radius))).collect(),
            Some(&p) => (0..p)
                .map(|i| (TAU * i as f64 / p as f64).sin_cos())
                .map(|(sin, cos)| corners((-radius * sin, radius * cos)))
                .collect(),
        };
        let code = |centre: usize| {
            ring.iter().rev().try_fold(0, |code, corners| {
                let mut difference = vec![0.0; points[centre].len()];
                for &(y, x, weight) in corners {
                    let at = centre.strict_add_signed(y * image.width() as isize + x);
                    (counts(centre) && counts(at)).then_some(())?;
                    for (band, difference) in difference.iter_mut().enumerate() {
                        *difference += weight * (points[at][band] - points[centre][band]);
                    }
                }
                let symbol = rule.symbol(order.compare(&vec![0.0; difference.len()], &difference));
                Some(code * u32::from(rule.base()) + u32::from(symbol))
            })
        };
        let inner = image.bounds().shrink(radius.ceil() as usize);
        inner
            .rows()
            .flat_map(|y| inner.columns().map(move |x| y * image.width() + x))
            .map(code)
            .collect()
    };
    settings.radii.iter().map(of_radius).collect()
}

pub(crate) fn counts(image: &Image, settings: &Settings) -> Vec<u64> {
    let Descriptor::Pattern(rule, _) = settings.descriptor else {
        panic!("not a named descriptor")
    };
    let table =
        CodeTable::new(rule.base(), *settings.points.first().unwrap_or(&8), settings.invariance)
            .unwrap();
    let histogram = |codes: Vec<Option<u32>>| {
        let mut counts = vec![0; table.bins()];
        codes.into_iter().flatten().for_each(|code| counts[usize::from(table.bin(code))] += 1);
        counts
    };
    codes(image, settings).into_iter().flat_map(histogram).collect()
}

/// Asserts that counts and codes equal the reference at every SIMD level.
pub(crate) fn assert_matched(image: &Image, settings: &Settings) {
    let settings = crate::extractor(settings, image).settings().clone();
    let (counts, codes) = (counts(image, &settings), codes(image, &settings).remove(0));
    for level in crate::levels() {
        let case = format!("{settings:?} on {:?} {:?} at {level:?}", image.bounds(), image.depth());
        let extractor = crate::extractor(&settings, image).at_level(level);
        let found = extractor.count_part(image, image.bounds(), &extractor.moments(image)).unwrap();
        assert!(found == counts, "counts of {case}");
        let found = extractor.codes(image).unwrap();
        let valid = |i: usize| found.valid.as_ref().is_none_or(|valid| valid[i]);
        assert!(
            found
                .codes
                .iter()
                .enumerate()
                .map(|(i, &code)| valid(i).then_some(code))
                .eq(codes.iter().copied()),
            "codes of {case}"
        );
    }
}
