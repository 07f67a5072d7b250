//! From eight rows of relations to one row of codes.
//!
//! A relation is a number under 4, so a byte shuffle can look up its symbol, already multiplied by
//! its weight. Four symbols fit in a byte, which leaves one widening step for every eight.

use crate::Rule;
use chromarank_colour::Level;
use chromarank_order::Relation;
use fearless_simd::{dispatch, prelude::*, u8x16};
use fearless_simd_macros::simd;

/// Rows are worked in multiples of this, the bytes in the widest vector.
pub(crate) const STEP: usize = 64;

/// Where one neighbour's relations are, and which end of each pair is the centre.
#[derive(Clone, Copy)]
pub(crate) enum Side<'a> {
    CentreFirst(&'a [u8]),
    CentreSecond(&'a [u8]),
}

/// Writes the codes of up to eight neighbours. The length of `codes` is a multiple of [`STEP`].
pub(crate) fn pack(level: Level, rule: Rule, sides: &[Side], codes: &mut [u16]) {
    let (Side::CentreFirst(filler) | Side::CentreSecond(filler)) = sides[0];
    let (mut rows, mut symbols) = ([filler; 8], [[0; 16]; 8]);
    for (i, side) in sides.iter().enumerate() {
        for relation in Relation::ALL {
            let centre;
            (rows[i], centre) = match *side {
                Side::CentreFirst(row) => (row, relation),
                Side::CentreSecond(row) => (row, relation.reversed()),
            };
            symbols[i][relation as usize] = rule.symbol(centre) * rule.base().pow(i as u32 % 4);
        }
    }
    let high_weight = u16::from(rule.base()).pow(4);
    dispatch!(level, simd => pack_rows(simd, rows, &symbols, high_weight, codes));
}

#[simd]
fn pack_rows<S: Simd>(
    simd: S,
    rows: [&[u8]; 8],
    symbols: &[[u8; 16]; 8],
    high_weight: u16,
    codes: &mut [u16],
) {
    let lanes = S::u8s::LEN;
    let mut tables = [S::u8s::splat(simd, 0); 8];
    let mut steps: [&[[u8; STEP]]; 8] = [&[]; 8];
    let codes = codes.as_chunks_mut::<STEP>().0;
    for i in 0..8 {
        tables[i] = S::u8s::block_splat(u8x16::from_slice(simd, &symbols[i]));
        steps[i] = &rows[i].as_chunks().0[..codes.len()];
    }
    // One index for all rows lets the bounds checks go.
    for step in 0..codes.len() {
        for at in (0..STEP).step_by(lanes) {
            let mut halves = [S::u8s::splat(simd, 0); 2];
            for i in 0..8 {
                let relations = S::u8s::from_slice(simd, &steps[i][step][at..at + lanes]);
                halves[i / 4] += tables[i].swizzle_dyn_within_blocks(relations);
            }
            let (low, high) = (halves[0].widen(), halves[1].widen());
            let (first, second) = codes[step][at..at + lanes].split_at_mut(lanes / 2);
            (low.0 + high.0 * high_weight).store_slice(first);
            (low.1 + high.1 * high_weight).store_slice(second);
        }
    }
}
