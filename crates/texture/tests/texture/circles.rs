use crate::reference::assert_matched;
use crate::{DEPTHS, extractor, holed, image_of, noise, settings, turned};
use chromarank_colour::{Depth, Image, Rect};
use chromarank_texture::{Invariance, Settings};

fn circle(name: &str, points: usize, radius: f64, invariance: Invariance) -> Settings {
    Settings { points: vec![points], radii: vec![radius], invariance, ..settings(name) }
}

fn codes(image: &Image, points: usize, radius: f64) -> Vec<u32> {
    extractor(&circle("lbp", points, radius, Invariance::Riu2), image).codes(image).unwrap().codes
}

#[test]
fn circles_match_the_reference() {
    let cases = [
        circle("lbp", 8, 1.0, Invariance::U2),
        circle("lbp", 16, 2.0, Invariance::Rotation),
        circle("lbp", 24, 3.0, Invariance::Riu2),
        circle("lbp-rgb", 32, 2.5, Invariance::U2),
        circle("ts", 5, 0.7, Invariance::None),
        circle("pots-rgb", 10, 1.5, Invariance::Dihedral),
        circle("pots-hcl", 8, 2.0, Invariance::Dihedral),
        circle("ltp", 7, 2.0, Invariance::Rotation),
    ];
    for (settings, depth) in cases.iter().flat_map(|case| DEPTHS.map(|depth| (case, depth))) {
        (7..40).for_each(|width| assert_matched(&noise(width, 8, 3, depth, 1), settings));
        assert_matched(&holed(noise(70, 45, 3, depth, 2)), settings);
    }
}

#[test]
fn a_flat_float_image_gives_all_ones() {
    for depth in [Depth::F32, Depth::F64] {
        assert_eq!(codes(&image_of(3, 3, 1, depth, &[23.0 / 255.0; 9]), 8, 1.0), [255]);
    }
}

#[test]
fn a_ramp_gives_one_code() {
    let ramp: Vec<_> = (0..64 * 64).map(|i| f64::from(100 + i / 64 + i % 64)).collect();
    for depth in DEPTHS {
        let mut codes = codes(&image_of(64, 64, 1, depth, &ramp), 16, 2.0);
        codes.dedup();
        assert_eq!(codes, [0b1111_1100_0000_0111]);
    }
}

#[test]
fn cropping_changes_no_code() {
    let image = noise(40, 9, 3, Depth::F32, 3);
    let part = codes(&image.crop(Rect { x: 17, y: 2, width: 20, height: 7 }), 24, 3.0);
    assert_eq!(part, codes(&image, 24, 3.0)[2 * 34 + 17..][..14]);
}

#[test]
fn a_quarter_turn_changes_no_riu2_count() {
    for (depth, (points, radius)) in
        DEPTHS.into_iter().zip([(8, 1.0), (12, 1.5), (16, 2.0), (24, 3.0)])
    {
        let image = noise(31, 22, 3, depth, 4);
        let extractor = extractor(&circle("lbp", points, radius, Invariance::Riu2), &image);
        assert_eq!(extractor.counts(&image).unwrap(), extractor.counts(&turned(&image)).unwrap());
    }
}

#[test]
fn empty_bins_keep_their_columns() {
    let flat = image_of(3, 3, 1, Depth::U8, &[0.0; 9]);
    for (invariance, bins) in [(Invariance::Riu2, 10), (Invariance::U2, 59)] {
        let extractor = extractor(&circle("lbp", 8, 1.0, invariance), &flat);
        assert_eq!(
            (extractor.features(&flat).unwrap().len(), extractor.feature_names().len()),
            (bins, bins)
        );
    }
}
