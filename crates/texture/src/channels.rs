//! Samples of any depth as bands in fixed point, and those as brightness and opponent channels.

use chromarank_colour::simd::nearest;
use chromarank_colour::{
    AnyPlanes, Element, Image, Level, Planes, Range, Rect, Space, with_planes,
};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use std::cell::RefCell;

/// Fixed-point units in one 8-bit level.
pub(crate) const UNIT: i16 = 8;

/// More bands than this are averaged in runs of neighbours.
pub(crate) const MAX_CHANNELS: usize = 10;

/// Samples may lie a quarter of the range outside it. Any further, and sums would overflow.
const LIMITS: (f32, f32) = (-64.0 * UNIT as f32, 319.0 * UNIT as f32);

thread_local! {
    static BUFFERS: RefCell<(AnyPlanes, Vec<f32>)> = RefCell::default();
}

/// Fills `out` with that many `bands` of a part of an image.
pub(crate) fn load(
    level: Level,
    image: &Image,
    rect: Rect,
    range: Range,
    bands: usize,
    out: &mut Planes<i16>,
) {
    BUFFERS.with_borrow_mut(|(samples, sums)| {
        Space::Bands.convert(level, image, rect, samples);
        out.reshape(rect.width, rect.height, bands);
        for (i, band) in out.iter_mut().enumerate() {
            let first = i * image.bands() / bands;
            let run = first..((i + 1) * image.bands() / bands).max(first + 1);
            with_planes!(&*samples, samples => {
                dispatch!(level, simd => fix(simd, samples, run.clone(), range, sums, band))
            });
        }
    });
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

/// The brightness is the mean of the bands. Each band but the first has an opponent: the mean of
/// those before it, minus it. For RGB they are `R - G` and `(R + G)/2 - B`.
#[simd]
pub(crate) fn mix<'a, S: Simd>(
    _: S,
    mut bands: impl Iterator<Item = &'a [i16]>,
    brightness: &mut [i16],
    opponents: impl Iterator<Item = &'a mut [i16]>,
) {
    let mean = |sum: i16, count: usize| nearest(f32::from(sum) * (1.0 / count as f32));
    let (sums, mut count) = (brightness, 1);
    sums.copy_from_slice(bands.next().expect("an image has a band"));
    for (band, opponent) in bands.zip(opponents) {
        for ((out, sum), band) in opponent.iter_mut().zip(sums.iter_mut()).zip(band) {
            *out = mean(*sum, count) - band;
            *sum += band;
        }
        count += 1;
    }
    sums.iter_mut().for_each(|sum| *sum = mean(*sum, count));
}
