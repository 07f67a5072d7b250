//! The tables, over all codes.

use chromarank_pattern::{CodeTable, Invariance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Burnside: the number of classes is the mean number of patterns that a symmetry leaves alone.
fn burnside(base: u32, n: u32) -> [usize; 2] {
    let turns: u32 = (0..n).map(|turn| base.pow(gcd(n, turn))).sum();
    let mirrors =
        if n % 2 == 1 { n * base.pow(n.div_ceil(2)) } else { n / 2 * (base + 1) * base.pow(n / 2) };
    [turns / n, (turns + mirrors) / (2 * n)].map(|classes| classes as usize)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sizes_follow_burnside((base, points) in prop_oneof![(Just(2u8), 1..=16usize), (Just(3u8), 1..=10usize)]) {
        let bins = [Invariance::Rotation, Invariance::Dihedral].map(|kind| CodeTable::new(base, points, kind).unwrap().bins());
        prop_assert_eq!(bins, burnside(base.into(), points as u32));
    }
}

#[test]
fn eight_points_give_the_published_sizes() {
    let bins = |base| {
        [Invariance::None, Invariance::Rotation, Invariance::Dihedral]
            .map(|kind| CodeTable::new(base, 8, kind).unwrap().bins())
    };
    assert_eq!([bins(2), bins(3)], [[256, 36, 30], [6561, 834, 498]]);
    assert_eq!(
        [Invariance::Riu2, Invariance::U2].map(|kind| CodeTable::new(2, 8, kind).unwrap().bins()),
        [10, 59]
    );
}

#[test]
fn a_bracelet_is_labelled_by_its_smallest_code() {
    let table = CodeTable::new(3, 8, Invariance::Dihedral).unwrap();
    assert!(table.labels().is_sorted());
    for code in 0..6561 {
        let mut digits: Vec<u32> = (0..8).map(|i| code / 3u32.pow(i) % 3).collect();
        let smallest = (0..16).map(|step| {
            if step == 8 {
                digits.reverse()
            } else {
                digits.rotate_left(1)
            }
            digits.iter().fold(0, |code, digit| code * 3 + digit)
        });
        assert_eq!(Some(table.labels()[usize::from(table.bin(code))]), smallest.min());
    }
}

#[test]
fn uniform_tables_number_runs_of_ones() {
    for p in [2, 5, 8, 12] {
        let [riu2, u2] = [Invariance::Riu2, Invariance::U2]
            .map(|kind| CodeTable::new(2, p as usize, kind).unwrap());
        let mut expected = vec![(p + 1, p * (p - 1) + 2); 1 << p];
        (expected[0], expected[(1 << p) - 1]) = ((0, 0), (p, p * (p - 1) + 1));
        for (ones, start) in (1..p).flat_map(|ones| (0..p).map(move |start| (ones, start))) {
            let code: usize = (0..ones).map(|i| 1 << ((start + i) % p)).sum();
            expected[code] = (ones, 1 + (ones - 1) * p + (p - start) % p);
        }
        let found: Vec<_> = (0..1 << p).map(|code| (riu2.bin(code), u2.bin(code))).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn tables_past_the_limit_are_refused() {
    assert!(CodeTable::new(2, 24, Invariance::Dihedral).is_err());
    assert!(CodeTable::new(2, 16, Invariance::None).is_err());
    assert!(CodeTable::new(3, 8, Invariance::Riu2).is_err());
    assert_eq!(CodeTable::new(2, 32, Invariance::Riu2).unwrap().bin(u32::MAX), 32);
}
