//! One whole number for each pixel of a level.

use chromarank_colour::{Level, Rect};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

/// Pixels that a kernel takes at a time: the lanes of the widest vector.
pub(super) const STEP: usize = 32;

/// Spare values at the end, so that a kernel may overshoot a row or a plane.
const SLACK: usize = 6 * STEP;

/// A band or a cue at one level of a [`CuePyramid`](super::CuePyramid).
///
/// A border of one pixel repeats its edge. Every neighbour is then a constant offset away, and a
/// kernel can treat the plane as one long row.
#[derive(Clone, Debug)]
pub struct Plane {
    pub(super) level: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) values: Vec<i16>,
}

impl Plane {
    pub(super) fn zeros(level: usize, width: usize, height: usize) -> Self {
        Self { level, width, height, values: vec![0; (width + 2) * (height + 2) + SLACK] }
    }

    pub(super) fn of_rows<T: Copy + Into<i16>>(values: &[T], width: usize) -> Self {
        let height = values.len() / width;
        let length = (width + 2) * (height + 2) + SLACK;
        let mut plane = Self { level: 0, width, height, values: Vec::with_capacity(length) };
        for (y, row) in values.chunks_exact(width).enumerate() {
            plane.values.resize(plane.index(0, y), 0);
            plane.values.extend(row.iter().map(|&value| value.into()));
        }
        plane.values.resize(length, 0);
        plane.bordered()
    }

    /// A plane of zeros of the same level and size.
    pub fn blank(&self) -> Self {
        Self::zeros(self.level, self.width, self.height)
    }

    /// How often the image was halved to reach it.
    pub fn level(&self) -> usize {
        self.level
    }

    /// The rectangle of all its pixels.
    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    /// One row.
    ///
    /// # Panics
    /// If it has no such row.
    #[inline]
    pub fn row(&self, y: usize) -> &[i16] {
        assert!(y < self.height, "the plane has no row {y}");
        &self.values[self.index(0, y)..][..self.width]
    }

    /// `N` values from a pixel on, for kernels of a fixed width. Those past its row mean nothing.
    ///
    /// # Panics
    /// If it has no such pixel.
    #[inline]
    pub fn run<const N: usize>(&self, x: usize, y: usize) -> &[i16; N] {
        const { assert!(N <= SLACK) };
        assert!(x < self.width && y < self.height, "the plane has no such pixel");
        self.values[self.index(x, y)..].first_chunk().expect("a plane has slack")
    }

    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.width + 2
    }

    #[inline]
    pub(super) fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() + x + 1
    }

    /// The number of values from the first pixel to the last.
    pub(super) fn span(&self) -> usize {
        self.height * self.stride() - 2
    }

    /// With its border set.
    pub(super) fn bordered(mut self) -> Self {
        let (stride, height) = (self.stride(), self.height);
        for row in self.values[stride..].chunks_exact_mut(stride).take(height) {
            (row[0], row[stride - 1]) = (row[1], row[stride - 2]);
        }
        self.values.copy_within(stride..2 * stride, 0);
        self.values.copy_within(height * stride..(height + 1) * stride, (height + 1) * stride);
        self
    }

    /// `M` planes from the values that `N` planes of one level have at each pixel.
    pub(crate) fn combine<const N: usize, const M: usize>(
        simd: Level,
        planes: [&Self; N],
        f: impl Fn([i16; N]) -> [i16; M] + Copy,
    ) -> [Self; M] {
        let first = planes[0].index(0, 0);
        planes[0].generate(simd, planes.map(|plane| &plane.values[first..]), f)
    }

    /// `M` planes from each pixel's three by three neighbourhood, row by row.
    pub(super) fn filter<const M: usize>(
        &self,
        simd: Level,
        f: impl Fn([i16; 9]) -> [i16; M] + Copy,
    ) -> [Self; M] {
        let rows = std::array::from_fn(|i| &self.values[i / 3 * self.stride() + i % 3..]);
        self.generate(simd, rows, f)
    }

    /// `M` planes like it, from long rows that start at its first pixel and have slack.
    pub(super) fn generate<T: Copy, const N: usize, const M: usize>(
        &self,
        simd: Level,
        rows: [&[T]; N],
        f: impl Fn([T; N]) -> [i16; M] + Copy,
    ) -> [Self; M] {
        let (first, span) = (self.index(0, 0), self.span().next_multiple_of(STEP));
        // Appending spares a pass that would only write zeros.
        let mut out: [_; M] = std::array::from_fn(|_| Vec::with_capacity(self.values.len()));
        out.iter_mut().for_each(|values| values.resize(first, 0));
        dispatch!(simd, simd => in_steps(simd, rows, span, &mut out, f));
        out.map(|mut values| {
            values.resize(self.values.len(), 0);
            Self { values, ..*self }.bordered()
        })
    }
}

/// Arrays of a fixed length on both sides leave the compiler a loop that it can vectorise.
#[simd]
fn in_steps<S: Simd, T: Copy, const N: usize, const M: usize>(
    _: S,
    rows: [&[T]; N],
    span: usize,
    out: &mut [Vec<i16>; M],
    f: impl Fn([T; N]) -> [i16; M],
) {
    for at in (0..span).step_by(STEP) {
        let inputs: [&[T; STEP]; N] =
            std::array::from_fn(|row| rows[row][at..].first_chunk().expect("rows have slack"));
        let mut results = [[0; STEP]; M];
        for i in 0..STEP {
            let values = f(std::array::from_fn(|row| inputs[row][i]));
            results.iter_mut().zip(values).for_each(|(result, value)| result[i] = value);
        }
        for (out, result) in out.iter_mut().zip(&results) {
            out.extend_from_slice(result);
        }
    }
}
