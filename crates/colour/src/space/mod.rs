//! Colour spaces: from interleaved samples to the planes that an order compares.
//!
//! Whole samples give exact planes, rounded at their own depth, so equal colours stay equal on
//! every CPU. Floats are not rounded. A grey image is read as `R = G = B`.

mod bicone;
mod grey;
mod opponent;
mod principal;

pub use principal::Moments;

use crate::sample::Sample;
use crate::split::split;
use crate::{AnyPlanes, Element, Image, Level, Range, Rect, with_samples};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use std::cell::RefCell;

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
    /// A point of the hue, chroma and lightness bicone, in whole numbers: `x = C cos 2πh`,
    /// `y = C sin 2πh` and `z = max + min - black - white`, with the HSL hue `h` in turns and the
    /// chroma `C = max - min`.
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

thread_local! {
    static BANDS: RefCell<AnyPlanes> = RefCell::default();
}

impl<T: Sample> Pixels<'_, T> {
    fn split(&self, out: &mut AnyPlanes) {
        split(self.level, self.samples, self.width, self.bands, self.rect, T::planes(out));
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
        BANDS.with_borrow_mut(|bands| {
            self.split(bands);
            let bands = &*T::planes(bands);
            let rgb = [0, 1, 2].map(|band| bands.plane(band % self.bands));
            dispatch!(self.level, simd => map_planes(simd, rgb, planes, colour));
        });
    }
}

#[simd]
fn map_planes<S: Simd, T: Sample, U: Element, const N: usize>(
    _: S,
    [r, g, b]: [&[T]; 3],
    planes: [&mut [U]; N],
    colour: impl Fn([T; 3]) -> [U; N],
) {
    let mut planes = planes.into_iter();
    let (first, rgb) = (planes.next().unwrap_or_default(), r.iter().zip(g).zip(b));
    if let (Some(second), Some(third)) = (planes.next(), planes.next()) {
        for (((&r, &g), &b), ((first, second), third)) in
            rgb.zip(first.iter_mut().zip(second).zip(third))
        {
            let point = colour([r, g, b]);
            (*first, *second, *third) = (point[0], point[1 % N], point[2 % N]);
        }
    } else {
        for (((&r, &g), &b), first) in rgb.zip(first) {
            *first = colour([r, g, b])[0];
        }
    }
}
