//! The image as the recipe sees it: bands in fixed point, halved again and again, and turned into
//! opponent channels.

use crate::channels;
use crate::encoder::Tile;
use chromarank_colour::{Level, Planes, Range};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

/// One scale of a tile.
#[derive(Default)]
pub(super) struct Layer {
    pub(super) bands: Planes<i16>,
    /// Channel 0: the mean of the bands.
    pub(super) brightness: Planes<i16>,
    /// The other channels.
    opponents: Planes<i16>,
    /// Empty if every pixel counts.
    valid: Vec<bool>,
    larger: Planes<i16>,
}

impl Layer {
    /// One channel, with slack after it.
    pub(super) fn channel(&self, channel: usize) -> &[i16] {
        channel
            .checked_sub(1)
            .map_or(self.brightness.padded(0), |opponent| self.opponents.padded(opponent))
    }

    /// Which pixels count, unless all do.
    pub(super) fn valid(&self) -> Option<&[bool]> {
        (!self.valid.is_empty()).then_some(&self.valid)
    }

    /// Becomes the tile's context at full size.
    pub(super) fn load(&mut self, tile: &Tile, range: Range, channels: usize) {
        let Tile { level, image, context, .. } = *tile;
        if image.validity(context, &mut self.valid).is_none() {
            self.valid.clear();
        }
        channels::load(level, image, context, range, channels, &mut self.bands);
        self.mix(level);
    }

    /// Each pixel becomes the mean of two by two. An odd last row or column is dropped.
    pub(super) fn halve(&mut self, level: Level) {
        std::mem::swap(&mut self.bands, &mut self.larger);
        let old = self.larger.width();
        let (width, height) = (old / 2, self.larger.height() / 2);
        self.bands.reshape(width, height, self.larger.bands());
        for (band, half) in self.bands.iter_mut().enumerate().filter(|_| width > 0) {
            dispatch!(level, simd => halve(simd, self.larger.plane(band), old, half));
        }
        if !self.valid.is_empty() {
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let corner = 2 * (y * old + x);
                self.valid[y * width + x] =
                    [0, 1, old, old + 1].iter().all(|at| self.valid[corner + at]);
            }
        }
        self.mix(level);
    }

    fn mix(&mut self, level: Level) {
        let Self { bands, brightness, opponents, .. } = self;
        brightness.reshape(bands.width(), bands.height(), 1);
        opponents.reshape(bands.width(), bands.height(), bands.bands() - 1);
        let sums = brightness.iter_mut().next().expect("it has one plane");
        let bands = (0..bands.bands()).map(|band| bands.plane(band));
        dispatch!(level, simd => channels::mix(simd, bands, sums, opponents.iter_mut()));
    }
}

#[simd]
fn halve<S: Simd>(_: S, plane: &[i16], width: usize, half: &mut [i16]) {
    for (rows, out) in plane.chunks_exact(2 * width).zip(half.chunks_exact_mut(width / 2)) {
        let (upper, lower) = (rows[..width].as_chunks().0, rows[width..].as_chunks().0);
        for ((out, [a, b]), [c, d]) in out.iter_mut().zip(upper).zip(lower) {
            *out = (a + b + c + d + 2) >> 2;
        }
    }
}
