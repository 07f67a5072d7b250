//! Seeded colour textures, for demonstrations, tests and benchmarks.

use chromarank_colour::Image;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::f32::consts::TAU;

/// A kind of synthetic material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "each is named after what it looks like")]
pub enum Material {
    Granite,
    Sandstone,
    Marble,
    Wood,
    Linen,
    Twill,
    Moss,
    Leaf,
}

/// Smooth noise in -1..1 with about one bump in a unit square.
fn noise(seed: u32, x: f32, y: f32) -> f32 {
    let corner = |i: f32, j: f32| {
        let hash = (i as i32 as u32).wrapping_mul(0x9E37_79B1)
            ^ (j as i32 as u32).wrapping_mul(0x85EB_CA77)
            ^ seed;
        let hash = (hash ^ hash >> 15).wrapping_mul(0x2C1B_3C6D);
        ((hash ^ hash >> 12).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let (i, j) = (x.floor(), y.floor());
    let row = |j| mix(corner(i, j), corner(i + 1.0, j), x - i);
    mix(row(j), row(j + 1.0), y - j)
}

impl Material {
    /// An 8-bit RGB picture. The seed also turns, zooms and tints it a little.
    pub fn picture(self, width: usize, height: usize, seed: u64) -> Image<'static> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(self as u64);
        let (sin, cos) = rng.random_range(0.0..TAU).sin_cos();
        let (zoom, layout) = (rng.random_range(0.7..1.4f32), rng.random::<u32>());
        let exposure = rng.random_range(0.85..1.1f32);
        let tint = [(); 3].map(|()| exposure * rng.random_range(0.95..1.05f32));
        let [dark, light] = self.colours();
        let mut samples = Vec::with_capacity(width * height * 3);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x as f32, y as f32))) {
            let lightness = 0.5
                + 0.5 * self.relief(layout, zoom * (x * cos + y * sin), zoom * (y * cos - x * sin));
            samples.extend([0, 1, 2].map(|band| {
                let colour = dark[band] + (light[band] - dark[band]) * lightness;
                (colour * tint[band] + rng.random_range(-3.0..3.0f32)) as u8
            }));
        }
        Image::new(width, height, 3, samples).expect("three samples a pixel")
    }

    /// Materials come in pairs of one colour, so that colour alone cannot tell them apart.
    fn colours(self) -> [[f32; 3]; 2] {
        match self {
            Self::Granite | Self::Marble => [[70.0, 65.0, 75.0], [215.0, 205.0, 200.0]],
            Self::Sandstone | Self::Wood => [[120.0, 75.0, 40.0], [220.0, 175.0, 120.0]],
            Self::Linen | Self::Twill => [[40.0, 60.0, 110.0], [150.0, 175.0, 215.0]],
            Self::Moss | Self::Leaf => [[30.0, 70.0, 25.0], [140.0, 185.0, 80.0]],
        }
    }

    fn relief(self, seed: u32, x: f32, y: f32) -> f32 {
        let grain = |size: f32| noise(seed ^ size.to_bits(), x / size, y / size);
        let wave = |at: f32, period: f32| (TAU * at / period).sin();
        match self {
            Self::Granite => (3.0 * grain(3.0) + grain(7.0)).tanh() * 0.8,
            Self::Marble => {
                0.8 - 1.3 * (-8.0 * (grain(30.0) + 0.3 * grain(8.0)).abs()).exp()
                    + 0.15 * grain(3.0)
            }
            Self::Sandstone => {
                0.4 * grain(1.5) + 0.3 * grain(5.0) + 0.2 * wave(y + 9.0 * grain(40.0), 30.0)
            }
            Self::Wood => {
                0.5 * wave(y + 14.0 * grain(50.0), 11.0) + 0.3 * noise(seed, x / 14.0, y / 1.3)
            }
            Self::Linen => {
                0.6 * wave(x + grain(9.0), 7.0) * wave(y + grain(11.0), 7.0) + 0.3 * grain(2.0)
            }
            Self::Twill => {
                0.4 * wave(x + y + grain(9.0), 8.0) + 0.2 * wave(y, 4.0) + 0.3 * grain(2.0)
            }
            Self::Moss => 0.5 * grain(2.0) + 0.4 * grain(6.0),
            Self::Leaf => 0.9 * (-7.0 * grain(14.0).abs()).exp() - 0.3 + 0.25 * grain(2.5),
        }
    }
}
