//! What a segmenter promises.

use chromarank_colour::{Depth, Image, Range, Rect};
use chromarank_segment::{NO_CLASS, Painting, Segmenter, Tile, Training};
use chromarank_texture::synthetic::Material::{self, Granite, Linen, Moss, Wood};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::LazyLock;

const SIDE: usize = 160;
const TRAINING: Training = Training { bands: 3, has_varied_light: false, seed: 0 };

/// Wavy stripes of three classes.
fn stripes(width: usize, height: usize) -> Vec<u8> {
    let class = |at: usize| ((at % width) as f32 + 6.0 * ((at / width) as f32 / 9.0).sin()) / 54.0;
    (0..width * height).map(|at| class(at) as u8 % 3).collect()
}

fn mosaic(classes: &[u8], width: usize, materials: &[Material], seed: u64) -> Image<'static> {
    let height = classes.len() / width;
    let layer = |it: &Material| it.picture(width, height, seed).to_rgb8(Range::BYTE);
    let layers: Vec<_> = materials.iter().map(layer).collect();
    let samples = (0..3 * classes.len()).map(|at| layers[usize::from(classes[at / 3])][at]);
    Image::new(width, height, 3, samples.collect::<Vec<_>>()).unwrap()
}

fn striped(seed: u64) -> Image<'static> {
    mosaic(&stripes(SIDE, SIDE), SIDE, &[Granite, Moss, Wood], seed)
}

/// Every fortieth row of the classes, which makes strokes one pixel wide.
fn stroked(picture: usize, image: &Image, mut labels: Vec<u8>) -> Painting {
    let unpainted = labels.chunks_mut(SIDE).enumerate().filter(|(y, _)| y % 40 != 20);
    unpainted.for_each(|(_, row)| row.fill(NO_CLASS));
    Painting { picture, tile: Tile::new(image, Range::BYTE), labels }
}

fn paintings() -> [Painting; 3] {
    [0, 1, 2].map(|picture| stroked(picture, &striped(picture as u64), stripes(SIDE, SIDE)))
}

static MODEL: LazyLock<Segmenter> =
    LazyLock::new(|| Segmenter::train(&paintings()[..], TRAINING).unwrap());

fn classes(model: &Segmenter, image: &Image) -> Vec<u8> {
    model.segment(&Tile::new(image, Range::BYTE), false).classes
}

fn iou(found: &[u8], truth: &[u8], class: u8) -> f64 {
    let count = |f: fn(bool, bool) -> bool| {
        found.iter().zip(truth).filter(|&(&a, &b)| f(a == class, b == class)).count() as f64
    };
    count(|a, b| a && b) / count(|a, b| a || b)
}

#[test]
fn thin_strokes_teach_it_whole_regions_at_any_usual_exposure() {
    for gain in [0.8, 1.0, 1.2] {
        let found = classes(&MODEL, &striped(9).mapped(Depth::U8, |_, value| value * gain));
        assert!((0..3).all(|class| iou(&found, &stripes(SIDE, SIDE), class) > 0.88), "{gain}");
    }
}

#[test]
fn a_rare_class_one_pixel_wide_survives_smoothing() {
    let cracked = |seed: usize| {
        let is_crack = |at: usize| (at % SIDE + at / SIDE / (2 + seed)) % 71 == 9 * seed;
        let labels: Vec<_> = (0..SIDE * SIDE).map(|at| u8::from(is_crack(at))).collect();
        let mut rgb = Linen.picture(SIDE, SIDE, seed as u64).to_rgb8(Range::BYTE);
        (0..rgb.len()).filter(|at| is_crack(at / 3)).for_each(|at| rgb[at] = rgb[at] / 10 * 7);
        (Image::new(SIDE, SIDE, 3, rgb).unwrap(), labels)
    };
    let paintings = [0, 1].map(|picture| {
        let (image, labels) = cracked(picture);
        Painting { picture, tile: Tile::new(&image, Range::BYTE), labels }
    });
    let (model, (image, truth)) = (Segmenter::train(&paintings[..], TRAINING).unwrap(), cracked(2));
    assert!(iou(&classes(&model, &image), &truth, 1) > 0.8);
}

#[test]
fn any_part_gets_the_result_that_the_whole_has_there() {
    let (width, height) = (611, 523);
    let plain = mosaic(&stripes(width, height), width, &[Granite, Moss, Wood], 5);
    let is_shown = |at: usize| (at % width).abs_diff(190) + (at / width).abs_diff(170) > 110;
    let holed = plain.clone().masked(Vec::from_iter((0..width * height).map(is_shown))).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for image in [plain, holed] {
        let whole = Tile::new(&image, Range::BYTE);
        let (expected, novelty) = (MODEL.segment(&whole, true), MODEL.novelty(&whole));
        let mut random = || {
            let (x, y) = (rng.random_range(0..width), rng.random_range(0..height));
            Rect { x, y, width: rng.random_range(1..90), height: rng.random_range(1..90) }
        };
        let aligned = image.bounds().tiles(32, 32).step_by(11);
        for part in aligned.chain([(); 12].map(|()| random().intersect(image.bounds()))) {
            let read = |rect| Ok::<_, ()>(image.crop(rect));
            let tile = Tile::read(part, image.bounds(), Range::BYTE, read).unwrap();
            let (found, own_novelty) = (MODEL.segment(&tile, true), MODEL.novelty(&tile));
            for (at, pixel) in part.tiles(1, 1).map(|it| it.y * width + it.x).enumerate() {
                assert_eq!(found.classes[at], expected.classes[pixel], "{part:?}");
                assert_eq!(found.confidence[at], expected.confidence[pixel], "{part:?}");
                let is_near = (own_novelty[at] - novelty[pixel]).abs() < 1e-3;
                assert!(is_near || found.classes[at] == NO_CLASS, "{part:?}");
            }
        }
    }
}

#[test]
fn masked_pixels_have_no_class_and_no_effect() {
    let flags: Vec<_> = (0..SIDE * SIDE).map(|at| !(50..90).contains(&(at / SIDE))).collect();
    let [dark, light] = [0, 255].map(|fill| {
        let mut rgb = striped(9).to_rgb8(Range::BYTE);
        (0..rgb.len()).filter(|at| !flags[at / 3]).for_each(|at| rgb[at] = fill);
        classes(&MODEL, &Image::new(SIDE, SIDE, 3, rgb).unwrap().masked(&flags[..]).unwrap())
    });
    let truth = stripes(SIDE, SIDE).into_iter().zip(&flags);
    let truth: Vec<_> =
        truth.map(|(class, &counts)| if counts { class } else { NO_CLASS }).collect();
    assert!(dark == light && iou(&dark, &truth, NO_CLASS) == 1.0);
    assert!((0..3).all(|class| iou(&dark, &truth, class) > 0.88));
}

#[test]
fn another_material_is_novel_and_mistakes_are_less_confident() {
    let truth = stripes(SIDE, SIDE);
    let novel = |image: &Image| {
        MODEL.novelty(&Tile::new(image, Range::BYTE)).iter().filter(|&&it| it > 1.0).count()
    };
    assert!(novel(&striped(1)) < truth.len() / 10);
    assert!(novel(&Material::Twill.picture(SIDE, SIDE, 1)) > truth.len() * 9 / 10);
    let found = MODEL.segment(&Tile::new(&striped(9), Range::BYTE), true);
    let [wrong, right] = [false, true].map(|is_right| {
        let pixels = (0..truth.len()).filter(|&at| (found.classes[at] == truth[at]) == is_right);
        pixels.clone().map(|at| found.confidence[at]).sum::<f32>() / pixels.count() as f32
    });
    assert!(wrong + 0.15 < right && right <= 1.0, "{wrong} {right}");
}

#[test]
fn a_class_without_pixels_is_never_given_but_two_are_needed() {
    let without_middle = |class| if class == 1 { NO_CLASS } else { class };
    let labels = stripes(SIDE, SIDE).into_iter().map(without_middle).collect();
    let model = Segmenter::train(&[stroked(0, &striped(0), labels)][..], TRAINING).unwrap();
    assert!(model.class_count() == 3 && !classes(&model, &striped(9)).contains(&1));
    assert!(
        Segmenter::train(&[stroked(0, &striped(0), vec![1; SIDE * SIDE])][..], TRAINING).is_err()
    );
}

#[test]
fn it_is_stored_whole_and_does_not_depend_on_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let again = pool.install(|| Segmenter::train(&paintings()[..], TRAINING).unwrap());
    assert!(again.store() == MODEL.store());
    let restored = Segmenter::restore(MODEL.store(), 3).unwrap();
    assert!(classes(&restored, &striped(9)) == classes(&MODEL, &striped(9)));
    assert!(Segmenter::restore(MODEL.store(), 1).is_err());
}
