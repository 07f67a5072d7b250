//! Laying one thumbnail over another.

use crate::anchor::Anchor;
use crate::grid::{Grid, SIDE, add_scaled};

const MIDDLE: f32 = (SIDE - 1) as f32 / 2.0;

/// How far an edge may move, as a share of the side. Cutting a tenth from both ends moves each by
/// an eighth of what is left; the rest allows for the error of the anchors.
const CROP: f32 = 0.17;

/// Where the cells of one thumbnail lie in another, counting from the middle of each.
#[derive(Clone, Copy)]
pub(crate) struct Alignment {
    transposed: bool,
    /// Negative in a mirror.
    scale: [f32; 2],
    shift: [f32; 2],
}

impl Alignment {
    /// The one that takes `a` to `b`, unless that needs more than a slight crop.
    pub(crate) fn between(a: &Anchor, b: &Anchor) -> Option<Self> {
        let transposed = a.is_tall() != b.is_tall();
        let turn = |[x, y]: [f32; 2]| if transposed { [y, x] } else { [x, y] };
        let scale = [0, 1].map(|i| turn(b.span)[i] / a.span[i]);
        let shift = [0, 1].map(|i| turn(b.from)[i] - MIDDLE - scale[i] * (a.from[i] - MIDDLE));
        let moved = |i: usize| (scale[i].abs() - 1.0).abs() / 2.0 + shift[i].abs() / SIDE as f32;
        (moved(0) < CROP && moved(1) < CROP).then_some(Self { transposed, scale, shift })
    }

    /// Off by so many cells of the first thumbnail.
    pub(crate) fn shifted(self, cells: [f32; 2]) -> Self {
        Self { shift: [0, 1].map(|i| self.shift[i] + self.scale[i] * cells[i]), ..self }
    }

    /// The second thumbnail on the cells of the first, by cubic interpolation.
    pub(crate) fn warp(&self, second: &Grid) -> Grid {
        let resample = |grid: &Grid, axis: usize| {
            grid.mix_rows(|cell| {
                let at = (cell as f32 - MIDDLE) * self.scale[axis] + self.shift[axis] + MIDDLE;
                if !(-0.5..SIDE as f32 - 0.5).contains(&at) {
                    return (0, [f32::NAN; 4]);
                }
                let next = (at + 1.0) as isize;
                let (s, t) = (next as f32 - at, at + 1.0 - next as f32);
                let (before, after) = (-0.75 * t * s * s, -0.75 * s * t * t);
                let ease = t * t * (3.0 - 2.0 * t);
                (next - 2, [before, 1.0 - ease - after, ease - before, after])
            })
        };
        let columns =
            if self.transposed { resample(second, 0) } else { resample(&second.transposed(), 0) };
        resample(&columns.transposed(), 1)
    }

    /// After one Gauss-Newton step that brings `warped` nearer to `first` (Lucas and Kanade).
    pub(crate) fn refined(self, first: &Grid, warped: &Grid) -> Self {
        // More than the usual half, as a central difference underrates the slope of fine detail.
        let (dx, dy) = (warped.across([-0.6, 0.0, 0.6]), warped.down([-0.6, 0.0, 0.6]));
        let places: [f32; SIDE] = std::array::from_fn(|cell| cell as f32 - MIDDLE);
        let wider = Grid::from_fn(|x, y| dx.0[y][x] * places[x]);
        let taller = Grid::from_fn(|x, y| dy.0[y][x] * places[y]);
        let terms = [&dx, &dy, &wider, &taller, &first.zip(warped, |a, b| a - b)];
        let mut system = [[0.0; 5]; 4];
        for i in 0..4 {
            system[i] =
                std::array::from_fn(|j| if j < i { system[j][i] } else { terms[i].dot(terms[j]) });
        }
        for i in 0..4 {
            let pivot = system[i].map(|value| value / system[i][i]);
            for row in &mut system {
                let weight = -row[i];
                add_scaled(row, weight, &pivot);
            }
            system[i] = pivot;
        }
        let [x, y, width, height] = system.map(|row| row[4]);
        Self {
            scale: [self.scale[0] * (1.0 + width), self.scale[1] * (1.0 + height)],
            ..self.shifted([x, y])
        }
    }
}
