//! Contrast, shape and direction, from the first and second differences of a channel.

use super::ONE;
use super::plane::Plane;
use crate::channels::UNIT;
use chromarank_colour::Level;
use chromarank_colour::simd::nearest;

/// What the brightness does around each pixel.
///
/// Sizes are compressed: a difference of `x` levels is about `128 log2(1 + 3x/4)`. A change of
/// contrast then shifts them more than it scales them.
pub struct Shape {
    /// The size of the gradient.
    pub gradient: Plane,
    /// The Laplacian, with its sign: positive in a dark spot.
    pub laplacian: Plane,
    /// Its positive part.
    pub pit: Plane,
    /// The size of the saddle: how much the greatest curvature exceeds the least.
    pub saddle: Plane,
    /// That, positive if the greatest curvature lies along the gradient, and negative if across.
    pub bend: Plane,
    /// The Laplacian's share of all three sizes before they are compressed, in [`ONE`]s, doubled.
    pub spot_share: Plane,
    /// The saddle's share, in the same way.
    pub saddle_share: Plane,
    /// A vector as long as `gradient`, at twice its angle. Both sides of a stripe agree on it.
    pub stripes: [Plane; 2],
    /// The same at four times the angle, on which all sides of a square agree.
    pub grid: [Plane; 2],
    /// A vector up to as long as `saddle`, at twice the angle of a line, be it dark or light.
    pub lines: [Plane; 2],
}

/// Differences at the middle of three by three pixels, in the channel's units.
struct Differences {
    /// The gradient, by Sobel's kernel.
    gradient: [f32; 2],
    laplacian: f32,
    /// `xx - yy` and `2 xy`.
    saddle: [f32; 2],
}

impl Differences {
    #[inline(always)]
    fn new([nw, n, ne, w, c, e, sw, s, se]: [i16; 9]) -> Self {
        let (x, y) = (2 * (e - w) + (ne - nw) + (se - sw), 2 * (s - n) + (sw - nw) + (se - ne));
        Self {
            gradient: [f32::from(x) / 8.0, f32::from(y) / 8.0],
            laplacian: f32::from((e + w) + (n + s) - 4 * c),
            saddle: [f32::from((e + w) - (n + s)), f32::from((se + nw) - (ne + sw)) / 2.0],
        }
    }
}

impl Shape {
    pub(super) fn new(simd: Level, brightness: &Plane) -> Self {
        let [gradient, laplacian, pit, saddle, bend, spot_share, saddle_share, a, b, c, d, e, f] =
            brightness.filter(
                simd,
                #[inline(always)]
                |around| measure(Differences::new(around)),
            );
        let (stripes, grid, lines) = ([a, b], [c, d], [e, f]);
        Self {
            gradient,
            laplacian,
            pit,
            saddle,
            bend,
            spot_share,
            saddle_share,
            stripes,
            grid,
            lines,
        }
    }
}

#[inline(always)]
fn measure(Differences { gradient: [x, y], laplacian, saddle }: Differences) -> [i16; 13] {
    // Keeps the direction of nothing from being 0 / 0.
    const TINY: f32 = 1e-6;
    let (level, square) = (f32::from(UNIT), x * x + y * y);
    let (slope, twist) = (square.sqrt(), length(saddle));
    let (spot, edge, cross) = (signed(laplacian), compressed(slope), compressed(twist));
    let inverse = 1.0 / (square + TINY);
    let (cos, sin) = ((x * x - y * y) * inverse, 2.0 * (x * y) * inverse);
    let [u, v] = saddle.map(|part| part * (f32::from(cross) / (twist + TINY)));
    let curved = laplacian.abs() + twist + level;
    let (darkness, share) = (laplacian / curved, 2.0 * f32::from(ONE) / (2.0 * slope + curved));
    let along_edge = |part: f32| nearest(f32::from(edge) * part);
    [
        edge,
        spot,
        spot.max(0),
        cross,
        nearest(u * cos + v * sin),
        nearest(laplacian * share),
        nearest(twist * share),
        along_edge(cos),
        along_edge(sin),
        along_edge(cos * cos - sin * sin),
        along_edge(2.0 * (cos * sin)),
        nearest(u * darkness),
        nearest(v * darkness),
    ]
}

/// The cues that no turn changes, in the order of [`Shape`], without `pit`.
pub(super) fn undirected(simd: Level, brightness: &Plane) -> [Plane; 6] {
    brightness.filter(
        simd,
        #[inline(always)]
        |around| {
            let cues = measure(Differences::new(around));
            [cues[0], cues[1], cues[3], cues[4], cues[5], cues[6]]
        },
    )
}

/// The compressed gradient and Laplacian of any channel.
pub(super) fn contrast(simd: Level, channel: &Plane) -> [Plane; 2] {
    channel.filter(
        simd,
        #[inline(always)]
        |around| {
            let Differences { gradient, laplacian, .. } = Differences::new(around);
            [compressed(length(gradient)), signed(laplacian)]
        },
    )
}

#[inline(always)]
fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

/// A float's exponent and first seven bits: a logarithm that is linear between powers of two.
#[inline(always)]
fn compressed(size: f32) -> i16 {
    ((1.0 + size * (0.75 / f32::from(UNIT))).to_bits() >> 16) as i16 - 127 * 128
}

#[inline(always)]
fn signed(difference: f32) -> i16 {
    let size = compressed(difference.abs());
    if difference < 0.0 { -size } else { size }
}
