//! Changes of exposure, gamma and white balance.

use super::Augmentation;
use chromarank_colour::{Image, Range};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each band becomes `gain * value^gamma`, on a scale from 0 to 1.
pub(super) struct Light {
    gamma: f64,
    gains: Vec<f64>,
}

impl Light {
    /// `copies` lights for one sample. Together they cover the gammas and the exposures evenly.
    pub(super) fn spread(copies: usize, bands: usize, seed: u64, sample: usize) -> Vec<Self> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(sample as u64);
        let shift = rng.random_range(0..copies.max(1));
        let light = |copy: usize| {
            let [gamma, exposure] = [copy, (copy + shift) % copies]
                .map(|stratum| (stratum as f64 + rng.random::<f64>()) / copies as f64);
            let exposure = 0.55 + 0.65 * exposure;
            let gains = (0..bands).map(|_| exposure * rng.random_range(0.85..1.15)).collect();
            Self { gamma: (0.7 * gamma - 0.35).exp(), gains }
        };
        (0..copies).map(light).collect()
    }
}

impl Augmentation for Light {
    fn apply(&self, image: &Image, range: Range) -> Image<'static> {
        let (low, span) = (range.low(), range.high() - range.low());
        image.mapped(image.depth(), |band, value| {
            let share = ((value - low) / span).max(0.0);
            low + span * (self.gains[band] * share.powf(self.gamma)).min(share.max(1.0))
        })
    }
}
