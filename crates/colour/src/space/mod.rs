//! Colour spaces: from interleaved samples to the planes that an order compares.
//!
//! Whole samples give exact planes, rounded at their own depth, so equal colours stay equal on
//! every CPU. Floats are not rounded. A grey image is read as `R = G = B`.

mod bicone;
mod grey;
mod opponent;
mod principal;

pub use bicone::BICONE_UNITS;
pub use principal::Moments;

use crate::{AnyPlanes, Element, Image, Level, Range, Rect, Sample, with_samples};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

/// A colour space. All but [`Space::Bands`] need one band or three.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// The bands as they are: RGB, or any number of them.
    Bands,
    /// The PAL/NTSC grey, `0.299 R + 0.587 G + 0.114 B`, in the samples' range.
    Luma,
    /// `R + G + B`, in three times the samples' range.
    Sum,
    /// The projection on this axis, which [`Moments::axis`] finds.
    Projection([f32; 3]),
    /// `R² + G² + B²`.
    Norm,
    /// Minus the squared distance to the range's white.
    Whiteness(Range),
    /// `(R + G + B)/3`, `(R - B)/2` and `(2G - R - B)/4`, in the samples' range.
    Ohta,
    /// `(R + G + B)/3`, `(R - G)/2` and `(R + G - 2B)/4`, in the samples' range.
    Opponent,
    /// `R + G + B`, `R - G` and `2B - R - G`, each clipped to the range's width.
    OpponentClipped(Range),
    /// The Cartesian point `(x, y, z)` in the hue, chroma and lightness bicone, in whole numbers.
    Bicone(Range),
}

impl Space {
    /// Whether it is defined for pixels of that many bands.
    pub fn accepts(self, bands: usize) -> bool {
        self == Self::Bands || matches!(bands, 1 | 3)
    }

    /// Converts the pixels in `rect`.
    ///
    /// # Panics
    /// If `rect` is not within the image, or the space does not [accept](Self::accepts) its bands.
    pub fn convert(self, level: Level, image: &Image, rect: Rect, out: &mut AnyPlanes) {
        assert!(self.accepts(image.bands()), "{self:?} needs one band or three");
        with_samples!(image.samples(), samples => {
            let (width, bands) = (image.width(), image.bands());
            self.convert_pixels(&Pixels { level, samples, width, bands, rect }, out)
        })
    }

    fn convert_pixels<T: Sample>(self, pixels: &Pixels<T>, out: &mut AnyPlanes) {
        match self {
            Self::Bands if pixels.bands == 3 => pixels.map(out, |rgb| rgb),
            Self::Bands => pixels.split(out),
            Self::Luma if pixels.bands == 1 => pixels.split(out),
            Self::Luma => pixels.map(out, grey::luma),
            Self::Sum => pixels.map(out, grey::sum),
            Self::Projection(axis) => pixels.map(out, principal::projection(axis)),
            Self::Norm => pixels.map(out, grey::norm),
            Self::Whiteness(range) => pixels.map(out, grey::whiteness(range)),
            Self::Ohta => pixels.map(out, opponent::ohta),
            Self::Opponent => pixels.map(out, opponent::opponent),
            Self::OpponentClipped(range) => pixels.map(out, opponent::clipped(range)),
            Self::Bicone(range) => pixels.map(out, bicone::point(range)),
        }
    }

    /// What adding one to every band adds to the planes' lightness, where that is a constant.
    pub fn gain(self, whole_samples: bool) -> f64 {
        match self {
            Self::Sum => 3.0,
            Self::Projection(_) => 3f64.sqrt(),
            Self::Bicone(range) => 2.0 * f64::from(bicone::units(range, whole_samples)),
            _ => 1.0,
        }
    }
}

/// A rectangle of interleaved samples.
struct Pixels<'a, T> {
    level: Level,
    samples: &'a [T],
    width: usize,
    bands: usize,
    rect: Rect,
}

impl<T: Sample> Pixels<'_, T> {
    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = &[T]> {
        let Self { width, bands, rect, .. } = *self;
        rect.rows()
            .map(move |y| &self.samples[(y * width + rect.x) * bands..][..rect.width * bands])
    }

    fn split(&self, out: &mut AnyPlanes) {
        let planes = T::planes(out);
        planes.reshape(self.rect.width, self.rect.height, self.bands);
        for (band, plane) in planes.iter_mut().enumerate() {
            for (row, out) in self.rows().zip(plane.chunks_exact_mut(self.rect.width.max(1))) {
                if self.bands == 1 {
                    out.copy_from_slice(row);
                } else {
                    out.iter_mut()
                        .zip(row.chunks_exact(self.bands))
                        .for_each(|(out, pixel)| *out = pixel[band]);
                }
            }
        }
    }

    fn map<U: Element, const N: usize>(
        &self,
        out: &mut AnyPlanes,
        colour: impl Fn([T; 3]) -> [U; N] + Copy,
    ) {
        let planes = U::planes(out);
        planes.reshape(self.rect.width, self.rect.height, N);
        let mut planes = planes.iter_mut();
        let planes: [_; N] = std::array::from_fn(|_| planes.next().expect("reshaped to N planes"));
        dispatch!(self.level, simd => map_rows(simd, self, planes, colour));
    }
}

/// Pixels converted in one go. A fixed count lets the compiler vectorise with no tail.
const RUN: usize = 32;

#[simd]
fn map_rows<S: Simd, T: Sample, U: Element, const N: usize>(
    _: S,
    pixels: &Pixels<T>,
    mut planes: [&mut [U]; N],
    colour: impl Fn([T; 3]) -> [U; N],
) {
    let width = pixels.rect.width;
    for (y, row) in pixels.rows().enumerate() {
        for x in (0..width).step_by(RUN) {
            // The last run overlaps the one before it, unless the row is shorter than a run.
            let x = x.min(width.saturating_sub(RUN));
            let mut gathered;
            let run: &[[T; 3]; RUN] = if pixels.bands == 3 && width >= RUN {
                row.as_chunks().0[x..].first_chunk().expect("x leaves a whole run")
            } else {
                gathered = [[T::default(); 3]; RUN];
                if pixels.bands == 1 {
                    gathered.iter_mut().zip(&row[x..]).for_each(|(rgb, &grey)| *rgb = [grey; 3]);
                } else {
                    gathered[..width].copy_from_slice(row.as_chunks().0);
                }
                &gathered
            };
            let mut converted = [[U::default(); RUN]; N];
            for (i, &rgb) in run.iter().enumerate() {
                for (plane, value) in converted.iter_mut().zip(colour(rgb)) {
                    plane[i] = value;
                }
            }
            for (plane, values) in planes.iter_mut().zip(&converted) {
                if width >= RUN {
                    plane[y * width + x..][..RUN].copy_from_slice(values);
                } else {
                    plane[y * width..][..width].copy_from_slice(&values[..width]);
                }
            }
        }
    }
}
