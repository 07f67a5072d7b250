//! One number for each cell of a level.

use chromarank_colour::Rect;
use chromarank_texture::pyramid::Plane;

/// NaN marks a cell that does not count, and has no say in any other.
#[derive(Clone)]
pub(crate) struct Grid {
    pub(crate) width: usize,
    pub(crate) values: Vec<f32>,
}

impl Grid {
    /// A cue, with the mask of its level.
    pub(crate) fn of(plane: &Plane, mask: Option<&Plane>) -> Self {
        let bounds = plane.bounds();
        let mut values = Vec::with_capacity(bounds.area());
        bounds.rows().for_each(|y| values.extend(plane.row(y).iter().map(|&it| f32::from(it))));
        let mut grid = Self { width: bounds.width, values };
        mask.inspect(|mask| grid.hide(mask, bounds));
        grid
    }

    /// Marks the cells that do not count in that part of a mask.
    pub(crate) fn hide(&mut self, mask: &Plane, part: Rect) {
        for (row, y) in self.values.chunks_exact_mut(self.width).zip(part.rows()) {
            let cells = row.iter_mut().zip(&mask.row(y)[part.columns()]);
            cells.for_each(|(value, &flag)| *value = if flag > 0 { *value } else { f32::NAN });
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.values.len() / self.width)
    }

    pub(crate) fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    pub(crate) fn map(&self, f: impl Fn(f32) -> f32) -> Self {
        Self { width: self.width, values: self.values.iter().map(|&value| f(value)).collect() }
    }

    pub(crate) fn zip(&self, other: &Self, f: impl Fn(f32, f32) -> f32) -> Self {
        let pairs = self.values.iter().zip(&other.values);
        Self { width: self.width, values: pairs.map(|(&a, &b)| f(a, b)).collect() }
    }

    /// Each cell's neighbour at that offset, or the nearest that lies within the grid.
    pub(crate) fn shifted(&self, [across, down]: [isize; 2]) -> Self {
        let (bounds, mut values) = (self.bounds(), Vec::with_capacity(self.values.len()));
        let within = |at: usize, by, length: usize| at.saturating_add_signed(by).min(length - 1);
        for y in bounds.rows() {
            let row = self.row(within(y, down, bounds.height));
            let kept =
                &row[within(0, across, self.width)..=within(self.width - 1, across, self.width)];
            let (start, lost) = (values.len(), self.width - kept.len());
            values.resize(start + if across < 0 { lost } else { 0 }, kept[0]);
            values.extend_from_slice(kept);
            values.resize(start + self.width, kept[kept.len() - 1]);
        }
        Self { width: self.width, values }
    }

    /// The next coarser level, by the kernel (1, 3, 3, 1).
    pub(crate) fn halved(&self) -> Self {
        let Rect { width, height, .. } = self.bounds();
        let taps = |at: usize, length: usize| {
            [(0, 0.125), (1, 0.375), (2, 0.375), (3, 0.125)]
                .map(|(i, weight)| ((2 * at + i).saturating_sub(1).min(length - 1), weight))
        };
        let half = Rect::of_size(width.div_ceil(2), height.div_ceil(2));
        self.resampled(half, |x| taps(x, width), |y| taps(y, height))
    }

    /// A `part` of the level that is `times` as fine, interpolated bilinearly.
    pub(crate) fn enlarged(&self, times: usize, part: Rect) -> Self {
        let Rect { width, height, .. } = self.bounds();
        let taps = |at: usize, length: usize| {
            // In halves of a fine cell, so that the weights do not depend on where a tile starts.
            let middle = (2 * at + 1).saturating_sub(times);
            let (first, share) =
                (middle / (2 * times), (middle % (2 * times)) as f32 / (2 * times) as f32);
            [(first, 1.0 - share), ((first + 1).min(length - 1), share)]
        };
        self.resampled(part, |x| taps(x, width), |y| taps(y, height))
    }

    fn resampled<const N: usize>(
        &self,
        part: Rect,
        across: impl Fn(usize) -> [(usize, f32); N],
        down: impl Fn(usize) -> [(usize, f32); N],
    ) -> Self {
        let columns: Vec<_> = part.columns().map(across).collect();
        let sums = |grid: &Self| {
            let mut wide = Vec::with_capacity(part.width * self.bounds().height);
            for row in grid.values.chunks_exact(self.width) {
                let sum =
                    |taps: &[(usize, f32); N]| taps.iter().map(|&(x, it)| it * row[x]).sum::<f32>();
                wide.extend(columns.iter().map(sum));
            }
            let mut values = vec![0.0; part.area()];
            for (out, y) in values.chunks_exact_mut(part.width).zip(part.rows()) {
                for (y, weight) in down(y) {
                    let row = &wide[y * part.width..];
                    out.iter_mut().zip(row).for_each(|(out, value)| *out += weight * value);
                }
            }
            Self { width: part.width, values }
        };
        if !self.values.iter().fold(false, |any, value| any | value.is_nan()) {
            return sums(self);
        }
        let weights = sums(&self.map(|value| f32::from(!value.is_nan())));
        sums(&self.map(|value| if value.is_nan() { 0.0 } else { value }))
            .zip(&weights, |a, b| a / b)
    }
}

#[test]
fn resampling_is_bilinear_and_skips_cells_that_do_not_count() {
    let grid = Grid { width: 3, values: vec![0.0, 8.0, f32::NAN, 16.0, 24.0, f32::NAN] };
    let fine = grid.enlarged(2, Rect::of_size(6, 4));
    assert_eq!(fine.row(0)[..5], [0.0, 2.0, 6.0, 8.0, 8.0]);
    assert_eq!(fine.row(1)[..5], [4.0, 6.0, 10.0, 12.0, 12.0]);
    assert!(fine.row(3)[5].is_nan());
    assert_eq!(grid.enlarged(2, Rect::spanning(1..4, 1..2)).values, [6.0, 10.0, 12.0]);
    assert_eq!(grid.halved().values, [(3.0 * 8.0 + 4.0 * 16.0 + 3.0 * 24.0) / 14.0, 16.0]);
    assert_eq!(grid.map(|it| it.min(50.0)).shifted([1, -2]).values, [8.0, 50.0, 50.0].repeat(2));
    assert_eq!(grid.shifted([-1, 1]).values, [16.0, 16.0, 24.0, 16.0, 16.0, 24.0]);
}
