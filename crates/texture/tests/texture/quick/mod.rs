//! The `quick` recipe against a scalar oracle that shares no code with it.

pub(crate) mod counts;
mod features;

use crate::cases::EXTREMES;
use crate::{DEPTHS, drawn, holed, image_of, levels, noise, values};
use chromarank_colour::{Depth, Image, Range};
use chromarank_texture::synthetic::Material;
use chromarank_texture::{Descriptor, Extractor, Settings, TextureError};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Asserts equal counts at every SIMD level, and close features.
fn assert_matched_in(range: Range, image: &Image) {
    let case = format!("{:?}, {} x {}, {range:?}", image.bounds(), image.bands(), image.depth());
    let settings = Settings { range: Some(range), ..Descriptor::Quick.into() };
    let extractor = || Extractor::new(&settings, image.bands()).unwrap();
    let (blocks, mut found) = (counts::blocks(image, range), Vec::new());
    for level in levels() {
        let extractor = extractor().at_level(level);
        found = extractor.count_part(image, image.bounds(), &Default::default()).unwrap();
        let mut rest = found.iter().map(|&count| i64::try_from(count).unwrap());
        for counts::Block { name, scale, counts } in &blocks {
            let same = rest.by_ref().take(counts.len()).eq(counts.iter().copied());
            assert!(same, "{name}_s{scale} of {case} at {level:?}");
        }
        assert_eq!(rest.count(), 0, "{case}");
    }
    match (extractor().finish(&found), features::features(&blocks)) {
        (Ok(found), Some(expected)) => {
            assert_eq!(found.len(), expected.len(), "{case}");
            for (i, (found, either)) in found.into_iter().zip(expected).enumerate() {
                let close = either.iter().any(|expected| (found - expected).abs() < 1e-6);
                assert!(close, "feature {i} of {case} is {found}, not {either:?}");
            }
        }
        (Err(TextureError::TooSmall { side: 3 }), None) => {}
        (found, _) => panic!("{case} disagrees on whether it is too small: {:?}", found.err()),
    }
}

fn assert_matched(image: &Image) {
    assert_matched_in(Range::of(image.depth()), image);
}

#[test]
fn quick_has_its_name_and_a_name_for_each_feature() {
    assert_eq!("quick".parse::<Descriptor>().unwrap(), Descriptor::Quick);
    assert_eq!(Descriptor::Quick.resolved(), Descriptor::Quick);
    let quick = Extractor::new(&Descriptor::Quick.into(), 3).unwrap();
    let features = quick.features(&Material::Wood.picture(40, 30, 1)).unwrap();
    assert_eq!([quick.feature_count(), quick.feature_names().len()], [features.len(); 2]);
}

#[test]
fn every_width_and_tail_matches() {
    for width in 3..=140 {
        assert_matched(&noise(width, 12 + width % 5, 3, DEPTHS[width / 4 % 4], width as u64));
    }
}

#[test]
fn tiny_images_match() {
    for (width, height) in (0..14).flat_map(|width| (0..14).map(move |height| (width, height))) {
        assert_matched(&noise(width, height, 1 + width % 3, Depth::U8, height as u64));
    }
}

#[test]
fn any_number_of_bands_matches_at_any_depth() {
    for (bands, depth) in
        [1, 2, 3, 5, 6, 10, 13, 37].into_iter().flat_map(|n| DEPTHS.map(|depth| (n, depth)))
    {
        assert_matched(&noise(37, 22, bands, depth, bands as u64));
    }
    assert_matched(&noise(13, 12, 512, Depth::U16, 1));
}

#[test]
fn pictures_match_in_any_range() {
    let ranges = [(20.0, 200.0), (100.0, 4095.0), (-0.3, 1.7), (273.15, 310.0)];
    let materials = [Material::Granite, Material::Wood, Material::Linen, Material::Leaf];
    for ((depth, (low, high)), material) in DEPTHS.into_iter().zip(ranges).zip(materials) {
        let picture = material.picture(90, 70, 1);
        assert_matched(&picture);
        let image = picture.mapped(depth, |_, value| low + (high - low) * (value - 70.0) / 110.0);
        assert_matched_in(Range::new(low, high).unwrap(), &image);
    }
}

#[test]
fn masks_and_no_data_match() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (bands, depth) in [1, 3, 12].into_iter().flat_map(|n| DEPTHS.map(|depth| (n, depth))) {
        let image = noise(67, 43, bands, depth, 2);
        assert_matched(&holed(image.clone()));
        for kept in [0.0, 0.6, 0.995] {
            let mask: Vec<_> = (0..67 * 43).map(|_| rng.random_bool(kept)).collect();
            assert_matched(&image.clone().masked(mask).unwrap());
        }
        if matches!(depth, Depth::F32 | Depth::F64) {
            let mut samples = values(&image);
            for no_data in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].repeat(4) {
                samples[rng.random_range(0..67 * 43 * bands)] = no_data;
            }
            let image = image_of(67, 43, bands, depth, &samples);
            assert_matched(&image);
            assert_matched(&holed(image));
        }
    }
}

#[test]
fn the_greatest_contrasts_overflow_no_lane() {
    let cases = [
        (Depth::U8, 3, [0.0, 255.0]),
        (Depth::F32, 3, [-1e30, 1e30]),
        (Depth::F64, 10, [-1e300, 1e300]),
    ];
    for ((depth, bands, ends), bright) in
        cases.into_iter().flat_map(|case| EXTREMES.map(|each| (case, each)))
    {
        // The opponents are greatest where the last band goes against the others.
        for (cell, against) in [(1, false), (1, true), (2, true), (4, false)] {
            assert_matched(&drawn((70, 36, bands), depth, |x, y, band| {
                ends[usize::from(bright(x / cell, y / cell) != (against && band == bands - 1))]
            }));
        }
    }
}

#[test]
fn samples_far_outside_the_range_match() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for bands in [1, 2, 3, 5, 10, 25] {
        let image =
            drawn((45, 29, bands), Depth::U16, |_, _, _| [0.0, 65535.0][rng.random_range(0..2)]);
        assert_matched_in(Range::new(30000.0, 30001.0).unwrap(), &image);
    }
}

#[test]
fn long_rows_and_columns_match() {
    assert_matched(&holed(noise(4133, 13, 3, Depth::U8, 3)));
    assert_matched(&noise(13, 4133, 2, Depth::U8, 3));
    // Wider than a thread's task. Past white, each product is the greatest that a lane must hold.
    assert_matched(&drawn((33001, 16, 2), Depth::F32, |x, _, band| {
        if x < 30000 && band == 0 || x < 15000 { 9.0 } else { -9.0 }
    }));
}

#[test]
fn a_large_image_matches() {
    let picture = values(&Material::Marble.picture(811, 100, 4));
    assert_matched(&drawn((811, 667, 3), Depth::U8, |x, y, band| match y {
        ..200 => 255.0,
        200..400 => 255.0 * ((x + y) % 2) as f64,
        _ => picture[(y % 100 * 811 + x) * 3 + band],
    }));
}
