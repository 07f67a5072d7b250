//! What saving as JPEG loses, for any depth and number of bands.
//!
//! No file is made. An encoder would take only 8-bit grey or RGB, and spend most of its time on
//! coding that loses nothing.

use super::canvas::Canvas;
use chromarank_colour::Level;
use fearless_simd::{dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;
use std::array::from_fn;
use std::sync::LazyLock;

type Block = [[f32; 8]; 8];

/// The steps of quantisation at quality 50, from the standard's tables K.1 and K.2.
const LUMA: [[u8; 8]; 8] = [
    [16, 11, 10, 16, 24, 40, 51, 61],
    [12, 12, 14, 19, 26, 58, 60, 55],
    [14, 13, 16, 24, 40, 57, 69, 56],
    [14, 17, 22, 29, 51, 87, 80, 62],
    [18, 22, 37, 56, 68, 109, 103, 77],
    [24, 35, 55, 64, 81, 104, 113, 92],
    [49, 64, 78, 87, 103, 121, 120, 101],
    [72, 92, 95, 98, 112, 100, 103, 99],
];
const CHROMA: [[u8; 8]; 8] = [
    [17, 18, 24, 47, 99, 99, 99, 99],
    [18, 21, 26, 66, 99, 99, 99, 99],
    [24, 26, 56, 99, 99, 99, 99, 99],
    [47, 66, 99, 99, 99, 99, 99, 99],
    [99; 8],
    [99; 8],
    [99; 8],
    [99; 8],
];

/// The orthonormal cosine transform, and its transpose.
static COSINES: LazyLock<[Block; 2]> = LazyLock::new(|| {
    let cosine = |wave: usize, at: usize| match wave {
        0 => 0.125_f32.sqrt(),
        _ => 0.5 * (std::f32::consts::PI * (wave * (2 * at + 1)) as f32 / 16.0).cos(),
    };
    [from_fn(|i| from_fn(|j| cosine(i, j))), from_fn(|i| from_fn(|j| cosine(j, i)))]
});

/// `quality` is from 50 to 100. Three bands are taken for RGB, whose colour is kept at half size.
pub(super) fn compress(canvas: &mut Canvas, quality: f32) {
    let (width, scale) = (canvas.width, 2.0 - quality / 50.0);
    let quantise = |plane: &mut [f32], width: usize, table: [[u8; 8]; 8]| {
        let steps = table.map(|row| row.map(|step| (f32::from(step) * scale).round().max(1.0)));
        dispatch!(Level::new(), simd => quantise(simd, plane, width, &steps))
    };
    let [red, green, blue] = &mut canvas.bands[..] else {
        return canvas.bands.iter_mut().for_each(|band| quantise(band, width, LUMA));
    };
    for ((r, g), b) in red.iter_mut().zip(&mut *green).zip(&mut *blue) {
        let luma = 0.299 * *r + 0.587 * *g + 0.114 * *b;
        (*r, *g, *b) = ((*r - luma) / 1.402, luma, (*b - luma) / 1.772);
    }
    quantise(green, width, LUMA);
    for chroma in [&mut *red, &mut *blue] {
        let mut half = halved(chroma, width);
        quantise(&mut half, width.div_ceil(2), CHROMA);
        enlarge(&half, chroma, width);
    }
    for ((r, g), b) in red.iter_mut().zip(green).zip(blue) {
        (*r, *g, *b) = (*g + 1.402 * *r, *g - 0.714_136 * *r - 0.344_136 * *b, *g + 1.772 * *b);
    }
}

/// Rounds the cosine transform of each whole block. A ragged edge stays as it is.
#[simd]
fn quantise<S: Simd>(simd: S, plane: &mut [f32], width: usize, steps: &Block) {
    let [forward, back] = &*COSINES;
    for rows in plane.chunks_exact_mut(8 * width) {
        for x in (0..width / 8).map(|block| 8 * block) {
            let block = from_fn(|y| *rows[y * width + x..].first_chunk().expect("it is whole"));
            let mut waves = product(simd, forward, &product(simd, &block, back));
            for (waves, steps) in waves.iter_mut().zip(steps) {
                let steps = f32x8::from_slice(simd, steps);
                ((f32x8::from_slice(simd, waves) / steps).round_ties_even() * steps)
                    .store_slice(waves);
            }
            for (y, row) in product(simd, back, &product(simd, &waves, forward)).iter().enumerate()
            {
                rows[y * width + x..][..8].copy_from_slice(row);
            }
        }
    }
}

#[inline(always)]
fn product<S: Simd>(simd: S, left: &Block, right: &Block) -> Block {
    let mut product = Block::default();
    for (out, left) in product.iter_mut().zip(left) {
        let mut sum = f32x8::splat(simd, 0.0);
        for (&factor, right) in left.iter().zip(right) {
            sum += f32x8::from_slice(simd, right) * factor;
        }
        sum.store_slice(out);
    }
    product
}

/// The mean of each two by two.
fn halved(plane: &[f32], width: usize) -> Vec<f32> {
    let mut half = Vec::with_capacity(plane.len() / 3);
    for rows in plane.chunks(2 * width) {
        let ((upper, odd), lower) = (rows[..width].as_chunks(), &rows[rows.len() - width..]);
        let pairs = upper.iter().zip(lower.as_chunks().0);
        half.extend(pairs.map(|([a, b], [c, d])| (a + b + c + d) / 4.0).chain(odd.iter().copied()));
    }
    half
}

/// Bilinear, as decoders do it.
fn enlarge(half: &[f32], plane: &mut [f32], width: usize) {
    let narrow = width.div_ceil(2);
    let row = |y: usize| &half[(y * narrow).min(half.len() - narrow)..][..narrow];
    let mut blend = vec![0.0; narrow + 2];
    for (y, out) in plane.chunks_exact_mut(width).enumerate() {
        let rows = row(y / 2).iter().zip(row((y / 2 + 2 * (y % 2)).saturating_sub(1)));
        blend[1..]
            .iter_mut()
            .zip(rows)
            .for_each(|(out, (near, far))| *out = 0.75 * near + 0.25 * far);
        (blend[0], blend[narrow + 1]) = (blend[1], blend[narrow]);
        let (pairs, odd) = out.as_chunks_mut();
        for (pair, [left, own, right]) in pairs.iter_mut().zip(blend.array_windows()) {
            *pair = [0.75 * own + 0.25 * left, 0.75 * own + 0.25 * right];
        }
        odd.fill(blend[narrow]);
    }
}
