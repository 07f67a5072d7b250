//! What the recipe measures around each pixel of a channel, and how that is binned.

use crate::channels::UNIT;
use crate::products::STEP;
use chromarank_colour::simd::nearest;
use chromarank_colour::{Level, Planes};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

/// Measures of a pixel `c` and its eight neighbours `n`, in the channel's units.
///
/// A quarter turn or a mirror changes none of them, except that it may swap the last two.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Cue {
    /// `c`.
    Value,
    /// The mean of `c - n`.
    Peak,
    /// That mean with the sign changed at the corners.
    Cross,
    /// The size of the gradient: `(|east - west| + |north - south|) / 4`.
    Slope,
    /// The mean of `|c - n|`.
    Contrast,
    /// That mean over east and west.
    Across,
    /// That mean over north and south.
    Down,
}

/// The cues whose covariance is taken. Only the brightness needs the others.
pub(super) const COVARIED: [Cue; 4] = [Cue::Value, Cue::Peak, Cue::Cross, Cue::Slope];
pub(super) const ALL_CUES: usize = 7;

/// Gives `out` the first `N` cues of `len` pixels of a plane, from `start` on.
pub(super) fn measure<const N: usize>(
    level: Level,
    plane: &[i16],
    width: usize,
    start: usize,
    len: usize,
    out: &mut Planes<i16>,
) {
    out.reshape(len.next_multiple_of(STEP), 1, N);
    let mut planes = out.iter_mut();
    let out: [_; N] = std::array::from_fn(|_| planes.next().expect("reshaped to N planes"));
    let rows = [start - width - 1, start - 1, start + width - 1].map(|at| &plane[at..]);
    dispatch!(level, simd => measure_rows(simd, rows, out));
}

#[simd]
fn measure_rows<S: Simd, const N: usize>(_: S, rows: [&[i16]; 3], mut out: [&mut [i16]; N]) {
    for at in (0..out[0].len()).step_by(STEP) {
        let window = |row: usize| -> &[i16; STEP + 2] {
            rows[row][at..].first_chunk().expect("planes have slack")
        };
        let (above, level, below) = (window(0), window(1), window(2));
        let mut cues = [[0; STEP]; N];
        for i in 0..STEP {
            let c = level[i + 1];
            let [e, n, w, s] = [c - level[i + 2], c - above[i + 1], c - level[i], c - below[i + 1]];
            let [ne, nw, sw, se] = [c - above[i + 2], c - above[i], c - below[i], c - below[i + 2]];
            // Halved before they are added, as the sum of all eight could overflow.
            let mean = |sides: i16, corners: i16| ((sides >> 1) + (corners >> 1) + 2) >> 2;
            let (sides, corners) = (e + n + w + s, ne + nw + sw + se);
            let (across, down) = (e.abs() + w.abs(), n.abs() + s.abs());
            let all: [_; ALL_CUES] = [
                c,
                mean(sides, corners),
                mean(sides, -corners),
                ((e - w).abs() + (n - s).abs() + 2) >> 2,
                mean(across + down, ne.abs() + nw.abs() + sw.abs() + se.abs()),
                across >> 1,
                down >> 1,
            ];
            cues.iter_mut().zip(all).for_each(|(cue, value)| cue[i] = value);
        }
        for (out, cue) in out.iter_mut().zip(&cues) {
            out[at..][..STEP].copy_from_slice(cue);
        }
    }
}

/// The bins of a contrast.
pub(super) const SIZE_BINS: u16 = 16;

/// About `2 log2(1 + gain * contrast)` in levels, rounded down: a float's exponent and next bit.
#[inline(always)]
pub(super) fn size_bin(contrast: i16, gain: f32) -> u16 {
    let size = 1.0 + f32::from(contrast) * (gain / f32::from(UNIT));
    (((size.to_bits() >> 22) as u16).wrapping_sub(2 * 127)).min(SIZE_BINS - 1)
}

/// The bins of a colour channel. Zero is in the middle one.
pub(super) const COLOUR_BINS: u16 = 512;

/// One bin for each level.
#[inline(always)]
pub(super) fn level_bin(value: i16) -> u16 {
    centred((value + UNIT / 2) >> UNIT.ilog2())
}

/// An opponent channel as a share of the brightness, from -2 to 2.
#[inline(always)]
pub(super) fn hue_bin(value: i16, brightness: i16) -> u16 {
    let share = f32::from(value) / f32::from(brightness.max(0) + UNIT);
    centred(nearest(f32::from(COLOUR_BINS / 4) * share.clamp(-2.0, 2.0)))
}

#[inline(always)]
fn centred(bin: i16) -> u16 {
    (bin + COLOUR_BINS as i16 / 2).clamp(0, COLOUR_BINS as i16 - 1) as u16
}
