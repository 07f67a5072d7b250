//! `P` points on a circle, interpolated in exact arithmetic.
//!
//! The bilinear weights are rounded once to multiples of 2⁻¹⁶, and applied to differences from the
//! centre. For whole samples nothing else is ever rounded. So a flat image gives ties, a code does
//! not depend on where its pixel lies, and turns and mirrors only permute the points.

use crate::kernel::{Kernel, sized};
use crate::pack::{Side, pack};
use chromarank_colour::simd::map;
use chromarank_colour::{AnyPlanes, Planes};
use chromarank_order::Lane;
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use std::f64::consts::FRAC_PI_2;
use std::ops::{Add, Mul};

/// Centres worked at a time, so that the differences stay in the first cache.
const RUN: usize = 1024;
const WEIGHT_UNITS: f64 = 65536.0;

/// A pixel that a point is interpolated from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tap {
    right: isize,
    down: isize,
    weight: f64,
}

impl Tap {
    pub(crate) fn offset(self, width: usize) -> isize {
        self.down * width as isize + self.right
    }
}

/// The four taps of each point: nearest, farthest, then the other two.
pub(crate) fn taps(points: usize, radius: f64) -> Vec<[Tap; 4]> {
    let round = |value: f64, units: f64| (value * units).round() / units;
    // One function of a whole number gives every coordinate, so symmetric points match exactly.
    let sine = |steps: usize| {
        round(radius * (FRAC_PI_2 * steps as f64 / points as f64).sin(), 16.0 * WEIGHT_UNITS)
    };
    let ends = |at: f64| {
        let (near, share) = (at.trunc(), at.fract().abs());
        [(near, 1.0 - share), (if share > 0.0 { near + at.signum() } else { near }, share)]
    };
    let point = |i: usize| {
        let (quadrant, steps) = (4 * i / points, 4 * i % points);
        let (sin, cos) = (sine(steps), sine(points - steps));
        let (right, up) = [(cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos)][quadrant];
        [(0, 0), (1, 1), (0, 1), (1, 0)].map(|(across, down)| {
            let ((right, across), (down, along)) = (ends(right)[across], ends(-up)[down]);
            Tap {
                right: right as isize,
                down: down as isize,
                weight: round(across * along, WEIGHT_UNITS),
            }
        })
    };
    (0..points).map(point).collect()
}

/// Memory that the circle reuses from tile to tile.
#[derive(Default)]
pub(crate) struct Buffers {
    floats: AnyPlanes,
    differences: AnyPlanes,
    relations: [Vec<u8>; 8],
    eight: Vec<u16>,
}

trait Float: Lane + Add<Output = Self> + Mul<Output = Self> {
    const ZEROS: &[Self];
}

impl Float for f32 {
    const ZEROS: &[Self] = &[0.0; RUN];
}

impl Float for f64 {
    const ZEROS: &[Self] = &[0.0; RUN];
}

/// Writes the codes of the kernel's centres.
pub(crate) fn codes<T: Lane>(
    kernel: &Kernel<T>,
    points: &[[Tap; 4]],
    buffers: &mut Buffers,
    codes: &mut [u32],
) {
    // A byte times a weight needs 24 bits.
    let in_floats = if size_of::<T>() == 1 { codes_in::<T, f32> } else { codes_in::<T, f64> };
    in_floats(kernel, points, buffers, codes);
}

fn codes_in<T: Lane, F: Float>(
    kernel: &Kernel<T>,
    points: &[[Tap; 4]],
    buffers: &mut Buffers,
    codes: &mut [u32],
) {
    let Kernel { level, rule, planes, start, .. } = *kernel;
    let floats = F::planes(&mut buffers.floats);
    floats.reshape(planes.width(), planes.height(), planes.bands());
    for (band, floats) in floats.iter_mut().enumerate() {
        map(level, planes.plane(band), floats, |value| F::from_f64(value.into()));
    }
    let differences = F::planes(&mut buffers.differences);
    for (run, codes) in codes.chunks_mut(RUN).enumerate() {
        differences.reshape(codes.len(), 1, planes.bands());
        codes.fill(0);
        for (group, points) in points.chunks(8).enumerate() {
            for (taps, relations) in points.iter().zip(&mut buffers.relations) {
                let relations = sized(relations, codes.len());
                relate(kernel, taps, start + run * RUN, floats, differences, relations);
            }
            let sides = buffers.relations.each_ref().map(|row| Side::CentreSecond(row));
            let eight = sized(&mut buffers.eight, codes.len());
            pack(level, rule, &sides[..points.len()], eight);
            let weight = u32::from(rule.base()).pow(8 * group as u32);
            dispatch!(level, simd => add_weighted(simd, eight, weight, codes));
        }
    }
}

/// How one point stands to each centre from `at` on.
fn relate<T: Lane, F: Float>(
    kernel: &Kernel<T>,
    taps: &[Tap; 4],
    at: usize,
    floats: &Planes<F>,
    differences: &mut Planes<F>,
    out: &mut [u8],
) {
    let Kernel { level, order, planes, .. } = *kernel;
    let starts = taps.map(|tap| at.strict_add_signed(tap.offset(planes.width())));
    if taps[0].weight == 1.0 {
        let rows = |band| [&planes.padded(band)[starts[0]..], &planes.padded(band)[at..]];
        return order.compare_rows(level, planes.bands(), rows, out);
    }
    let weights = taps.map(|tap| F::from_f64(tap.weight));
    for (band, differences) in differences.iter_mut().enumerate() {
        let plane = floats.padded(band);
        let corners = starts.map(|start| &plane[start..]);
        dispatch!(level, simd => interpolate(simd, &plane[at..], corners, weights, differences));
    }
    order.compare_rows(level, planes.bands(), |band| [differences.plane(band), F::ZEROS], out);
}

#[simd]
fn interpolate<S: Simd, F: Float>(
    _: S,
    centre: &[F],
    corners: [&[F]; 4],
    weights: [F; 4],
    out: &mut [F],
) {
    let ([a, b, c, d], [wa, wb, wc, wd], n) = (corners, weights, out.len());
    let (centre, a, b, c, d) = (&centre[..n], &a[..n], &b[..n], &c[..n], &d[..n]);
    for i in 0..n {
        // Paired so that swapping the axes, which swaps `c` and `d`, cannot change a float sum.
        out[i] = (wa * (a[i] - centre[i]) + wb * (b[i] - centre[i]))
            + (wc * (c[i] - centre[i]) + wd * (d[i] - centre[i]));
    }
}

#[simd]
fn add_weighted<S: Simd>(_: S, eight: &[u16], weight: u32, codes: &mut [u32]) {
    for (code, &part) in codes.iter_mut().zip(eight) {
        *code += u32::from(part) * weight;
    }
}
