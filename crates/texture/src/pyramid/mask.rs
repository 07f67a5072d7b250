//! Which pixels count at each level, and how the others are kept out of every value.

use super::plane::Plane;
use super::resample::{enlarge, halve};
use chromarank_colour::Level;
use chromarank_colour::simd::nearest;

/// The weight of a pixel that counts.
const WHOLE: i16 = 1024;

/// The mask at one level.
pub(super) struct Mask {
    /// [`WHOLE`] where a pixel counts, and else 0.
    pub(super) weights: Plane,
    /// The weight that each pixel gathers from the finer level, and that from the coarser.
    from_finer: Plane,
    from_coarser: Plane,
}

impl Mask {
    /// That many levels. A pixel counts if any of the four below it does.
    pub(super) fn pyramid(simd: Level, flags: &[bool], width: usize, levels: usize) -> Vec<Self> {
        let of = |weights: Plane, from_finer| Self {
            from_coarser: weights.blank(),
            weights,
            from_finer,
        };
        let [weights] = Plane::combine(simd, [&Plane::of_rows(flags, width)], |[on]| [on * WHOLE]);
        let mut masks = vec![of(weights.clone(), weights)];
        for level in 1..levels {
            let finer = &mut masks[level - 1];
            let gathered = halve(simd, &finer.weights);
            let mut weights = gathered.blank();
            for y in 0..finer.weights.height {
                let start = weights.index(0, y / 2);
                let pairs = finer.weights.row(y).chunks(2).zip(&mut weights.values[start..]);
                pairs.for_each(|(pair, any)| *any |= pair[0] | pair[pair.len() - 1]);
            }
            let weights = weights.bordered();
            finer.from_coarser = enlarge(simd, &weights, &finer.weights);
            masks.push(of(weights, gathered));
        }
        masks
    }

    /// The plane with 0 where a pixel does not count.
    pub(super) fn apply(&self, simd: Level, plane: &Plane) -> Plane {
        let keep = |[value, weight]: [i16; 2]| [if weight > 0 { value } else { 0 }];
        let [kept] = Plane::combine(simd, [plane, &self.weights], keep);
        kept
    }

    /// Turns weighted sums that were resampled to this level into means of the pixels that count.
    pub(super) fn normalise(&self, simd: Level, sums: &Plane, was_halved: bool) -> Plane {
        let gathered = if was_halved { &self.from_finer } else { &self.from_coarser };
        let mean = |[sum, weight]: [i16; 2]| {
            [nearest(f32::from(sum) * f32::from(WHOLE) / f32::from(weight.max(WHOLE / 8)))]
        };
        let [means] = Plane::combine(simd, [sums, gathered], mean);
        means
    }

    /// Gives each pixel that does not count the mean of its neighbours that do, so that those have
    /// whole neighbourhoods.
    pub(super) fn fill(&self, simd: Level, band: &Plane) -> Plane {
        let total = |around: [i16; 9]| [around.iter().sum()];
        let [sums] = self.apply(simd, band).filter(simd, total);
        let [weights] = self.weights.filter(simd, total);
        let filled = |[value, own, sum, weight]: [i16; 4]| {
            let mean = nearest(f32::from(sum) * f32::from(WHOLE) / f32::from(weight.max(WHOLE)));
            [if own > 0 { value } else { mean }]
        };
        let [filled] = Plane::combine(simd, [band, &self.weights, &sums, &weights], filled);
        filled
    }
}
