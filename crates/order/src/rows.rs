//! The orders on rows. Each is written once, for vectors of any type and width.

use crate::lane::Verdicts;
use crate::{Lane, Level, Order, Relation};
use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::any::TypeId;

/// Pixels compared in one go: the bytes in the widest vector. A shorter tail is done one by one.
const STEP: usize = 64;

/// Each band of two rows.
type Rows<'a, T, const N: usize> = [[&'a [T]; 2]; N];

impl Order {
    /// Fills `out` with the bits of the [`Relation`] at each position of two rows.
    ///
    /// `rows(band)` gives that band of the first row and of the second.
    ///
    /// # Panics
    /// If a row is shorter than `out`, or a Loewner order is not given three bands.
    pub fn compare_rows<'a, T: Lane>(
        self,
        level: Level,
        bands: usize,
        rows: impl Fn(usize) -> [&'a [T]; 2],
        out: &mut [u8],
    ) {
        let (whole, tail) = out.as_chunks_mut::<STEP>();
        let done = whole.len() * STEP;
        for (i, relation) in (done..).zip(tail) {
            let pixel =
                |side: usize| (0..bands).map(|band| rows(band)[side][i]).collect::<Vec<_>>();
            *relation = self.compare(&pixel(0), &pixel(1)) as u8;
        }
        match (self, bands) {
            (Self::Loewner, 3) => cone(level, std::array::from_fn(rows), 0.0, whole),
            (Self::LoewnerBeyond(margin), 3) => {
                cone(level, std::array::from_fn(rows), margin, whole)
            }
            (Self::Loewner | Self::LoewnerBeyond(_), _) => panic!("the cone has three dimensions"),
            (_, 3) => {
                dispatch!(level, simd => by_band::<_, T, 3>(simd, self, std::array::from_fn(rows), whole))
            }
            _ => {
                dispatch!(level, simd => by_band(simd, self, [rows(0)], whole));
                (1..bands).for_each(|band| self.refine(level, rows(band), whole));
            }
        }
    }

    /// Takes one more band into account.
    fn refine<T: Lane>(self, level: Level, [u, v]: [&[T]; 2], out: &mut [[u8; STEP]]) {
        let mut next = [[0; STEP]; 16];
        let keeps_decided = self == Self::Lexicographic;
        for (run, out) in out.chunks_mut(next.len()).enumerate() {
            let start = run * next.len() * STEP;
            dispatch!(level, simd => by_band(simd, self, [[&u[start..], &v[start..]]], &mut next[..out.len()]));
            for (out, next) in out.as_flattened_mut().iter_mut().zip(next.as_flattened()) {
                let decided = keeps_decided & (*out != Relation::Equal as u8);
                *out &= if decided { u8::MAX } else { *next };
            }
        }
    }
}

/// The orders that look at one band at a time.
#[simd]
fn by_band<S: Simd, T: Lane, const N: usize>(
    simd: S,
    order: Order,
    rows: Rows<T, N>,
    out: &mut [[u8; STEP]],
) {
    let load = T::Vector::<S>::from_slice;
    match order {
        Order::ProductBeyond(margin) => {
            let margin = T::Vector::<S>::splat(simd, T::from_f64(margin));
            in_every_band(
                simd,
                rows,
                out,
                #[inline(always)]
                |u, v| {
                    [
                        T::minus_lanes::<S>(u, v).simd_gt(margin),
                        T::minus_lanes::<S>(v, u).simd_gt(margin),
                    ]
                },
            );
        }
        Order::Lexicographic if N > 1 => sweep::<S, T, T, N>(
            simd,
            rows,
            out,
            load,
            #[inline(always)]
            |bands| {
                let [u, v] = bands[N - 1];
                let [mut ge, mut le] = [u.simd_ge(v), u.simd_le(v)];
                for &[u, v] in bands[..N - 1].iter().rev() {
                    [ge, le] =
                        [u.simd_gt(v) | (u.simd_eq(v) & ge), u.simd_lt(v) | (u.simd_eq(v) & le)];
                }
                [ge, le]
            },
        ),
        _ => in_every_band(
            simd,
            rows,
            out,
            #[inline(always)]
            |u, v| [u.simd_ge(v), u.simd_le(v)],
        ),
    }
}

#[inline(always)]
fn in_every_band<S: Simd, T: Lane, const N: usize>(
    simd: S,
    rows: Rows<T, N>,
    out: &mut [[u8; STEP]],
    test: impl Fn(T::Vector<S>, T::Vector<S>) -> Verdicts<T, S>,
) {
    sweep::<S, T, T, N>(
        simd,
        rows,
        out,
        T::Vector::<S>::from_slice,
        #[inline(always)]
        |bands| {
            let mut all = test(bands[0][0], bands[0][1]);
            for &[u, v] in &bands[1..] {
                let [forwards, backwards] = test(u, v);
                all = [all[0] & forwards, all[1] & backwards];
            }
            all
        },
    );
}

fn cone<T: Lane>(level: Level, rows: Rows<T, 3>, margin: f64, out: &mut [[u8; STEP]]) {
    if TypeId::of::<T>() == TypeId::of::<i16>() && f64::from(margin as i16) == margin {
        let rows = rows.map(|pair| pair.map(bytemuck::cast_slice));
        dispatch!(level, simd => short_cone(simd, rows, margin as i16, out));
    } else {
        dispatch!(level, simd => float_cone(simd, rows, margin, out));
    }
}

#[inline(always)]
fn widened<S: Simd, T: Lane>(simd: S, values: &[T]) -> S::f64s {
    S::f64s::from_fn(
        simd,
        #[inline(always)]
        |i| values[i].into(),
    )
}

#[simd]
fn float_cone<S: Simd, T: Lane>(simd: S, rows: Rows<T, 3>, margin: f64, out: &mut [[u8; STEP]]) {
    sweep::<S, T, f64, 3>(
        simd,
        rows,
        out,
        widened,
        #[inline(always)]
        |[x, y, z]| {
            let (dx, dy, dz) = (x[0] - x[1], y[0] - y[1], z[0] - z[1]);
            let height = dz.abs() - margin;
            let inside = (height * height.abs()).simd_ge(dx * dx + dy * dy);
            [inside & dz.simd_ge(0.0), inside & dz.simd_le(0.0)]
        },
    );
}

/// The squares need 32 bits. One instruction multiplies and adds neighbouring lanes, which gives
/// the sum for two pixels. Masking the odd lanes gives that of the first, and so of the second.
#[simd]
fn short_cone<S: Simd>(simd: S, rows: Rows<i16, 3>, margin: i16, out: &mut [[u8; STEP]]) {
    let even: S::i16s = S::i32s::splat(simd, 0xFFFF).bitcast();
    let load = S::i16s::from_slice;
    sweep::<S, i16, i16, 3>(
        simd,
        rows,
        out,
        load,
        #[inline(always)]
        |[x, y, z]| {
            let (dx, dy, dz) = (x[0] - x[1], y[0] - y[1], z[0] - z[1]);
            let height = dz.abs() - margin;
            let both = height.pairwise_dot_product(height)
                - dx.pairwise_dot_product(dx)
                - dy.pairwise_dot_product(dy);
            let first = height.pairwise_dot_product(height & even)
                - dx.pairwise_dot_product(dx & even)
                - dy.pairwise_dot_product(dy & even);
            // Each pixel's lane takes the top half, and so the sign, of its own sum.
            let (first, second): (S::i16s, S::i16s) =
                ((first >> 16).bitcast(), (both - first).bitcast());
            let inside = ((first & even) | (second & !even) | height).simd_gt(-1);
            [inside & dz.simd_gt(-1), inside & dz.simd_lt(1)]
        },
    );
}

/// Loads rows of `T` as vectors of `V`, tests them, and stores the relations.
#[inline(always)]
fn sweep<S: Simd, T: Lane, V: Lane, const N: usize>(
    simd: S,
    rows: Rows<T, N>,
    out: &mut [[u8; STEP]],
    load: impl Fn(S, &[T]) -> V::Vector<S>,
    test: impl Fn([[V::Vector<S>; 2]; N]) -> Verdicts<V, S>,
) {
    let mut steps: [[&[[T; STEP]]; 2]; N] = [[&[]; 2]; N];
    for (steps, [u, v]) in steps.iter_mut().zip(rows) {
        *steps = [&u.as_chunks().0[..out.len()], &v.as_chunks().0[..out.len()]];
    }
    let lanes = V::Vector::<S>::LEN;
    // One index for all rows lets the bounds checks go.
    for step in 0..out.len() {
        for at in (0..STEP).step_by(S::u8s::LEN) {
            let [forwards, backwards] = V::narrowed::<S>(
                at,
                #[inline(always)]
                |at| {
                    let mut bands = [[V::Vector::<S>::splat(simd, V::default()); 2]; N];
                    for (band, [u, v]) in bands.iter_mut().zip(&steps) {
                        *band = [
                            load(simd, &u[step][at..at + lanes]),
                            load(simd, &v[step][at..at + lanes]),
                        ];
                    }
                    test(bands)
                },
            );
            let bits = (forwards.to_vector() & 1) | (backwards.to_vector() & 2);
            bits.bitcast::<S::u8s>().store_slice(&mut out[step][at..at + S::u8s::LEN]);
        }
    }
}
