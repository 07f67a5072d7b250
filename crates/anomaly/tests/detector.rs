//! What a detector promises.

use chromarank_anomaly::{Calibration, Detector, Training};
use chromarank_colour::{Image, Range, Rect};
use chromarank_texture::pyramid::Tile;
use chromarank_texture::synthetic::Material::{self, Linen};
use std::sync::LazyLock;

const SIDE: usize = 96;

fn tile(image: &Image) -> Tile {
    Tile::new(image, Range::BYTE)
}

fn good(seeds: std::ops::Range<u64>) -> Vec<Tile> {
    seeds.map(|seed| tile(&Linen.picture(SIDE, SIDE, seed))).collect()
}

fn train(parts: &[Tile], change: impl Fn(&mut Training)) -> (Detector, Calibration) {
    let units = Vec::from_iter(0..parts.len());
    let mut training = Training { units: &units, false_rejects: 0.05, seed: 0 };
    change(&mut training);
    Detector::train(parts, training).unwrap()
}

static MODEL: LazyLock<Detector> = LazyLock::new(|| train(&good(0..39), |_| {}).0);

fn score(model: &Detector, tile: &Tile) -> f32 {
    model.novelty(tile).into_iter().fold(0.0, f32::max)
}

fn marred(covers: impl Fn(usize, usize) -> bool) -> Image<'static> {
    let mut rgb = Linen.picture(SIDE, SIDE, 100).to_rgb8(Range::BYTE);
    (0..rgb.len()).filter(|at| covers(at / 3 % SIDE, at / 3 / SIDE)).for_each(|at| rgb[at] /= 6);
    Image::new(SIDE, SIDE, 3, rgb).unwrap()
}

#[test]
fn it_finds_a_pinhole_a_scratch_and_a_wrong_material_where_they_are() {
    let pinhole = |x: usize, y: usize| x.abs_diff(60) < 2 && y.abs_diff(33) < 2;
    let scratch = |x: usize, y: usize| x == y + 27 && (20..50).contains(&y);
    for novelty in [marred(pinhole), marred(scratch)].map(|it| MODEL.novelty(&tile(&it))) {
        assert!(novelty[33 * SIDE + 60] > 1.0);
        assert!(novelty[80 * SIDE..].iter().all(|&it| it < 1.0));
    }
    assert!(score(&MODEL, &tile(&Material::Twill.picture(70, 50, 0))) > 1.0);
}

#[test]
fn about_the_stated_share_of_new_good_parts_is_rejected() {
    let (lax, calibration) = train(&good(0..39), |training| training.false_rejects = 0.3);
    assert_eq!(calibration.false_rejects, Some(0.3));
    let new = good(200..400);
    let rejected = |model| new.iter().filter(|tile| score(model, tile) > 1.0).count();
    assert!(rejected(&MODEL) < 24 && (30..90).contains(&rejected(&lax)), "{}", rejected(&lax));
    assert_eq!(train(&good(0..4), |_| {}).1.false_rejects, Some(0.2));
    assert_eq!(train(&good(0..1), |_| {}).1.false_rejects, None);
}

#[test]
fn a_stray_among_the_good_parts_is_set_aside() {
    let mut parts = good(0..15);
    parts.insert(3, tile(&Material::Moss.picture(SIDE, SIDE, 0)));
    let (model, calibration) = train(&parts, |_| {});
    assert!(calibration.strays == [3] && score(&model, &parts[3]) > 1.0);
}

#[test]
fn a_masked_fault_has_no_effect() {
    let is_hidden = |x: usize, y: usize| x.abs_diff(50) < 9 && y.abs_diff(40) < 9;
    let flags = Vec::from_iter((0..SIDE * SIDE).map(|at| !is_hidden(at % SIDE, at / SIDE)));
    let [faulty, plain] = [marred(is_hidden), marred(|_, _| false)]
        .map(|it| MODEL.novelty(&tile(&it.masked(&flags[..]).unwrap())));
    assert!((0..flags.len()).all(|at| if flags[at] {
        faulty[at] == plain[at] && faulty[at] < 1.0
    } else {
        faulty[at].is_nan()
    }));
}

#[test]
fn any_part_of_a_picture_gets_the_novelty_that_the_whole_has_there() {
    let (width, height) = (590, 470);
    let plain = Linen.picture(width, height, 100);
    let is_shown = |at: usize| (at % width).abs_diff(190) + (at / width).abs_diff(170) > 110;
    let holed = plain.clone().masked(Vec::from_iter((0..width * height).map(is_shown))).unwrap();
    for image in [plain, holed] {
        let expected = MODEL.novelty(&tile(&image));
        for part in image.bounds().tiles(32, 45).step_by(13) {
            let read = |rect: Rect| Ok::<_, ()>(image.crop(rect));
            let found =
                MODEL.novelty(&Tile::read(part, image.bounds(), Range::BYTE, read).unwrap());
            for (found, pixel) in found.into_iter().zip(part.tiles(1, 1)) {
                let expected = expected[pixel.y * width + pixel.x];
                assert!(
                    (found - expected).abs() < 1e-3 || found.is_nan() && expected.is_nan(),
                    "{part:?}"
                );
            }
        }
    }
}

#[test]
fn flat_and_tiny_parts_train_and_a_model_is_stored_whole() {
    let flat =
        |side, value: u8| tile(&Image::new(side, side, 3, vec![value; 3 * side * side]).unwrap());
    let (model, _) = train(&[flat(1, 90), flat(40, 90), flat(7, 90)], |_| {});
    assert!(score(&model, &flat(40, 90)) < 1.0 && score(&model, &flat(40, 130)) > 1.0);
    let restored = Detector::restore(MODEL.store(), 3).unwrap();
    assert!(restored.novelty(&good(50..51)[0]) == MODEL.novelty(&good(50..51)[0]));
    assert!(Detector::restore(MODEL.store(), 1).is_err());
}
