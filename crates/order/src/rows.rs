//! The orders on rows.
//!
//! Each comparison is written once, without branches, for a fixed number of bands. The compiler
//! turns the loop around it into vector code for each SIMD level.

use crate::{Element, Level, Order, Relation};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

impl Order {
    /// Fills `out` with the bits of the [`Relation`] at each position of two rows.
    ///
    /// `rows(band)` gives that band of the first row and of the second.
    ///
    /// # Panics
    /// If a row is shorter than `out`, or a Loewner order is not given three bands.
    pub fn compare_rows<'a, T: Element>(
        self,
        level: Level,
        bands: usize,
        rows: impl Fn(usize) -> [&'a [T]; 2],
        out: &mut [u8],
    ) {
        match (self, bands) {
            (_, 3) => self.compare_bands::<T, 3>(level, std::array::from_fn(rows), out),
            (Self::Loewner | Self::LoewnerBeyond(_), _) => panic!("the cone has three dimensions"),
            _ => {
                self.compare_bands(level, [rows(0)], out);
                (1..bands).for_each(|band| self.refine(level, rows(band), out));
            }
        }
    }

    fn compare_bands<T: Element, const N: usize>(
        self,
        level: Level,
        rows: [[&[T]; 2]; N],
        out: &mut [u8],
    ) {
        match self {
            Self::Product => run(level, rows, out, product),
            Self::ProductBeyond(margin) => run(level, rows, out, beyond(T::from_f64(margin))),
            Self::Lexicographic => run(level, rows, out, lexicographic),
            Self::Loewner => Self::LoewnerBeyond(0.0).compare_bands(level, rows, out),
            Self::LoewnerBeyond(margin) => run(level, rows, out, cone(margin)),
        }
    }

    /// Takes one more band into account.
    fn refine<T: Element>(self, level: Level, [u, v]: [&[T]; 2], out: &mut [u8]) {
        let mut next = [0; 1024];
        for (run, out) in out.chunks_mut(next.len()).enumerate() {
            let start = run * next.len();
            self.compare_bands(level, [[&u[start..], &v[start..]]], &mut next[..out.len()]);
            let keeps_decided = self == Self::Lexicographic;
            for (out, next) in out.iter_mut().zip(&next) {
                let decided = keeps_decided & (*out != Relation::Equal as u8);
                *out &= if decided { u8::MAX } else { *next };
            }
        }
    }
}

fn run<T: Element, const N: usize>(
    level: Level,
    rows: [[&[T]; 2]; N],
    out: &mut [u8],
    compare: impl Fn([[T; 2]; N]) -> [bool; 2] + Copy,
) {
    dispatch!(level, simd => run_with(simd, rows, out, compare));
}

#[simd]
fn run_with<S: Simd, T: Element, const N: usize>(
    _: S,
    rows: [[&[T]; 2]; N],
    out: &mut [u8],
    compare: impl Fn([[T; 2]; N]) -> [bool; 2],
) {
    let mut rows = rows;
    for [u, v] in &mut rows {
        (*u, *v) = (&u[..out.len()], &v[..out.len()]);
    }
    #[expect(clippy::needless_range_loop, reason = "one index lets the bounds checks go")]
    for i in 0..out.len() {
        let mut pairs = [[T::default(); 2]; N];
        for (pair, [u, v]) in pairs.iter_mut().zip(&rows) {
            *pair = [u[i], v[i]];
        }
        let [forwards, backwards] = compare(pairs);
        out[i] = u8::from(forwards) | u8::from(backwards) << 1;
    }
}

#[inline(always)]
fn product<T: Element, const N: usize>(bands: [[T; 2]; N]) -> [bool; 2] {
    bands.iter().fold([true; 2], |[ge, le], [u, v]| [ge & (u >= v), le & (u <= v)])
}

fn beyond<T: Element, const N: usize>(margin: T) -> impl Fn([[T; 2]; N]) -> [bool; 2] + Copy {
    #[inline(always)]
    move |bands| {
        bands.iter().fold([true; 2], |[above, below], &[u, v]| {
            [above & (u.minus(v) > margin), below & (v.minus(u) > margin)]
        })
    }
}

#[inline(always)]
fn lexicographic<T: Element, const N: usize>(bands: [[T; 2]; N]) -> [bool; 2] {
    bands
        .iter()
        .rfold([true; 2], |[ge, le], [u, v]| [(u >= v) & ((u > v) | ge), (u <= v) & ((u < v) | le)])
}

fn cone<T: Element, const N: usize>(margin: f64) -> impl Fn([[T; 2]; N]) -> [bool; 2] + Copy {
    #[inline(always)]
    move |bands| {
        let difference = |band: usize| bands[band % N][0].into() - bands[band % N][1].into();
        let (dx, dy, dz) = (difference(0), difference(1), difference(2));
        let height = dz.abs() - margin;
        let inside = height * height.abs() >= dx * dx + dy * dy;
        [inside & (dz >= 0.0), inside & (dz <= 0.0)]
    }
}
