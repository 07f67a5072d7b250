//! The features of single pixels: what enlarging every cue would give there.

use chromarank_texture::pyramid::CueStack;
use nalgebra::DMatrix;
use std::ops::Range;

/// One column for each pixel, with the cues of those `levels`.
pub(crate) fn features_at(
    cues: &CueStack,
    levels: Range<usize>,
    pixels: &[[usize; 2]],
) -> DMatrix<f32> {
    let count = levels.clone().map(|level| cues.level(level).len()).sum();
    let mut features = DMatrix::zeros(count, pixels.len());
    let mut taps: Vec<_> = pixels.iter().map(|pixel| pixel.map(Taps::at)).collect();
    let mut first = 0;
    for level in 0..levels.end {
        if level > 0 {
            let bounds = cues.brightness(level).bounds();
            for [across, down] in &mut taps {
                (*across, *down) = (across.coarser(bounds.width), down.coarser(bounds.height));
            }
        }
        if !levels.contains(&level) {
            continue;
        }
        // A cue at a time, since neighbouring pixels share the lines of one plane.
        for (feature, plane) in (first..).zip(cues.level(level)) {
            for (column, [across, down]) in taps.iter().enumerate() {
                let mut sum = 0.0;
                for (y, weight) in down.iter() {
                    let row = plane.row(y);
                    sum +=
                        weight * across.iter().map(|(x, it)| it * f32::from(row[x])).sum::<f32>();
                }
                features[(feature, column)] = sum;
            }
        }
        first += cues.level(level).len();
    }
    features
}

/// The two pixels of the next coarser level, of that `length`, that a pixel is enlarged from. The
/// first has three times the weight of the second.
pub(crate) fn parents(at: usize, length: usize) -> [usize; 2] {
    [at / 2, (at / 2 + 2 * (at % 2)).saturating_sub(1).min(length - 1)]
}

/// Along one axis, the weights of the pixels of a level that make one pixel of the image. However
/// often a level is enlarged, there are at most three.
#[derive(Clone, Copy)]
struct Taps {
    first: usize,
    count: usize,
    weights: [f32; 3],
}

impl Taps {
    fn at(first: usize) -> Self {
        Self { first, count: 1, weights: [1.0, 0.0, 0.0] }
    }

    fn coarser(self, length: usize) -> Self {
        let [near, far] = parents(self.first, length);
        let mut taps = Self { first: near.min(far), count: 0, weights: [0.0; 3] };
        for (at, weight) in self.iter() {
            for (parent, share) in parents(at, length).into_iter().zip([0.75, 0.25]) {
                taps.weights[parent - taps.first] += weight * share;
                taps.count = taps.count.max(parent - taps.first + 1);
            }
        }
        taps
    }

    fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        (self.first..).zip(self.weights[..self.count].iter().copied())
    }
}
