//! Seeded pictures, and the changes that make copies of them.

use chromarank_colour::Image;
use chromarank_duplicates::Fingerprint;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgb, RgbImage};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub(crate) fn image(picture: &RgbImage) -> Image<'_> {
    Image::new(picture.width() as usize, picture.height() as usize, 3, &picture.as_raw()[..])
        .unwrap()
}

pub(crate) fn fingerprint(picture: &RgbImage) -> Fingerprint {
    Fingerprint::of(&image(picture))
}

pub(crate) fn noise(side: u32, seed: u64) -> RgbImage {
    let mut rng = rng(seed);
    RgbImage::from_fn(side, side, |_, _| Rgb(rng.random()))
}

/// A grey pattern, 96 pixels square, with noise of its own of up to `grain` levels either way.
pub(crate) fn drawn(seed: u64, grain: f32, pattern: impl Fn(f32, f32) -> f32) -> RgbImage {
    let mut rng = rng(seed);
    RgbImage::from_fn(96, 96, |x, y| {
        let grey = pattern(x as f32, y as f32) + grain * rng.random_range(-1.0..1.0);
        Rgb([grey.round() as u8; 3])
    })
}

/// Like a photograph: detail at every scale, and most at the coarsest.
pub(crate) fn scene(seed: u64) -> RgbImage {
    let layers = [5, 12, 30, 70].map(|side| resize(&noise(side, seed), 120, 90));
    RgbImage::from_fn(120, 90, |x, y| {
        let weighted = |band| {
            layers.iter().zip([2, 4, 6, 12]).map(move |(layer, part)| layer[(x, y)][band] / part)
        };
        Rgb([0, 1, 2].map(|band| weighted(band).sum()))
    })
}

pub(crate) fn resize(picture: &RgbImage, width: u32, height: u32) -> RgbImage {
    imageops::resize(picture, width, height, FilterType::CatmullRom)
}

pub(crate) fn scale(picture: &RgbImage, x: f32, y: f32) -> RgbImage {
    resize(picture, (picture.width() as f32 * x) as u32, (picture.height() as f32 * y) as u32)
}

/// Cuts so many hundredths from the left, top, right and bottom.
pub(crate) fn crop(picture: &RgbImage, [left, top, right, bottom]: [u32; 4]) -> RgbImage {
    let (width, height) = picture.dimensions();
    let (x, y) = (width * left / 100, height * top / 100);
    let (width, height) = (width - x - width * right / 100, height - y - height * bottom / 100);
    imageops::crop_imm(picture, x, y, width, height).to_image()
}

/// One of the square's eight symmetries.
pub(crate) fn turn(picture: &RgbImage, symmetry: u64) -> RgbImage {
    let start = if symmetry % 8 < 4 { picture.clone() } else { imageops::flip_horizontal(picture) };
    (0..symmetry % 4).fold(start, |picture, _| imageops::rotate90(&picture))
}

pub(crate) fn jpeg(picture: &RgbImage, quality: u8) -> RgbImage {
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, quality).encode_image(picture).unwrap();
    image::load_from_memory(&file).unwrap().into_rgb8()
}

pub(crate) fn brighten(picture: &RgbImage) -> RgbImage {
    let brighter = |value: u8| (5.0 + 270.0 * (f32::from(value) / 255.0).powf(0.8)) as u8;
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        Rgb(picture[(x, y)].0.map(brighter))
    })
}

pub(crate) fn grey(picture: &RgbImage) -> RgbImage {
    DynamicImage::from(imageops::grayscale(picture)).into_rgb8()
}
