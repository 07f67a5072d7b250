//! The descriptors against plain references, and their invariances.

mod cases;
mod circles;
mod cross_scale;
mod cutting;
mod invariance;
mod pyramid;
mod quick;
mod reference;
mod squares;

use chromarank_colour::{Depth, Image, Level, Range, with_samples};
use chromarank_texture::{Descriptor, Extractor, Settings};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const DEPTHS: [Depth; 4] = [Depth::U8, Depth::U16, Depth::F32, Depth::F64];

/// Every SIMD level that this CPU has, and the scalar fallback.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels.sort_by_key(|level| format!("{level:?}"));
    levels.dedup_by_key(|level| format!("{level:?}"));
    levels
}

fn named() -> impl Iterator<Item = Descriptor> {
    Descriptor::all().filter(|descriptor| !descriptor.is_recipe())
}

fn settings(name: &str) -> Settings {
    name.parse::<Descriptor>().unwrap().into()
}

fn extractor(settings: &Settings, image: &Image) -> Extractor {
    let top = [255.0, 65535.0, 1.0, 1.0][image.depth() as usize];
    Extractor::new(&Settings { range: Range::new(0.0, top), ..settings.clone() }, image.bands())
        .unwrap()
}

fn image_of(
    width: usize,
    height: usize,
    bands: usize,
    depth: Depth,
    values: &[f64],
) -> Image<'static> {
    let values = values.iter();
    match depth {
        Depth::U8 => Image::new(width, height, bands, values.map(|&v| v as u8).collect::<Vec<_>>()),
        Depth::U16 => {
            Image::new(width, height, bands, values.map(|&v| v as u16).collect::<Vec<_>>())
        }
        Depth::F32 => {
            Image::new(width, height, bands, values.map(|&v| v as f32).collect::<Vec<_>>())
        }
        Depth::F64 => Image::new(width, height, bands, values.copied().collect::<Vec<_>>()),
    }
    .unwrap()
}

/// An image of `value(x, y, band)`.
fn drawn(
    (width, height, bands): (usize, usize, usize),
    depth: Depth,
    mut value: impl FnMut(usize, usize, usize) -> f64,
) -> Image<'static> {
    let values: Vec<_> = (0..width * height * bands)
        .map(|i| value(i / bands % width, i / bands / width, i % bands))
        .collect();
    image_of(width, height, bands, depth, &values)
}

fn values(image: &Image) -> Vec<f64> {
    fn floats<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
        values.iter().map(|&value| value.into()).collect()
    }
    with_samples!(image.samples(), values => floats(values))
}

/// Mostly a few close levels, so that every symbol is common, with extremes among them.
fn noise(width: usize, height: usize, bands: usize, depth: Depth, seed: u64) -> Image<'static> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let unit = [1.0, 257.0, 1.0 / 256.0, 1.0 / 256.0][depth as usize];
    let mut values = Vec::new();
    for _ in 0..width * height {
        let grey = 60 + 3 * rng.random_range(0..4);
        values.extend((0..bands).map(|_| {
            unit * f64::from(match rng.random_range(0..20) {
                0 => 255 * rng.random_range(0..2),
                1 => rng.random_range(0..256),
                _ => grey + rng.random_range(0..2),
            })
        }));
    }
    image_of(width, height, bands, depth, &values)
}

/// The image with one pixel in 23 masked.
fn holed(image: Image) -> Image {
    let mask: Vec<_> = (0..image.bounds().area()).map(|i| i * 7 % 23 != 5).collect();
    image.masked(mask).unwrap()
}

/// The image of that size whose pixel `(x, y)` is this one's pixel `source(x, y)`.
fn moved(
    image: &Image,
    (width, height): (usize, usize),
    source: impl Fn(usize, usize) -> (usize, usize),
) -> Image<'static> {
    let (old, bands) = (values(image), image.bands());
    let pixels = (0..width * height).map(|i| source(i % width, i / width));
    let pixels = pixels.map(|(x, y)| y * image.width() + x);
    let new: Vec<_> = pixels.clone().flat_map(|at| old[at * bands..][..bands].to_vec()).collect();
    let moved = image_of(width, height, bands, image.depth(), &new);
    match image.mask() {
        Some(mask) => moved.masked(pixels.map(|at| mask[at]).collect::<Vec<_>>()).unwrap(),
        None => moved,
    }
}

fn turned(image: &Image) -> Image<'static> {
    moved(image, (image.height(), image.width()), |x, y| (image.width() - 1 - y, x))
}

fn mirrored(image: &Image) -> Image<'static> {
    moved(image, (image.width(), image.height()), |x, y| (image.width() - 1 - x, y))
}
