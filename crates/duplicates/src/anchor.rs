//! Anchors: what a picture is looked up by.
//!
//! A bright spot and a dark one are opposite corners of a rectangle. Crops, resizing, mirrors and
//! quarter turns carry that rectangle along, so what it holds is the same in every copy.

use crate::grid::{Grid, SIDE};
use crate::thumbnail::Thumbnail;
use std::ops::Range;

/// The most anchors of a picture, and the most spots of each kind that they are made from.
const ANCHORS: usize = 40;
const SPOTS: usize = 12;

/// Spots stay this many cells from the edges, where a crop would take them.
const MARGIN: usize = 7;

/// A rectangle's sides, in cells. A thinner one holds too little to tell pictures apart.
const SIDES: Range<f32> = 7.0..32.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    /// Signs of the picture's twist, ∂²/∂x∂y, at 8 x 8 places in and around the rectangle.
    /// Lighting gradients and upright or level edges, which unrelated pictures share, have none.
    pub(crate) code: u64,
    /// The bright spot.
    pub(crate) from: [f32; 2],
    /// The way from there to the dark one.
    pub(crate) span: [f32; 2],
}

impl Anchor {
    /// The most bits in which the codes of two copies are expected to differ.
    pub(crate) const TOLERANCE: u32 = 12;

    /// Those of the strongest spots.
    pub(crate) fn all(thumbnail: &Thumbnail) -> Box<[Self]> {
        let smooth = thumbnail.grey(0.5).filter([1.0 / 3.0; 3], 3);
        let twist = smooth.filter([-0.5, 0.0, 0.5], 1);
        let [bright, dark] = spots(&smooth, &twist);
        let mut pairs = Vec::with_capacity(SPOTS * SPOTS);
        for (i, &(_, from)) in bright.iter().take(SPOTS).enumerate() {
            for (j, (_, to)) in dark.iter().take(SPOTS).enumerate() {
                let span = [to[0] - from[0], to[1] - from[1]];
                if span.iter().all(|side| SIDES.contains(&side.abs())) {
                    pairs.push(((i + 1) * (j + 1), Self { code: 0, from, span }));
                }
            }
        }
        pairs.sort_by_key(|&(rank, _)| rank);
        pairs
            .iter()
            .take(ANCHORS)
            .map(|&(_, pair)| Self { code: pair.read(&twist), ..pair })
            .collect()
    }

    pub(crate) fn is_tall(&self) -> bool {
        self.span[1].abs() > self.span[0].abs()
    }

    /// Reads from the bright corner, along the longer side first, which undoes any symmetry.
    fn read(&self, twist: &Grid) -> u64 {
        let [columns, rows] = [0, 1].map(|axis| {
            [-0.13, 0.05, 0.23, 0.41, 0.59, 0.77, 0.95, 1.13].map(|share| {
                let at =
                    (self.from[axis] + share * self.span[axis]).clamp(0.0, SIDE as f32 - 1.001);
                (at as u8 as usize, at - f32::from(at as u8))
            })
        });
        // Strides that scatter neighbours, which are alike, over the code.
        let strides = if self.is_tall() { [24, 27] } else { [27, 24] };
        let (mut code, sign) = (0, self.span[0] * self.span[1]);
        for (j, (y, down)) in rows.into_iter().enumerate() {
            let (above, below) = (&twist.0[y], &twist.0[y + 1]);
            let row: [f32; SIDE] =
                std::array::from_fn(|x| sign * (above[x] + down * (below[x] - above[x])));
            for (i, &(x, across)) in columns.iter().enumerate() {
                let is_positive = row[x] + across * (row[x + 1] - row[x]) > 0.0;
                code |= u64::from(is_positive) << ((i * strides[0] + j * strides[1]) % 64);
            }
        }
        code
    }
}

/// The strength and place of the bright spots and the dark ones, strongest first.
/// They are the peaks of the Hessian's determinant, which ignores straight edges.
fn spots(smooth: &Grid, twist: &Grid) -> [Vec<(f32, [f32; 2])>; 2] {
    let inner = MARGIN..SIDE - MARGIN;
    // Less the mean curvature, or a vignette would make every spot a bright one.
    let [xx, yy] =
        [smooth.across([1.0, -2.0, 1.0]), smooth.down([1.0, -2.0, 1.0])].map(|curvature| {
            let rows =
                curvature.0[inner.clone()].iter().map(|row| row[inner.clone()].iter().sum::<f32>());
            let mean = rows.sum::<f32>() / inner.len().pow(2) as f32;
            Grid::from_fn(|x, y| curvature.0[y][x] - mean)
        });
    let Grid(hessian) =
        Grid::from_fn(|x, y| xx.0[y][x] * yy.0[y][x] - twist.0[y][x] * twist.0[y][x]);
    let mut spots = [Vec::new(), Vec::new()];
    for y in inner.clone() {
        for x in inner.clone() {
            let peak = hessian[y][x];
            let near = |i: usize| hessian[y + i / 3 - 1][x + i % 3 - 1];
            if (0..9).fold(peak > 0.0, |is_peak, i| is_peak & (peak >= near(i))) {
                let vertex =
                    |a: f32, b: f32| 0.5 * (b - a) / (2.0 * peak - a - b).max(f32::MIN_POSITIVE);
                let place =
                    [x as f32 + vertex(near(3), near(5)), y as f32 + vertex(near(1), near(7))];
                spots[usize::from(xx.0[y][x] > 0.0)].push((peak, place));
            }
        }
    }
    spots.iter_mut().for_each(|spots| spots.sort_by(|a, b| b.0.total_cmp(&a.0)));
    spots
}
