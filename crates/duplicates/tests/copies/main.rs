//! What is taken for a copy, and what is not.

mod pictures;

use chromarank_colour::{Image, Rect};
use chromarank_duplicates::{Fingerprint, originals};
use image::RgbImage;
use pictures::*;
use rand::RngExt;
use std::f32::consts::TAU;

fn search(fingerprints: &[Fingerprint]) -> Vec<usize> {
    originals(fingerprints, &|| false)
}

/// Checks that each of a dozen pictures is grouped with its own copy, and with nothing else.
#[track_caller]
fn assert_paired(what: &str, pair: impl Fn(u64) -> [Fingerprint; 2]) {
    let fingerprints: Vec<_> = (0..12).flat_map(pair).collect();
    assert_eq!(search(&fingerprints), Vec::from_iter((0..24).map(|i| i / 2 * 2)), "{what}");
}

#[test]
fn every_kind_of_copy_is_found() {
    type Change = fn(&RgbImage, u64) -> RgbImage;
    let changes: [(&str, Change); 11] = [
        ("turned", turn),
        ("resaved", |picture, _| jpeg(picture, 50)),
        ("halved", |picture, _| scale(picture, 0.5, 0.5)),
        ("doubled", |picture, _| scale(picture, 2.0, 2.0)),
        ("stretched", |picture, _| scale(picture, 1.5, 0.7)),
        ("brightened", |picture, _| brighten(picture)),
        ("grey", |picture, _| grey(picture)),
        ("trimmed", |picture, _| crop(picture, [2; 4])),
        ("cropped unevenly", |picture, _| crop(picture, [10, 0, 2, 7])),
        ("cropped and enlarged", |picture, _| scale(&crop(picture, [7; 4]), 1.16, 1.16)),
        ("all at once", |picture, seed| {
            jpeg(&scale(&brighten(&turn(&crop(picture, [3, 8, 5, 0]), seed)), 1.2, 0.9), 80)
        }),
    ];
    let pictures: Vec<_> =
        (0..4).flat_map(|i| [noise(50, i), noise(128, 4 + i), scene(8 + i)]).collect();
    for (name, change) in changes {
        assert_paired(name, |i| {
            let picture = &pictures[i as usize];
            [picture, &change(picture, i)].map(fingerprint)
        });
    }
}

#[test]
fn copies_are_found_at_any_size() {
    assert_paired("tiles", |i| {
        [noise(24, i), turn(&crop(&noise(24, i), [9, 0, 0, 5]), i)].each_ref().map(fingerprint)
    });
    let large = noise(1100, 0);
    assert!(fingerprint(&large).matches(&fingerprint(&crop(&large, [1, 6, 9, 3]))));
}

#[test]
fn like_pictures_stay_apart_and_keep_their_mirror_images() {
    type Pattern = fn(f32, f32) -> f32;
    fn radius(x: f32, y: f32) -> f32 {
        (x - 48.0).hypot(y - 48.0)
    }
    // Each with its noise, and how far it moves from picture to picture.
    let patterns: [(&str, f32, f32, Pattern); 8] = [
        ("stripes", 10.0, 50.0, |x, y| 128.0 + 60.0 * (0.5 * x + 0.2 * y).sin()),
        ("cloth", 10.0, 50.0, |x, y| 128.0 + 60.0 * (x * TAU / 11.3).sin() * (y * TAU / 9.0).sin()),
        ("grid", 6.0, 0.0, |x, y| if x % 12.0 < 2.0 || y % 12.0 < 2.0 { 40.0 } else { 200.0 }),
        ("dots", 6.0, 50.0, |x, y| 40.0 + 20.0 * (x % 16.0 - 8.0).hypot(y % 16.0 - 8.0).min(5.0)),
        ("gradient", 2.0, 0.0, |x, y| 20.0 + 1.5 * x + 0.7 * y),
        ("vignette", 2.0, 0.0, |x, y| 230.0 - radius(x, y).powi(2) / 25.0),
        (
            "washers",
            5.0,
            2.0,
            |x, y| if (14.0..38.0).contains(&radius(x, y)) { 190.0 } else { 40.0 },
        ),
        (
            "boards",
            5.0,
            2.0,
            |x, _| if (10.0..86.0).contains(&x) { 170.0 + 9.0 * x.sin() } else { 9.0 },
        ),
    ];
    for (name, grain, reach, pattern) in patterns {
        assert_paired(name, |seed| {
            let [dx, dy] = rng(seed).random::<[f32; 2]>().map(|share| share * reach);
            let picture = drawn(seed, grain, |x, y| pattern(x + dx, y + dy));
            [&picture, &turn(&picture, seed)].map(fingerprint)
        });
    }
}

#[test]
fn a_mirror_image_is_found_among_many_like_parts() {
    let dots = |x: f32, y: f32| 40.0 + 20.0 * (x % 16.0 - 8.0).hypot(y % 16.0 - 8.0).min(5.0);
    let parts = (0..600).map(|seed| drawn(seed, 6.0, dots));
    let copies = (0..20).map(|seed| turn(&drawn(seed, 6.0, dots), seed));
    let fingerprints = Vec::from_iter(parts.chain(copies).map(|picture| fingerprint(&picture)));
    assert_eq!(search(&fingerprints), Vec::from_iter((0..600).chain(0..20)));
}

#[test]
fn objects_on_a_plain_background_stay_apart() {
    assert_paired("discs", |seed| {
        let mut picture = drawn(seed, 15.0, |_, _| 150.0);
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            if (x as f32 - 48.0).hypot(y as f32 - 48.0) > 30.0 {
                pixel.0 = [255; 3];
            }
        }
        [&picture, &turn(&picture, seed)].map(fingerprint)
    });
}

#[test]
fn flat_pictures_are_copies_of_nothing() {
    let speck =
        |at, rise| drawn(0, 0.0, move |x, y| 200.0 + if [x, y] == [at; 2] { rise } else { 0.0 });
    let flat = [0.0, 0.0, 77.0, 77.0, 255.0].map(|grey| drawn(0, 0.0, |_, _| grey));
    let specks = [
        speck(40.0, 1.0),
        speck(40.0, 1.0),
        speck(43.0, 1.0),
        speck(40.0, 50.0),
        speck(43.0, 50.0),
    ];
    let faint = [1, 2, 3].map(|seed| drawn(seed, 0.55, |_, _| 100.0));
    let fingerprints: Vec<_> = flat.iter().chain(&specks).chain(&faint).map(fingerprint).collect();
    assert_eq!(search(&fingerprints), Vec::from_iter(0..13));
}

#[test]
fn masked_and_missing_pixels_do_not_count() {
    let mask =
        Vec::from_iter((0..96 * 96_i32).map(|i| (i % 96 - 48).pow(2) + (i / 96 - 48).pow(2) < 900));
    let surround = noise(96, 99);
    assert_paired("within one mask", |seed| {
        let own = noise(96, seed);
        let within = |i: usize| if mask[i / 3] { own.as_raw()[i] } else { surround.as_raw()[i] };
        let masked = Image::new(96, 96, 3, Vec::from_iter((0..96 * 96 * 3).map(within))).unwrap();
        let float = |i: usize| if mask[i / 3] { f32::from(own.as_raw()[i]) } else { f32::NAN };
        let holed = Image::new(96, 96, 3, Vec::from_iter((0..96 * 96 * 3).map(float))).unwrap();
        [&masked.masked(&mask[..]).unwrap(), &holed].map(Fingerprint::of)
    });
}

#[test]
fn depth_and_bands_do_not_matter() {
    let picture = grey(&scene(0));
    let values = || picture.as_raw().iter().step_by(3).copied();
    let images = [
        Ok(image(&picture)),
        Image::new(120, 90, 1, Vec::from_iter(values().map(|value| 30_000 + u16::from(value)))),
        Image::new(
            120,
            90,
            2,
            Vec::from_iter(values().flat_map(|value| [7.0, 1e-3 * f32::from(value)])),
        ),
        Image::new(
            120,
            90,
            5,
            Vec::from_iter(values().flat_map(|value| [1e-20 * (f64::from(value) - 300.0); 5])),
        ),
    ];
    assert_eq!(search(&images.map(|image| Fingerprint::of(&image.unwrap()))), [0; 4]);
}

#[test]
fn parts_make_the_same_fingerprint() {
    let picture = noise(200, 0);
    let (image, bounds) = (image(&picture), Rect::spanning(60..200, 30..150));
    let whole = Fingerprint::of(&image.crop(bounds));
    for size in [(37, 53), (usize::MAX, 1), (0, 0)] {
        let parts = Fingerprint::of_parts(bounds, size, |part| Ok::<_, ()>(image.crop(part)));
        assert!(parts.unwrap().matches(&whole), "{size:?}");
    }
    assert!(Fingerprint::of_parts(bounds, (9, 9), |_| Err("unreadable")).is_err());
}

#[test]
fn odd_input_is_no_copy() {
    assert_eq!(search(&[]), []);
    let mut fingerprints = Vec::new();
    for (width, height) in [(0, 0), (0, 5), (1, 1), (1, 300), (300, 1), (2, 2), (60, 60)] {
        for value in [0.0, -1.0, f64::MAX, f64::NAN, f64::INFINITY] {
            let image = Image::new(width, height, 3, vec![value; width * height * 3]).unwrap();
            fingerprints.push(Fingerprint::of(&image));
        }
    }
    assert_eq!(search(&fingerprints), Vec::from_iter(0..35));
}

#[test]
fn the_search_agrees_with_all_pairs_on_any_number_of_threads() {
    let mut rng = rng(0);
    let sources: Vec<_> = (0..20).flat_map(|i| [noise(64, i), scene(20 + i)]).collect();
    let fingerprints = Vec::from_iter((0..100).map(|i| {
        let source = &sources[rng.random_range(0..sources.len())];
        fingerprint(&turn(&crop(source, [(); 4].map(|()| rng.random_range(0..8))), i))
    }));
    let mut expected = Vec::from_iter(0..fingerprints.len());
    for (j, later) in fingerprints.iter().enumerate() {
        for i in (0..j).filter(|&i| fingerprints[i].matches(later)) {
            let (least, other) = (expected[i].min(expected[j]), expected[i].max(expected[j]));
            expected.iter_mut().filter(|group| **group == other).for_each(|group| *group = least);
        }
    }
    assert!((0..100).filter(|&i| expected[i] != i).count() >= 60);
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| search(&fingerprints)), expected);
    }
}

#[test]
fn crowds_of_equal_pictures_join_up() {
    let picture = scene(0);
    let kinds =
        [picture.clone(), noise(64, 1), crop(&picture, [5, 0, 3, 8])].each_ref().map(fingerprint);
    let fingerprints = Vec::from_iter(kinds.iter().cycle().take(300).cloned());
    assert_eq!(search(&fingerprints), [0, 1, 0].repeat(100));
    assert_eq!(originals(&fingerprints, &|| true), Vec::from_iter(0..300));
}
