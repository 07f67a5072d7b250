//! A sample as another photograph of it might look.
//!
//! A copy has one change, or at times two. With all at once, a learner cannot tell what each does,
//! and both its tolerance and its accuracy are lower.

use super::canvas::Canvas;
use super::compress::compress;
use super::light::Light;
use super::warp::Warp;
use crate::Lighting;
use chromarank_colour::{Image, Range};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::f32::consts::TAU;

/// In a camera's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Light,
    Zoom,
    Turn,
    Blur,
    Sharpening,
    Noise,
    Compression,
}

impl Change {
    /// Compression is the commonest in practice, and what it does differs most between classes.
    fn draw(rng: &mut ChaCha8Rng) -> Self {
        match rng.random_range(0..100) {
            0..17 => Self::Light,
            17..33 => Self::Zoom,
            33..45 => Self::Turn,
            45..52 => Self::Blur,
            52..58 => Self::Sharpening,
            58..67 => Self::Noise,
            _ => Self::Compression,
        }
    }
}

pub(super) fn retake(
    image: &Image,
    range: Range,
    lighting: Lighting,
    rng: &mut ChaCha8Rng,
) -> Image<'static> {
    let is_relit = lighting == Lighting::Varied && rng.random_bool(0.65);
    let count = usize::from(!is_relit) + usize::from(rng.random_bool(0.2));
    let mut changes: Vec<_> = (0..count).map(|_| Change::draw(rng)).collect();
    changes.sort_unstable();
    changes.dedup();
    let light = match is_relit {
        true => Light::spread(1, image.bands(), rng).pop(),
        false => changes.contains(&Change::Light).then(|| Light::similar(image.bands(), rng)),
    };
    let lit = light.map_or(image.view(), |light| light.apply(image, range));
    let mut canvas = Canvas::new(&lit, range);
    for change in changes {
        let warp = |zoom, angle, rng: &mut ChaCha8Rng| Warp { zoom, angle, place: rng.random() };
        match change {
            Change::Light => {}
            Change::Zoom => {
                canvas = warp(rng.random_range(-0.35..0.35_f32).exp(), 0.0, rng).apply(&canvas)
            }
            Change::Turn => canvas = warp(1.0, rng.random_range(0.0..TAU), rng).apply(&canvas),
            Change::Blur => canvas.sharpen(rng.random_range(0.4..1.0), -1.0),
            Change::Sharpening => canvas.sharpen(1.0, rng.random_range(0.2..1.2)),
            Change::Noise => canvas.add_noise(rng.random_range(1.0..4.0), rng),
            Change::Compression => compress(&mut canvas, rng.random_range(50.0..95.0)),
        }
    }
    canvas.to_image(image.depth(), range)
}
