//! What the network is shown in training: features on one scale, changed as new pictures may be.
//!
//! A few strokes are easily learned by heart. So each example is relit, shifted as the training
//! pictures differ from each other, and given noise, which the coarse levels get most of.

use super::Examples;
use chromarank_learn::maths::product;
use chromarank_texture::pyramid::{CueKind, CueStack};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// The weight of each level against the next finer one.
const DECAY: f32 = 0.85;
/// The weight of a channel's value against the other cues.
const VALUE_WEIGHT: f32 = 3.0;
/// The deviation of the noise, where a feature of weight 1 has a deviation of 1.
const NOISE: f32 = 0.3;
/// The size of the shifts, against the differences between the training pictures.
const SHIFT: f32 = 0.8;
/// The share of the examples that are relit, and the deviation of their exposure.
const USUAL_LIGHT: (f32, f32) = (0.2, 0.25);
const VARIED_LIGHT: (f32, f32) = (0.6, 0.35);
/// The deviation of their tint, against their brightness.
const TINT: f32 = 0.1;
/// A cue that varies much less than this is mostly rounding, and must not be blown up.
pub(crate) const LEAST_VARIANCE: f32 = 4.0;
/// The examples that a picture needs of a class to show how it differs.
const ENOUGH: usize = 20;
/// The shifts and the noise are drawn once, and used many times.
const SHIFTS: usize = 512;
const NOISES: usize = 1 << 14;

/// How fast a cue changes with exposure: in proportion to its value, up to a limit.
#[derive(Clone, Copy)]
pub(crate) struct Slope {
    gain: f32,
    limit: f32,
}

pub(crate) fn exposure_slope(kind: CueKind) -> Slope {
    match kind {
        CueKind::Value(_) => Slope { gain: 1.0, limit: f32::INFINITY },
        // Sizes are linear near 0, and logarithms further on.
        CueKind::Size => Slope { gain: 0.7, limit: 165.0 },
        CueKind::Share => Slope { gain: 0.0, limit: 0.0 },
    }
}

impl Slope {
    #[inline(always)]
    pub(crate) fn at(self, value: f32) -> f32 {
        let slope = self.gain * value;
        if slope.abs() < self.limit { slope } else { self.limit.copysign(slope) }
    }
}

/// An input is a feature or a contrast: a channel's value less that at the coarsest level, or for
/// single pixels at the next one. The network could form a contrast itself, but it is small beside
/// its parts, and their noise would drown it.
pub(super) struct Inputs {
    /// The two features of each contrast.
    contrasts: Vec<[usize; 2]>,
    slopes: Vec<Slope>,
    /// Each opponent value's feature, its channel, and the feature of its brightness.
    tints: Vec<[usize; 3]>,
    means: DVector<f32>,
    scales: DVector<f32>,
    shifts: DMatrix<f32>,
    noise: Vec<f32>,
    relit: f32,
    exposure: f32,
}

impl Inputs {
    pub(super) fn new(
        layout: &[(usize, CueKind)],
        examples: &Examples,
        has_varied_light: bool,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let find =
            |cue| layout.iter().position(|&it| it == cue).expect("each level has each value");
        let (mut contrasts, mut tints, mut cues) = (Vec::new(), Vec::new(), layout.to_vec());
        for (at, &(level, kind)) in layout.iter().enumerate() {
            let CueKind::Value(channel) = kind else { continue };
            if channel > 0 {
                tints.push([at, channel, find((level, CueKind::Value(0)))]);
            }
            let coarsest = CueStack::LEVELS - 1;
            for wider in [1, coarsest].into_iter().filter(|&wider| wider > level) {
                contrasts.push([at, find((wider, kind))]);
                cues.push((level, kind));
            }
        }
        let extended = |features: &[f32]| {
            let contrasts = contrasts.iter().map(|&[own, wide]| features[own] - features[wide]);
            DVector::from_iterator(cues.len(), features.iter().copied().chain(contrasts))
        };

        let means = extended(examples.features.column_mean().as_slice());
        let mut variances = DVector::<f32>::zeros(cues.len());
        let sample = examples.features.column_iter().step_by(examples.len().div_ceil(4000));
        let count = sample.len() as f32;
        for column in sample {
            let deviation = extended(column.as_slice()) - &means;
            variances += deviation.component_mul(&deviation) / count;
        }
        let scales = DVector::from_fn(cues.len(), |at, _| {
            let (level, kind) = cues[at];
            let peers = cues.iter().filter(|cue| cue.0 == level).count().max(8);
            let is_value = at < layout.len() && matches!(kind, CueKind::Value(_));
            let weight = if is_value { VALUE_WEIGHT } else { 1.0 } * DECAY.powi(level as i32);
            // The network must not heed what never varied, whatever it does later.
            let weight = if variances[at] > 0.0 { weight } else { 0.0 };
            weight * (8.0 / peers as f32 / (variances[at] + LEAST_VARIANCE)).sqrt()
        });

        let class_means = examples.means(|at| examples.classes[at]);
        let groups = examples.means(|at| (examples.places[at].picture, examples.classes[at]));
        let mut differences = vec![DVector::zeros(cues.len())];
        for ((_, class), (_, mean)) in groups.into_iter().filter(|(_, group)| group.0 >= ENOUGH) {
            let difference = mean - &class_means[&class].1;
            differences.push(extended(difference.as_slice()).component_mul(&scales));
        }
        let size = SHIFT / (differences.len() as f32).sqrt();
        let mixes = DMatrix::from_fn(differences.len(), SHIFTS, |_, _| size * deviate(rng));
        let shifts = product(&DMatrix::from_columns(&differences), &mixes);
        let noise = (0..NOISES + cues.len()).map(|_| NOISE * deviate(rng)).collect();
        let slopes = layout.iter().map(|cue| exposure_slope(cue.1)).collect();
        let (relit, exposure) = if has_varied_light { VARIED_LIGHT } else { USUAL_LIGHT };
        Self { contrasts, slopes, tints, means, scales, shifts, noise, relit, exposure }
    }

    /// The number of inputs, with the constant 1 that ends them.
    pub(super) fn len(&self) -> usize {
        self.means.len() + 1
    }

    /// Fills each column with the changed inputs of the example that was `chosen` for it.
    pub(super) fn fill(
        &self,
        batch: &mut DMatrix<f32>,
        features: &DMatrix<f32>,
        chosen: &[usize],
        rng: &mut ChaCha8Rng,
    ) {
        dispatch!(Level::new(), simd => self.fill_columns(simd, batch, features, chosen, rng));
    }

    #[simd]
    fn fill_columns<S: Simd>(
        &self,
        _: S,
        batch: &mut DMatrix<f32>,
        features: &DMatrix<f32>,
        chosen: &[usize],
        rng: &mut ChaCha8Rng,
    ) {
        let (count, all) = (features.nrows(), self.means.len());
        for (inputs, &at) in batch.as_mut_slice().chunks_exact_mut(all + 1).zip(chosen) {
            let own = &features.as_slice()[at * count..][..count];
            if rng.random::<f32>() < self.relit {
                let exposure = self.exposure * deviate(rng);
                for ((input, &value), slope) in inputs.iter_mut().zip(own).zip(&self.slopes) {
                    *input = value + exposure * slope.at(value);
                }
                let mut tints = [None; 16];
                for &[opponent, channel, brightness] in &self.tints {
                    let tint = *tints[channel].get_or_insert_with(|| TINT * deviate(rng));
                    inputs[opponent] += tint * own[brightness];
                }
            } else {
                inputs[..count].copy_from_slice(own);
            }
            for (at, &[own, wide]) in (count..).zip(&self.contrasts) {
                inputs[at] = inputs[own] - inputs[wide];
            }
            let shift = &self.shifts.as_slice()[rng.random_range(0..SHIFTS) * all..][..all];
            let noise = &self.noise[rng.random_range(0..NOISES)..][..all];
            let (means, scales) = (&self.means.as_slice()[..all], &self.scales.as_slice()[..all]);
            for i in 0..all {
                inputs[i] = (inputs[i] - means[i]) * scales[i] + shift[i] + noise[i];
            }
            inputs[all] = 1.0;
        }
    }

    /// The layer that does to plain features what `layer` does to inputs.
    pub(super) fn fold(&self, layer: &DMatrix<f32>) -> DMatrix<f32> {
        let (count, all) = (self.slopes.len(), self.means.len());
        let scaled =
            DMatrix::from_fn(layer.nrows(), all, |unit, at| layer[(unit, at)] * self.scales[at]);
        let mut folded = scaled.columns(0, count).insert_column(count, 0.0);
        for (at, &[own, wide]) in (count..).zip(&self.contrasts) {
            folded.column_mut(own).axpy(1.0, &scaled.column(at), 1.0);
            folded.column_mut(wide).axpy(-1.0, &scaled.column(at), 1.0);
        }
        folded.set_column(count, &(layer.column(all) - scaled * &self.means));
        folded
    }
}

/// A random number with mean 0 and deviation 1, and a peak like a normal one's.
fn deviate(rng: &mut ChaCha8Rng) -> f32 {
    let bytes = rng.random::<u32>().to_le_bytes();
    (bytes.iter().map(|&byte| f32::from(byte)).sum::<f32>() - 510.0) / 147.8
}
