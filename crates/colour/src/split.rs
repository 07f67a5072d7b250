//! From interleaved samples to planes.
//!
//! In three consecutive 16-byte blocks of RGB, one band's samples never fall on the same place
//! within a block. So two blends gather them into one block, and one shuffle puts them in order.
//! That holds for samples of any size, which is why this works on bytes.

use crate::{Element, Level, Planes, Rect};
use fearless_simd::{dispatch, prelude::*, u8x16, u8x32};
use fearless_simd_macros::simd;

const BLOCK: usize = 16;

/// Bytes of each plane that one step makes.
const STEP: usize = 2 * BLOCK;

/// Copies `rect` out of an image of that `width` and number of `bands`.
pub(crate) fn split<T: Element>(
    level: Level,
    samples: &[T],
    width: usize,
    bands: usize,
    rect: Rect,
    out: &mut Planes<T>,
) {
    out.reshape(rect.width, rect.height, bands);
    let rows =
        || rect.rows().map(|y| &samples[(y * width + rect.x) * bands..][..rect.width * bands]);
    if bands == 3 && rect.width * size_of::<T>() >= STEP {
        let mut planes = out.iter_mut().map(bytemuck::cast_slice_mut);
        let planes = std::array::from_fn(|_| planes.next().expect("reshaped to three planes"));
        let rows = rows().map(bytemuck::cast_slice);
        return dispatch!(level, simd => split_rgb(simd, const { places(size_of::<T>()) }, rows, planes));
    }
    for (band, plane) in out.iter_mut().enumerate() {
        for (row, out) in rows().zip(plane.chunks_exact_mut(rect.width.max(1))) {
            if bands == 1 {
                out.copy_from_slice(row);
            } else {
                out.iter_mut()
                    .zip(row.chunks_exact(bands))
                    .for_each(|(out, pixel)| *out = pixel[band]);
            }
        }
    }
}

/// For each band: the block that has it at each place, and the place of each of its bytes.
type Places = [[[u8; BLOCK]; 2]; 3];

const fn places(size: usize) -> Places {
    let (mut places, mut byte) = ([[[0; BLOCK]; 2]; 3], 0);
    while byte < 3 * BLOCK {
        let (band, pixel) = (byte / size % 3, byte / size / 3);
        places[band][0][byte % BLOCK] = (byte / BLOCK) as u8;
        places[band][1][pixel * size + byte % size] = (byte % BLOCK) as u8;
        byte += 1;
    }
    places
}

#[simd]
fn split_rgb<'a, S: Simd>(
    simd: S,
    places: Places,
    rows: impl Iterator<Item = &'a [u8]>,
    planes: [&mut [u8]; 3],
) {
    let zero = u8x32::splat(simd, 0);
    let mut tables = [(zero.simd_eq(0), zero.simd_eq(0), zero); 3];
    for (table, [blocks, order]) in tables.iter_mut().zip(&places) {
        let blocks = u8x32::block_splat(u8x16::from_slice(simd, blocks));
        *table = (
            blocks.simd_eq(0),
            blocks.simd_eq(1),
            u8x32::block_splat(u8x16::from_slice(simd, order)),
        );
    }
    let [red, green, blue] = planes;
    for (y, row) in rows.enumerate() {
        let len = row.len() / 3;
        let mut outs =
            [&mut red[y * len..][..len], &mut green[y * len..][..len], &mut blue[y * len..][..len]];
        for step in 0..len.div_ceil(STEP) {
            // The last step overlaps the one before it.
            let at = (step * STEP).min(len - STEP);
            let source = &row[3 * at..][..3 * STEP];
            let mut blocks = [zero; 3];
            for (i, block) in blocks.iter_mut().enumerate() {
                let low = u8x16::from_slice(simd, &source[i * BLOCK..][..BLOCK]);
                *block = low.combine(u8x16::from_slice(simd, &source[(i + 3) * BLOCK..][..BLOCK]));
            }
            for (out, (in_first, in_second, order)) in outs.iter_mut().zip(tables) {
                let gathered = in_first.select(blocks[0], in_second.select(blocks[1], blocks[2]));
                gathered.swizzle_dyn_within_blocks(order).store_slice(&mut out[at..][..STEP]);
            }
        }
    }
}
