//! The order axioms, and the row kernels against the definitions.

use chromarank_colour::{AnyPlanes, Image, Range, Space};
use chromarank_order::{Element, Lane, Level, Order, Relation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::panic::catch_unwind;

/// Colours from a few levels, among which ties and chains are common.
fn palettes() -> impl Strategy<Value = Vec<[u8; 3]>> {
    let level = prop_oneof![0..3u8, 126..129u8, 253..=255u8, any::<u8>()];
    prop::collection::vec([level.clone(), level.clone(), level], 14)
}

fn points(space: Space, colours: &[[u8; 3]]) -> Vec<Vec<f64>> {
    fn point<T: Element>(planes: &chromarank_colour::Planes<T>, i: usize) -> Vec<f64> {
        (0..planes.bands()).map(|band| planes.plane(band)[i].into()).collect()
    }
    let (image, mut planes) =
        (Image::new(colours.len(), 1, 3, colours.as_flattened()).unwrap(), AnyPlanes::default());
    space.convert(Level::new(), &image, image.bounds(), &mut planes);
    (0..colours.len())
        .map(|i| chromarank_colour::with_planes!(&planes, planes => point(planes, i)))
        .collect()
}

fn assert_transitive(order: Order, points: &[Vec<f64>]) {
    for u in points {
        for v in points.iter().filter(|v| order.dominates(u, v)) {
            for w in points.iter().filter(|w| order.dominates(v, w)) {
                assert!(order.dominates(u, w), "{order:?}: {u:?} {v:?} {w:?}");
            }
        }
    }
}

fn assert_preorder(order: Order, points: &[Vec<f64>]) {
    assert!(points.iter().all(|u| order.compare(u, u) == Relation::Equal));
    assert_transitive(order, points);
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().flat_map(move |u| items.iter().map(move |v| (u, v)))
}

fn assert_partial_order(order: Order, points: &[Vec<f64>]) {
    assert_preorder(order, points);
    assert!(pairs(points).all(|(u, v)| (order.compare(u, v) == Relation::Equal) == (u == v)));
}

fn assert_total(order: Order, points: &[Vec<f64>]) {
    assert!(pairs(points).all(|(u, v)| order.compare(u, v) != Relation::Incomparable));
}

fn assert_rows_match<T: Lane>(order: Order, bands: usize, values: &[i16]) {
    let values: Vec<T> = values.iter().map(|&value| T::from_f64(value.into())).collect();
    let rows: Vec<_> = values.chunks_exact(values.len() / (2 * bands)).collect();
    let mut found = vec![9; rows[0].len()];
    order.compare_rows(Level::new(), bands, |band| [rows[band], rows[bands + band]], &mut found);
    for (i, &found) in found.iter().enumerate() {
        let pixel: Vec<_> = rows.iter().map(|row| row[i]).collect();
        assert_eq!(
            found,
            order.compare(&pixel[..bands], &pixel[bands..2 * bands]) as u8,
            "{order:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_product_order_is_a_partial_order_in_every_space(colours in palettes()) {
        for space in [Space::Bands, Space::Ohta, Space::Opponent, Space::OpponentClipped(Range::BYTE)] {
            assert_partial_order(Order::Product, &points(space, &colours));
        }
    }

    #[test]
    fn the_lexicographic_order_is_a_total_order(colours in palettes()) {
        assert_partial_order(Order::Lexicographic, &points(Space::Bands, &colours));
        assert_total(Order::Lexicographic, &points(Space::Bands, &colours));
    }

    #[test]
    fn greys_and_distances_are_total_preorders_on_colours(colours in palettes()) {
        let axis = Space::Projection([0.8, 0.6, 0.0]);
        for space in [Space::Luma, Space::Sum, axis, Space::Norm, Space::Whiteness(Range::BYTE)] {
            assert_partial_order(Order::Product, &points(space, &colours));
            assert_total(Order::Product, &points(space, &colours));
        }
    }

    #[test]
    fn the_loewner_order_is_a_partial_order_on_colours(colours in palettes()) {
        let points = points(Space::Bicone(Range::BYTE), &colours);
        assert_partial_order(Order::Loewner, &points);
        prop_assert!(pairs(&points).zip(pairs(&colours)).all(|((u, v), (a, b))| (u == v) == (a == b)));
    }

    /// Shades of one hue, and its tints, lie on one line of the cone's surface.
    #[test]
    fn the_loewner_order_holds_on_the_cone(hue in [0..6u8, 0..6u8], turn in 0..3usize) {
        let mut pure = [hue[0].max(1), hue[1], 0];
        pure.rotate_left(turn);
        let shades = (0..12).map(|k| pure.map(|v| v * 4 * k));
        let colours: Vec<_> = shades.clone().chain(shades.map(|shade| shade.map(|v| 255 - v))).collect();
        assert_partial_order(Order::Loewner, &points(Space::Bicone(Range::BYTE), &colours));
    }

    #[test]
    fn orders_with_a_margin_are_strict_partial_orders(colours in palettes(), margin in 1..200u8) {
        let margin = margin.into();
        for (order, space) in [(Order::ProductBeyond(margin), Space::Bands), (Order::LoewnerBeyond(margin), Space::Bicone(Range::BYTE))] {
            let points = points(space, &colours);
            assert_transitive(order, &points);
            prop_assert!(pairs(&points).all(|(u, v)| order.compare(u, v) != Relation::Equal));
        }
    }

    #[test]
    fn rows_match_the_definitions(
        values in prop::collection::vec(prop_oneof![4 => -3..6i16, 1 => -16383..=16383i16], 100..3000),
        bands in 1..6usize,
    ) {
        let on_any = [Order::Product, Order::ProductBeyond(1.5), Order::Lexicographic].map(|order| (order, bands));
        for (order, bands) in on_any.into_iter().chain([(Order::Loewner, 3), (Order::LoewnerBeyond(2.0), 3)]) {
            assert_rows_match::<u8>(order, bands, &values);
            assert_rows_match::<u16>(order, bands, &values);
            assert_rows_match::<i16>(order, bands, &values);
            assert_rows_match::<f32>(order, bands, &values);
            assert_rows_match::<f64>(order, bands, &values);
        }
    }
}

#[test]
fn a_preorder_lets_different_colours_tie() {
    for space in [Space::Sum, Space::Norm, Space::Whiteness(Range::BYTE)] {
        let points = points(space, &[[1, 2, 3], [3, 2, 1]]);
        assert_eq!(Order::Product.compare(&points[0], &points[1]), Relation::Equal);
    }
}

#[test]
fn the_cone_includes_its_surface_and_brighter_dominates() {
    assert_eq!(Order::Loewner.compare(&[3i16, 4, 5], &[0, 0, 0]), Relation::Greater);
    assert_eq!(Order::Loewner.compare(&[3i16, 4, 4], &[0, 0, 0]), Relation::Incomparable);
    let points = points(Space::Bicone(Range::BYTE), &[[255, 0, 0], [100, 0, 0], [255, 255, 255]]);
    assert_eq!(Order::Loewner.compare(&points[0], &points[1]), Relation::Greater);
    assert_eq!(Order::Loewner.compare(&points[0], &points[2]), Relation::Less);
}

#[test]
fn vectors_of_two_lengths_are_refused() {
    let (long, short) = ([2u8, 2, 2, 0], [1u8, 1, 1]);
    let refusal = |panic: Box<dyn std::any::Any + Send>| *panic.downcast::<String>().unwrap();
    let with_margin = [Order::ProductBeyond(0.5), Order::LoewnerBeyond(0.5)];
    for order in [Order::Product, Order::Lexicographic, Order::Loewner].iter().chain(&with_margin) {
        let compared = catch_unwind(|| order.compare(&long, &short)).map_err(refusal);
        assert_eq!(compared, Err("cannot compare 4 bands with 3".into()));
        let dominated = catch_unwind(|| order.dominates(&short, &long)).map_err(refusal);
        assert_eq!(dominated, Err("cannot compare 3 bands with 4".into()));
    }
}
