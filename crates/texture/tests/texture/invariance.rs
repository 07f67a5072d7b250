use crate::{DEPTHS, extractor, holed, image_of, mirrored, named, noise, settings, turned, values};
use chromarank_colour::Depth;
use chromarank_texture::{Invariance, Settings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn turns_and_mirrors_change_no_count(width in 5..50usize, height in 5..50usize, depth in 0..4usize, seed: u64) {
        let image = noise(width, height, 3, DEPTHS[depth], seed);
        for descriptor in named() {
            let counts = |invariance, image: &_| extractor(&Settings { invariance, ..descriptor.into() }, image).counts(image).unwrap();
            prop_assert_eq!(counts(Invariance::Rotation, &image), counts(Invariance::Rotation, &turned(&image)));
            prop_assert_eq!(counts(Invariance::Dihedral, &image), counts(Invariance::Dihedral, &mirrored(&image)));
        }
    }

    /// Halving drops or repeats an odd last row or column, so this holds for sides that halve evenly.
    #[test]
    fn turns_and_mirrors_change_no_feature_of_a_recipe(width in 1..8usize, height in 1..8usize, bands in 1..6usize, seed: u64) {
        for (name, unit) in [("quick", 8), ("cross-scale", 16)] {
            let image = noise(unit * width, unit * height, bands, Depth::U8, seed);
            let extractor = extractor(&settings(name), &image);
            for image in [holed(image.clone()), image] {
                for moved in [turned(&image), mirrored(&image)] {
                    let pairs = extractor.features(&image).unwrap().into_iter().zip(extractor.features(&moved).unwrap());
                    prop_assert!(pairs.map(|(a, b)| (a - b).abs()).all(|gap| gap < 1e-9), "{name}");
                }
            }
        }
    }

    #[test]
    fn pots_rgb_ignores_increasing_maps_of_each_band(steps in prop::collection::vec(1..250u16, 3 * 256), seed: u64) {
        let image = noise(40, 30, 3, Depth::U8, seed);
        let map = |(i, value): (usize, f64)| steps[i % 3 * 256..][..=value as usize].iter().map(|&step| f64::from(step)).sum();
        let mapped: Vec<f64> = values(&image).into_iter().enumerate().map(map).collect();
        let extractor = extractor(&Settings { invariance: Invariance::None, ..settings("pots-rgb") }, &image);
        for depth in [Depth::U16, Depth::F32] {
            prop_assert_eq!(extractor.counts(&image).unwrap(), extractor.counts(&image_of(40, 30, 3, depth, &mapped)).unwrap());
        }
    }
}

#[test]
fn necklaces_tell_a_mirror_image_apart() {
    let image = noise(30, 30, 3, Depth::U8, 1);
    let extractor =
        extractor(&Settings { invariance: Invariance::Rotation, ..settings("pots-rgb") }, &image);
    assert_ne!(extractor.counts(&image).unwrap(), extractor.counts(&mirrored(&image)).unwrap());
}
