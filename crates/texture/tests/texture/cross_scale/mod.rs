//! The `cross-scale` recipe against a scalar oracle that shares no code with it.

mod counts;
mod features;
mod promises;

use crate::{cases, holed, levels, noise};
use chromarank_colour::{Depth, Image, Range};
use chromarank_texture::synthetic::Material;
use chromarank_texture::{Descriptor, Extractor, Settings};
use std::collections::HashMap;

fn extractor(descriptor: Descriptor, range: Range, image: &Image) -> Extractor {
    Extractor::new(&Settings { range: Some(range), ..descriptor.into() }, image.bands()).unwrap()
}

/// The counts, even of an image that is too small for features.
fn counted(extractor: &Extractor, image: &Image) -> Vec<u64> {
    extractor.count_part(image, image.bounds(), &Default::default()).unwrap()
}

/// Asserts equal counts at every SIMD level, and close features, in the blocks that it adds.
fn assert_matched_in(range: Range, image: &Image) {
    let (blocks, case) = (counts::blocks(image, range), cases::label(image));
    let expected: Vec<_> = blocks.concat().into_iter().map(|sum| sum.try_into().unwrap()).collect();
    let (mut extractor, mut found) = (extractor(Descriptor::CrossScale, range, image), Vec::new());
    for level in levels() {
        extractor = extractor.at_level(level);
        found = counted(&extractor, image);
        assert!(found.ends_with(&expected), "{case} at {level:?}");
    }
    // `borrowed_blocks_are_those_of_quick` checks which images are refused.
    let Ok(found) = extractor.finish(&found) else { return };
    let ([colour, appearance, _], expected) =
        (extractor.sections().unwrap(), features::features(&blocks));
    assert_eq!(found.len(), colour + appearance + expected.len(), "{case}");
    for (i, (found, expected)) in found[colour + appearance..].iter().zip(expected).enumerate() {
        assert!((found - expected).abs() < 1e-9, "feature {i} of {case}: {found}, not {expected}");
    }
}

fn assert_matched(image: Image) {
    assert_matched_in(Range::of(image.depth()), &image);
}

#[test]
fn every_width_and_tail_matches() {
    cases::sizes().for_each(assert_matched);
}

#[test]
fn any_number_of_bands_matches_at_any_depth() {
    cases::samples().for_each(assert_matched);
}

#[test]
fn masks_and_no_data_match() {
    cases::gaps().for_each(assert_matched);
}

#[test]
fn the_greatest_contrasts_overflow_no_lane() {
    cases::extremes().for_each(assert_matched);
}

#[test]
fn a_picture_matches_in_another_range() {
    assert_matched_in(Range::new(90.0, 150.0).unwrap(), &Material::Marble.picture(70, 50, 1));
}

#[test]
fn images_of_several_tiles_match() {
    assert_matched(holed(noise(4133, 9, 3, Depth::U8, 3)));
    assert_matched(noise(9, 4133, 2, Depth::U8, 3));
    // Two tiles each way, and two tasks for the threads.
    let [_, _, _, regions, ..] = cases::under_masks(&noise(2071, 309, 2, Depth::U8, 4));
    assert_matched(regions);
}

/// Asserts that the values before the structure's are `quick`'s of the same name.
fn assert_borrowed<T: PartialEq>(own: (Vec<String>, Vec<T>), quick: (Vec<String>, Vec<T>)) {
    let mut quick: HashMap<_, _> = quick.0.into_iter().zip(quick.1).collect();
    let own = own.0.into_iter().zip(own.1);
    for (name, value) in own.take_while(|(name, _)| !name.starts_with("structure")) {
        assert!(quick.remove(&name) == Some(value), "{name}");
    }
    assert!(quick.keys().all(|name| name.starts_with("pots") || name.starts_with("ltp")));
}

#[test]
fn borrowed_blocks_are_those_of_quick() {
    let others = [noise(0, 0, 3, Depth::U8, 1), holed(noise(90, 700, 3, Depth::U8, 1))];
    for image in cases::sizes().step_by(2).chain(cases::gaps()).chain(others) {
        let [own, quick] = [Descriptor::CrossScale, Descriptor::Quick]
            .map(|recipe| extractor(recipe, Range::of(image.depth()), &image));
        let counts = |recipe: &Extractor| (recipe.count_names(), counted(recipe, &image));
        assert_borrowed(counts(&own), counts(&quick));
        match (own.features(&image), quick.features(&image)) {
            (Ok(found), Ok(whole)) => {
                let weighted = whole.iter().map(|feature| 0.125 * feature).collect();
                assert_borrowed((own.feature_names(), found), (quick.feature_names(), weighted));
            }
            (Err(found), Err(expected)) => assert_eq!(found.to_string(), expected.to_string()),
            _ => panic!("only one recipe refuses {}", cases::label(&image)),
        }
    }
}
