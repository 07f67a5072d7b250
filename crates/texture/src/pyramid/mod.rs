//! The cue pyramid: dense measures of rank, contrast and colour, at several scales.
//!
//! Level 0 is the image, and each further level halves it. A cue is a [`Plane`] of whole numbers
//! within ±2047, the same at every SIMD level. Any cue can be [resampled](CuePyramid::resample) to
//! any level: pooling a fine cue gives its local mean, and enlarging a coarse one gives context.
//!
//! ```
//! use chromarank_texture::pyramid::CuePyramid;
//! use chromarank_texture::{Range, synthetic::Material};
//!
//! let image = Material::Granite.picture(64, 48, 1);
//! let pyramid = CuePyramid::new(&image, Range::BYTE, 3);
//! let roughness = pyramid.resample(pyramid.shape(0).gradient, 2);
//! assert_eq!(roughness.row(0).len(), 16);
//! ```
//!
//! `docs/cross-scale.md` has the exact definitions.

mod mask;
mod plane;
mod ranks;
mod resample;
mod shape;
mod stack;
mod tile;

pub use plane::Plane;
pub use ranks::Ranks;
pub use shape::Shape;
pub use stack::{CueKind, CueStack};
pub use tile::{ALIGNMENT, MARGIN, Tile};

use crate::channels::{self, MAX_CHANNELS};
use chromarank_colour::{Image, Level, Planes, Range, Rect};
use fearless_simd::dispatch;
use mask::Mask;

/// The value of a share or a cosine of 1.
pub const ONE: i16 = 256;

/// An image at several scales, from which cues are measured as they are asked for.
///
/// Masked pixels and no-data have no effect on any pixel that [counts](Self::mask). The values
/// of the other pixels mean nothing.
pub struct CuePyramid {
    simd: Level,
    /// The bands of each level.
    levels: Vec<Vec<Plane>>,
    /// Empty if every pixel counts.
    masks: Vec<Mask>,
}

/// The cues of the brightness or of an opponent channel.
pub struct Colour {
    /// Its value, at four units for an 8-bit level.
    pub value: Plane,
    /// As [`Shape::gradient`].
    pub gradient: Plane,
    /// As [`Shape::laplacian`].
    pub laplacian: Plane,
}

impl CuePyramid {
    /// That many `levels` of an image whose black and white are `range`. More than ten bands are
    /// averaged in ten runs of neighbours.
    ///
    /// # Panics
    /// If the image has no pixels, or `levels` is 0.
    pub fn new(image: &Image, range: Range, levels: usize) -> Self {
        Self::of_part(Level::new(), image, image.bounds(), range, levels)
    }

    /// The same for a part of the image, as if it were cut out, at a chosen SIMD level.
    ///
    /// # Panics
    /// If the part is empty or reaches outside the image, or `levels` is 0.
    pub fn of_part(simd: Level, image: &Image, part: Rect, range: Range, levels: usize) -> Self {
        assert!(part.area() > 0 && levels > 0, "a pyramid needs a pixel and a level");
        assert!(part.intersect(image.bounds()) == part, "the part reaches outside the image");
        let mut bands = Planes::default();
        channels::load(simd, image, part, range, image.bands().min(MAX_CHANNELS), &mut bands);
        let masks = image
            .validity(part, &mut Vec::new())
            .map_or(Vec::new(), |flags| Mask::pyramid(simd, flags, part.width, levels));
        let mut pyramid = Self { simd, levels: Vec::new(), masks };
        for level in 0..levels {
            let band = |band: usize| {
                let plane = match pyramid.levels.last() {
                    Some(finer) => pyramid.step(&finer[band], level),
                    None => Plane::of_rows(bands.plane(band), part.width),
                };
                match pyramid.masks.get(level) {
                    Some(mask) => mask.fill(simd, &plane),
                    None => plane,
                }
            };
            pyramid.levels.push((0..bands.bands()).map(band).collect());
        }
        pyramid
    }

    /// Positive where a pixel of that level counts, and else 0. `None` means that all do.
    ///
    /// # Panics
    /// If it has no such level.
    pub fn mask(&self, level: usize) -> Option<&Plane> {
        self.expect_level(level);
        self.masks.get(level).map(|mask| &mask.weights)
    }

    /// The contrast, shape and direction of the brightness at a level.
    ///
    /// # Panics
    /// If it has no such level.
    pub fn shape(&self, level: usize) -> Shape {
        Shape::new(self.simd, &self.channels(level)[0])
    }

    /// The ranks at a level.
    ///
    /// # Panics
    /// If it has no such level.
    pub fn ranks(&self, level: usize) -> Ranks {
        Ranks::new(self.simd, &self.levels[level])
    }

    /// The brightness at a level, then an opponent channel for each band but the first.
    ///
    /// # Panics
    /// If it has no such level.
    pub fn colours(&self, level: usize) -> Vec<Colour> {
        let cues = |channel: &Plane| {
            let [value] = Plane::combine(self.simd, [channel], |[value]| [value >> 1]);
            let [gradient, laplacian] = shape::contrast(self.simd, channel);
            Colour { value, gradient, laplacian }
        };
        self.channels(level).iter().map(cues).collect()
    }

    /// A cue at another level, halved or enlarged a level at a time.
    ///
    /// # Panics
    /// If it has no such level, or the cue is from a pyramid of another size.
    pub fn resample(&self, mut cue: Plane, level: usize) -> Plane {
        self.expect_level(level);
        let own = self.levels.get(cue.level).map(|bands| bands[0].bounds());
        assert!(own == Some(cue.bounds()), "the cue is from a pyramid of another size");
        while cue.level != level {
            cue = self.step(&cue, if cue.level < level { cue.level + 1 } else { cue.level - 1 });
        }
        cue
    }

    fn expect_level(&self, level: usize) {
        assert!(level < self.levels.len(), "the pyramid has no level {level}");
    }

    fn step(&self, plane: &Plane, to: usize) -> Plane {
        let is_halved = to > plane.level;
        let resampled = |plane: &Plane| match is_halved {
            true => resample::halve(self.simd, plane),
            false => resample::enlarge(self.simd, plane, &self.levels[to][0]),
        };
        let Some(mask) = self.masks.get(plane.level) else { return resampled(plane) };
        self.masks[to].normalise(self.simd, &resampled(&mask.apply(self.simd, plane)), is_halved)
    }

    fn channels(&self, level: usize) -> Vec<Plane> {
        let bands = &self.levels[level];
        let mut channels: Vec<_> = bands.iter().map(Plane::blank).collect();
        let mut values = channels.iter_mut().map(|channel| &mut channel.values[..]);
        let brightness = values.next().expect("an image has a band");
        let bands = bands.iter().map(|band| &band.values[..]);
        dispatch!(self.simd, simd => channels::mix(simd, bands, brightness, values));
        channels
    }
}
