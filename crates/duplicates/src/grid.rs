//! Square grids of numbers, in which NaN is unknown.
//!
//! Sums run in a fixed order and nothing is fused, so every CPU gives the same bits.

use std::array::from_fn;

pub(crate) const SIDE: usize = 48;

#[derive(Clone)]
pub(crate) struct Grid(pub(crate) [[f32; SIDE]; SIDE]);

/// Adds `weight` times `values` to `sums`.
#[inline]
pub(crate) fn add_scaled(sums: &mut [f32], weight: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}

impl Grid {
    pub(crate) const ZERO: Self = Self([[0.0; SIDE]; SIDE]);

    #[inline]
    pub(crate) fn from_fn(value: impl Fn(usize, usize) -> f32) -> Self {
        let mut grid = Self::ZERO;
        for (y, row) in grid.0.iter_mut().enumerate() {
            (0..SIDE).for_each(|x| row[x] = value(x, y));
        }
        grid
    }

    #[inline]
    pub(crate) fn zip(&self, other: &Self, value: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_fn(|x, y| value(self.0[y][x], other.0[y][x]))
    }

    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn(|x, y| self.0[x][y])
    }

    /// Zero where either is unknown.
    pub(crate) fn known_in(&self, other: &Self) -> Self {
        self.zip(other, |own, other| if own.is_nan() | other.is_nan() { 0.0 } else { own })
    }

    pub(crate) fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; 16];
        let [a, b] = [self, other].map(|grid| grid.0.as_flattened().as_chunks::<16>().0);
        a.iter().zip(b).for_each(|(a, b)| (0..16).for_each(|i| sums[i] += a[i] * b[i]));
        sums.iter().sum()
    }

    /// Filters each row. The cells at the edges stand for those beyond.
    pub(crate) fn across(&self, [left, middle, right]: [f32; 3]) -> Self {
        let mut grid = Self::ZERO;
        for (out, row) in grid.0.iter_mut().zip(&self.0) {
            let mix =
                |a: usize, b: usize, c: usize| left * row[a] + middle * row[b] + right * row[c];
            (1..SIDE - 1).for_each(|x| out[x] = mix(x - 1, x, x + 1));
            (out[0], out[SIDE - 1]) = (mix(0, 0, 1), mix(SIDE - 2, SIDE - 1, SIDE - 1));
        }
        grid
    }

    /// Filters each column.
    pub(crate) fn down(&self, taps: [f32; 3]) -> Self {
        self.mix_rows(|y| (y as isize - 1, taps))
    }

    /// Filters both ways, so many times.
    pub(crate) fn filter(&self, taps: [f32; 3], times: usize) -> Self {
        (1..times).fold(self.across(taps).down(taps), |grid, _| grid.across(taps).down(taps))
    }

    /// Makes each row from `N` consecutive ones, given the first of them and their weights.
    #[inline]
    pub(crate) fn mix_rows<const N: usize>(
        &self,
        mix: impl Fn(usize) -> (isize, [f32; N]),
    ) -> Self {
        let mut grid = Self::ZERO;
        for (y, out) in grid.0.iter_mut().enumerate() {
            let (first, taps) = mix(y);
            let rows: [_; N] =
                from_fn(|i| &self.0[(first + i as isize).clamp(0, SIDE as isize - 1) as usize]);
            (0..SIDE).for_each(|x| out[x] = (0..N).map(|i| taps[i] * rows[i][x]).sum());
        }
        grid
    }
}
