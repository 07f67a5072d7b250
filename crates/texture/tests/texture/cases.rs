//! Seeded images that between them reach every edge of the cue pyramid.

use crate::{DEPTHS, drawn, holed, image_of, noise, values};
use chromarank_colour::{Depth, Image};
use chromarank_texture::synthetic::Material;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Whether a place is bright. Between them, they take each cue to both of its ends.
pub(crate) const EXTREMES: [fn(usize, usize) -> bool; 6] = [
    |_, _| true,
    |x, y| (x + y) % 2 == 0,
    |x, _| x % 2 == 0,
    |_, y| y % 2 == 0,
    |x, y| x % 2 == 0 && y % 2 == 0,
    |x, y| (x + y) % 4 < 2,
];

/// Every tail of the widest vector at the first two levels, and tiny and thin images.
pub(crate) fn sizes() -> impl Iterator<Item = Image<'static>> {
    let tails = (1..=70).chain([127, 129, 257, 513, 1025]).map(|width| (width, 1 + width * 7 % 19));
    let tiny = (1..6).flat_map(|width| (1..6).map(move |height| (width, height)));
    let sizes = tails.chain(tiny).chain([(1, 75), (2, 33), (3, 130), (75, 1)]);
    sizes.zip(0..).map(|((width, height), i)| {
        let image = noise(width, height, 1 + i % 4, DEPTHS[i / 4 % 4], i as u64);
        if i % 3 == 0 { holed(image) } else { image }
    })
}

/// Noise of several numbers of bands at each depth, and pictures with direction and coarse detail.
pub(crate) fn samples() -> impl Iterator<Item = Image<'static>> {
    let kinds = [1, 2, 3, 4, 12].into_iter().flat_map(|bands| DEPTHS.map(|depth| (bands, depth)));
    let materials = [Material::Granite, Material::Wood, Material::Linen, Material::Leaf];
    let noises = kinds.map(|(bands, depth)| noise(37, 22, bands, depth, bands as u64));
    noises.chain(materials.map(|material| material.picture(90, 70, 1)))
}

/// The image under scattered holes, large regions, thin strips, lone pixels and a whole mask.
pub(crate) fn under_masks(image: &Image<'static>) -> [Image<'static>; 8] {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (width, height) = (image.width(), image.height());
    let under = |counts: &mut dyn FnMut(usize, usize) -> bool| {
        let mask: Vec<_> = (0..width * height).map(|i| counts(i % width, i / width)).collect();
        image.clone().masked(mask).unwrap()
    };
    [
        under(&mut |_, _| rng.random_bool(0.97)),
        under(&mut |_, _| rng.random_bool(0.5)),
        under(&mut |_, _| rng.random_bool(0.005)),
        under(&mut |x, y| ((x + y / 3) / 29 + (y + x / 5) / 23) % 3 > 0),
        under(&mut |x, y| x % 37 == 15 || y % 29 == 16),
        under(&mut |x, y| x % 31 > 0 && (x + y) % 41 > 2),
        // Most tiles and parts then have no mask at all.
        under(&mut |x, y| x.abs_diff(width / 3) + y.abs_diff(height / 3) > 20),
        under(&mut |_, _| false),
    ]
}

/// Masks and no-data.
pub(crate) fn gaps() -> impl Iterator<Item = Image<'static>> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let no_data = [(1, Depth::F32), (3, Depth::F64), (12, Depth::F32)].map(|(bands, depth)| {
        let mut samples = values(&noise(67, 43, bands, depth, 2));
        for no_data in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].repeat(9) {
            samples[rng.random_range(0..67 * 43 * bands)] = no_data;
        }
        image_of(67, 43, bands, depth, &samples)
    });
    let images = [Material::Wood.picture(83, 69, 2), no_data[0].clone()];
    images.into_iter().flat_map(|image| under_masks(&image)).chain(no_data)
}

/// The greatest contrasts at each level, and under masks, which magnify rounding.
pub(crate) fn extremes() -> impl Iterator<Item = Image<'static>> {
    // The opponents are greatest where the last band goes against the others.
    let image = |bands: usize, cell: usize, against: bool, bright: fn(usize, usize) -> bool| {
        drawn((41, 27, bands), Depth::F32, |x, y, band| {
            let is_bright = bright(x / cell, y / cell) != (against && band == bands - 1);
            if is_bright { 1e30 } else { -1e30 }
        })
    };
    let kinds = [(1, 1, false), (10, 1, true), (2, 2, true), (10, 4, true), (3, 8, false)];
    let plain = kinds.into_iter().flat_map(move |(bands, cell, against)| {
        EXTREMES.map(|bright| image(bands, cell, against, bright))
    });
    let hidden = [image(10, 1, false, EXTREMES[0]), image(2, 4, true, EXTREMES[1])];
    plain.chain(hidden.into_iter().flat_map(|image| under_masks(&image)))
}

/// What an assertion calls an image.
pub(crate) fn label(image: &Image) -> String {
    let counted = image.mask().map(|mask| mask.iter().filter(|&&counts| counts).count());
    let (width, height, bands) = (image.width(), image.height(), image.bands());
    format!("{width} x {height} x {bands} {}, mask of {counted:?}", image.depth())
}
