//! What `cross-scale` promises besides its definition.

use super::counted;
use crate::{cases, drawn, extractor, holed, image_of, noise, settings, values};
use chromarank_colour::{Depth, Image, Rect};
use chromarank_texture::synthetic::Material;
use chromarank_texture::{Descriptor, Extractor, Settings, TextureError};
use std::collections::HashSet;

fn recipe(image: &Image) -> Extractor {
    extractor(&settings("cross-scale"), image)
}

#[test]
fn cross_scale_has_its_name_and_is_the_default() {
    let recipes = Descriptor::all().filter(|each| each.is_recipe()).map(|each| each.to_string());
    assert_eq!(recipes.collect::<Vec<_>>(), ["default", "cross-scale", "quick"]);
    assert_eq!(settings("cross-scale").descriptor, Descriptor::CrossScale);
    assert_eq!(Descriptor::Default.resolved(), Descriptor::CrossScale);
    assert!(crate::named().all(|named| named.resolved() == named));

    let image = Material::Wood.picture(40, 30, 1);
    let default = extractor(&Settings::default(), &image);
    assert_eq!(default.features(&image).unwrap(), recipe(&image).features(&image).unwrap());
}

#[test]
fn every_value_has_its_own_name_and_a_section() {
    for bands in [1, 2, 3, 4, 12] {
        let image = noise(20, 20, bands, Depth::U8, 1);
        let recipe = recipe(&image);
        let (counts, features) = (counted(&recipe, &image), recipe.features(&image).unwrap());
        for (names, len) in
            [(recipe.count_names(), counts.len()), (recipe.feature_names(), features.len())]
        {
            assert_eq!([names.len(), HashSet::<_>::from_iter(&names).len()], [len; 2]);
        }
        let sections = recipe.sections().unwrap();
        assert_eq!([sections.iter().sum(), recipe.feature_count()], [features.len(); 2]);
        let section = |name: &String| {
            let is = |blocks: [&str; 2]| blocks.iter().any(|block| name.starts_with(block));
            1 + usize::from(is(["structure", "directions"])) - usize::from(is(["opponent", "hue"]))
        };
        let expected = (0..3).flat_map(|i| vec![i; sections[i]]);
        assert!(recipe.feature_names().iter().map(section).eq(expected));
    }
}

#[test]
fn grey_is_three_equal_bands() {
    let samples = values(&noise(53, 38, 1, Depth::U8, 1));
    let [grey, rgb] =
        [1, 3].map(|bands| drawn((53, 38, bands), Depth::U8, |x, y, _| samples[y * 53 + x]));
    for (grey, rgb) in [(holed(grey.clone()), holed(rgb.clone())), (grey, rgb)] {
        assert!(counted(&recipe(&grey), &grey) == counted(&recipe(&rgb), &rgb));
    }
}

#[test]
fn values_under_a_mask_change_nothing() {
    for image in cases::under_masks(&noise(83, 69, 3, Depth::F32, 1)) {
        let (recipe, mask) = (recipe(&image), image.mask().unwrap());
        let hiding = |hidden: f64| {
            let each = values(&image).into_iter().zip(0..);
            let samples: Vec<_> = each.map(|(v, i)| if mask[i / 3] { v } else { hidden }).collect();
            image_of(83, 69, 3, Depth::F32, &samples)
        };
        let [dark, bright] = [-1e30, 1e30].map(|hidden| hiding(hidden).masked(mask).unwrap());
        for other in [dark, bright, hiding(f64::NAN)] {
            assert!(counted(&recipe, &other) == counted(&recipe, &image));
        }
    }
}

#[test]
fn parts_add_up_under_any_mask() {
    // Contrast at every scale, so that the farthest pixel of the margin has the most effect.
    let image = drawn((181, 150, 2), Depth::F32, |x, y, band| {
        f64::from(((x * 7 / 5) ^ (y + 9 * band)).count_ones() % 3) - 0.5
    });
    let recipe = recipe(&image);
    for image in cases::under_masks(&image).into_iter().take(7).chain([image]) {
        let whole = counted(&recipe, &image);
        for part in [(16, 150), (181, 16), (64, 48)] {
            let read = |rect| Ok::<_, TextureError>(image.crop(rect));
            let found = recipe.counts_by_parts(image.bounds(), part, read).ok();
            let expected = recipe.finish(&whole).is_ok().then_some(&whole);
            assert!(found.as_ref() == expected, "{} in {part:?}", cases::label(&image));
        }
    }
}

#[test]
fn threads_add_up_under_a_mask() {
    let [_, _, _, image, ..] = cases::under_masks(&noise(1031, 530, 1, Depth::U8, 1));
    let (recipe, read) = (recipe(&image), |rect| Ok::<_, TextureError>(image.crop(rect)));
    let expected = recipe.counts_by_parts(image.bounds(), (400, 200), read).unwrap();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| counted(&recipe, &image)) == expected, "{threads} threads");
    }
}

#[test]
fn an_empty_part_counts_nothing() {
    let image = holed(noise(40, 40, 3, Depth::U8, 1));
    for (x, width, height) in [(0, 0, 0), (16, 0, 9), (16, 9, 0), (48, 9, 9)] {
        let own = Rect { x, y: 16, width, height };
        let counts = recipe(&image).count_part(&image, own, &Default::default()).unwrap();
        assert!(counts.iter().all(|&count| count == 0), "{own:?}");
    }
}

/// Saved models depend on these values. A change to them needs a new recipe.
#[test]
fn the_recipe_never_changes() {
    let image = drawn((75, 58, 3), Depth::U8, |x, y, band| {
        ((x * x / 9 + x * y / (5 + band) + 13 * y + 40 * band) % 256) as f64
    });
    let recipe = recipe(&image);
    let digest = |image: &Image| {
        let counts = counted(&recipe, image).into_iter();
        counts.fold(0_u64, |digest, count| digest.wrapping_mul(1_000_003).wrapping_add(count))
    };
    assert_eq!(digest(&image), 11931549028923795706);
    assert_eq!(digest(&holed(image.clone())), 9864110176126093250);
    assert_eq!((recipe.bins(), recipe.sections()), (5995, Some([552, 957, 1894])));

    let (names, features) = (recipe.feature_names(), recipe.features(&image).unwrap());
    for (name, expected) in [
        ("structure_s1.gradient*s2.saddle", 0.2209908897),
        ("structure_s4.alignment*opponent2.gradient", -0.0083329371),
        ("structure_mean.s8.changes", 1.4350929219),
        ("structure_deviation.s2.lines", 0.4224673573),
        ("directions_s1_stripes", 0.5875837960),
        ("directions_s4_lines", 0.2867810949),
    ] {
        let found = features[names.iter().position(|each| each == name).unwrap()];
        assert!((found - expected).abs() < 1e-9, "{name} is {found}");
    }
    // Weighted by place, so that it also pins their order.
    let sum: f64 = features.iter().zip(1..).map(|(value, i)| value * f64::from(i).sqrt()).sum();
    assert!((sum - 6751.539718).abs() < 1e-5, "{sum}");
}
