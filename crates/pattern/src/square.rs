//! The eight neighbours on a square, with no interpolation.

use crate::kernel::{Kernel, sized};
use crate::pack::{STEP, Side, pack};
use chromarank_order::Lane;

/// How far the south-west, south, south-east and east neighbours lie along a plane. The other four
/// lie as far the other way.
pub(crate) fn forward_offsets(radius: usize, width: usize) -> [usize; 4] {
    [radius * width - radius, radius * width, radius * width + radius, radius]
}

/// Writes the codes of the kernel's centres.
///
/// The pair `(p, p + offset)` serves twice: as `p` against a forward neighbour, and as
/// `p + offset` against a backward one.
pub(crate) fn codes<T: Lane>(
    kernel: &Kernel<T>,
    radius: usize,
    relations: &mut [Vec<u8>; 8],
    codes: &mut [u16],
) {
    let Kernel { level, rule, order, planes, start } = *kernel;
    let offsets = forward_offsets(radius, planes.width());
    for (offset, pairs) in offsets.into_iter().zip(relations.iter_mut()) {
        let pairs = sized(pairs, (offset + codes.len()).next_multiple_of(STEP));
        let rows = |band| [&planes.padded(band)[start - offset..], &planes.padded(band)[start..]];
        order.compare_rows(level, planes.bands(), rows, pairs);
    }
    let forward = |i: usize| Side::CentreFirst(&relations[i][offsets[i]..]);
    let backward = |i: usize| Side::CentreSecond(&relations[i]);
    let sides = [
        forward(3),
        backward(0),
        backward(1),
        backward(2),
        backward(3),
        forward(0),
        forward(1),
        forward(2),
    ];
    pack(level, rule, &sides, codes);
}
