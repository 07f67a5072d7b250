//! The image as the recipe sees it: bands in fixed point, halved again and again, and turned into
//! opponent channels.

use crate::encoder::Tile;
use chromarank_colour::simd::nearest;
use chromarank_colour::{AnyPlanes, Element, Level, Planes, Range, Space, with_planes};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

/// Fixed-point units in one 8-bit level.
pub(super) const UNIT: i16 = 8;

/// More bands than this are averaged in runs of neighbours.
pub(super) const MAX_CHANNELS: usize = 10;

/// Samples may lie a quarter of the range outside it. Any further, and sums would overflow.
const LIMITS: (f32, f32) = (-64.0 * UNIT as f32, 319.0 * UNIT as f32);

/// One scale of a tile.
#[derive(Default)]
pub(super) struct Layer {
    pub(super) bands: Planes<i16>,
    /// Channel 0: the mean of the bands.
    pub(super) brightness: Planes<i16>,
    /// The other channels: for each band but the first, the mean of those before it minus it.
    /// For RGB that is `R - G` and `(R + G)/2 - B`.
    opponents: Planes<i16>,
    /// Empty if every pixel counts.
    valid: Vec<bool>,
    larger: Planes<i16>,
    sums: Vec<f32>,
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
    pub(super) fn load(
        &mut self,
        tile: &Tile,
        range: Range,
        channels: usize,
        samples: &mut AnyPlanes,
    ) {
        let Tile { level, image, context, .. } = *tile;
        if image.validity(context, &mut self.valid).is_none() {
            self.valid.clear();
        }
        Space::Bands.convert(level, image, context, samples);
        self.bands.reshape(context.width, context.height, channels);
        for (i, band) in self.bands.iter_mut().enumerate() {
            let first = i * image.bands() / channels;
            let run = first..((i + 1) * image.bands() / channels).max(first + 1);
            with_planes!(&*samples, samples => dispatch!(level, simd => fix(simd, samples, run.clone(), range, &mut self.sums, band)));
        }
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
        dispatch!(level, simd => mix(simd, bands, brightness, opponents));
    }
}

#[simd]
fn fix<S: Simd, T: Element>(
    _: S,
    samples: &Planes<T>,
    run: std::ops::Range<usize>,
    range: Range,
    sums: &mut Vec<f32>,
    out: &mut [i16],
) {
    let black = T::from_f64(range.low());
    // Whole samples may lie below black, so they are converted before it is taken away.
    let (early, late) = if T::WHOLE { (T::default(), range.low() as f32) } else { (black, 0.0) };
    let above_black = |sample: T| Into::<f64>::into(sample - early) as f32 - late;
    let gain = (f64::from(UNIT) / range.level() / run.len() as f64) as f32;
    let fixed = |sum: f32| nearest((sum * gain).max(LIMITS.0).min(LIMITS.1));
    if run.len() == 1 {
        return out
            .iter_mut()
            .zip(samples.plane(run.start))
            .for_each(|(out, &sample)| *out = fixed(above_black(sample)));
    }
    sums.clear();
    sums.resize(out.len(), 0.0);
    for band in run {
        sums.iter_mut()
            .zip(samples.plane(band))
            .for_each(|(sum, &sample)| *sum += above_black(sample));
    }
    out.iter_mut().zip(sums).for_each(|(out, sum)| *out = fixed(*sum));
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

#[simd]
fn mix<S: Simd>(
    _: S,
    bands: &Planes<i16>,
    brightness: &mut Planes<i16>,
    opponents: &mut Planes<i16>,
) {
    let sums = brightness.iter_mut().next().expect("it has one plane");
    let mean = |sum: i16, count: usize| nearest(f32::from(sum) * (1.0 / count as f32));
    sums.copy_from_slice(bands.plane(0));
    for (before, channel) in (1..).zip(opponents.iter_mut()) {
        for ((out, sum), band) in channel.iter_mut().zip(sums.iter_mut()).zip(bands.plane(before)) {
            *out = mean(*sum, before) - band;
            *sum += band;
        }
    }
    sums.iter_mut().for_each(|sum| *sum = mean(*sum, bands.bands()));
}
