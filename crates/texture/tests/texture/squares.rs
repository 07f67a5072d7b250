use crate::reference::assert_matched;
use crate::{DEPTHS, extractor, holed, image_of, named, noise, settings, values};
use chromarank_colour::{Depth, Image};
use chromarank_texture::{Descriptor, Invariance, Settings, TextureError};

#[test]
fn the_worked_example_has_its_codes() {
    let pixels = [
        [5u8, 5, 5],
        [9, 9, 9],
        [1, 9, 1],
        [6, 6, 6],
        [6, 6, 6],
        [7, 6, 6],
        [2, 2, 2],
        [6, 5, 6],
        [8, 1, 8],
    ];
    let image = Image::new(3, 3, 3, pixels.as_flattened()).unwrap();
    let code = |name| extractor(&settings(name), &image).codes(&image).unwrap().codes;
    assert_eq!([code("pots-rgb"), code("lbp"), code("ts")], [[5460], [23], [6457]]);
}

#[test]
fn a_ternary_symbol_needs_more_than_the_threshold() {
    let image = Image::new(3, 3, 1, vec![50u8, 46, 53, 47, 50, 54, 50, 50, 50]).unwrap();
    let expected = [2, 1, 0, 1, 1, 1, 1, 1].iter().rev().fold(0, |code, symbol| code * 3 + symbol);
    for name in ["ltp", "ltp-mean", "ltp-rgb", "ltp-hcl"] {
        assert_eq!(
            extractor(&settings(name), &image).codes(&image).unwrap().codes,
            [expected],
            "{name}"
        );
    }
}

#[test]
fn every_descriptor_matches_the_reference_at_every_small_width() {
    for depth in DEPTHS {
        for width in 5..=70 {
            let image = noise(width, 5 + width % 2, 3, depth, width as u64);
            named().for_each(|descriptor| assert_matched(&image, &descriptor.into()));
        }
    }
}

#[test]
fn masks_grey_and_other_radii_match_the_reference() {
    for (depth, bands) in DEPTHS.into_iter().flat_map(|depth| [(depth, 1), (depth, 3)]) {
        let image = holed(noise(45, 19, bands, depth, 1));
        for descriptor in named() {
            assert_matched(
                &image,
                &Settings {
                    radii: vec![3.0, 1.0, 7.0],
                    invariance: Invariance::None,
                    ..descriptor.into()
                },
            );
        }
    }
}

#[test]
fn any_number_of_bands_matches_the_reference() {
    for (bands, depth) in [2, 4, 5, 9].into_iter().zip(DEPTHS) {
        for name in ["pots-rgb", "lbp-rgb", "ltp-rgb", "ts-lex"] {
            assert_matched(&noise(90, 40, bands, depth, 2), &settings(name));
        }
    }
}

#[test]
fn grey_equals_three_equal_bands() {
    for depth in DEPTHS {
        let grey = noise(48, 41, 1, depth, 3);
        let tripled: Vec<_> = values(&grey).into_iter().flat_map(|value| [value; 3]).collect();
        let colour = image_of(48, 41, 3, depth, &tripled);
        for descriptor in Descriptor::all() {
            let extractor = extractor(&descriptor.into(), &colour);
            assert!(
                extractor.features(&grey).unwrap() == extractor.features(&colour).unwrap(),
                "{descriptor} {depth}"
            );
        }
    }
}

#[test]
fn dim_16_bit_data_counts_like_its_8_bit_copy() {
    let dim: Vec<_> =
        values(&noise(30, 30, 3, Depth::U8, 4)).iter().map(|value| value % 10.0).collect();
    for descriptor in Descriptor::all() {
        let [bytes, words] = [Depth::U8, Depth::U16].map(|depth| {
            let image = image_of(30, 30, 3, depth, &dim);
            chromarank_texture::Extractor::for_image(&descriptor.into(), &image)
                .unwrap()
                .counts(&image)
                .unwrap()
        });
        assert!(bytes == words, "{descriptor}");
    }
}

#[test]
fn nan_is_masked() {
    let masked = holed(noise(40, 40, 3, Depth::F32, 5));
    let mut samples = values(&masked);
    for (pixel, _) in
        samples.chunks_mut(3).zip(masked.mask().unwrap()).filter(|(_, counts)| !**counts)
    {
        pixel[1] = f64::NAN;
    }
    let with_nan = image_of(40, 40, 3, Depth::F32, &samples);
    for descriptor in Descriptor::all() {
        let extractor = extractor(&descriptor.into(), &masked);
        assert!(
            extractor.counts(&with_nan).unwrap() == extractor.counts(&masked).unwrap(),
            "{descriptor}"
        );
    }
}

#[test]
fn no_whole_neighbourhood_is_an_error() {
    let hidden = noise(20, 20, 3, Depth::U8, 6).masked(vec![false; 400]).unwrap();
    let small = [(4, 30), (30, 4), (1, 1), (0, 0), (0, 9)]
        .map(|(width, height)| noise(width, height, 3, Depth::U8, 6));
    for image in small.iter().chain([&hidden]) {
        for name in ["pots-rgb", "ts-pc1", "ltp"] {
            let found = extractor(&settings(name), image).features(image);
            assert!(matches!(found, Err(TextureError::TooSmall { side: 5 })), "{name} {found:?}");
        }
    }
}
