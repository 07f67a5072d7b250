//! Changes of exposure, gamma and white balance.

use chromarank_colour::{Image, Range};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// Each band becomes `gain * value^gamma`, on a scale from 0 to 1.
#[derive(Clone)]
pub(crate) struct Light {
    gamma: f64,
    gains: Vec<f64>,
}

impl Light {
    /// The same lamp on another day.
    pub(super) fn similar(bands: usize, rng: &mut ChaCha8Rng) -> Self {
        let mut factor = |most: f64| rng.random_range(-most..most).exp();
        let (gamma, exposure) = (factor(0.1), factor(0.15));
        Self { gamma, gains: (0..bands).map(|_| exposure * factor(0.03)).collect() }
    }

    /// Other lamps, which together cover the gammas and the exposures evenly.
    pub(crate) fn spread(copies: usize, bands: usize, rng: &mut ChaCha8Rng) -> Vec<Self> {
        let shift = rng.random_range(0..copies);
        let light = |copy: usize| {
            let [gamma, exposure] = [copy, (copy + shift) % copies]
                .map(|stratum| (stratum as f64 + rng.random::<f64>()) / copies as f64);
            let exposure = 0.55 + 0.65 * exposure;
            let gains = (0..bands).map(|_| exposure * rng.random_range(0.85..1.15)).collect();
            Self { gamma: (0.7 * gamma - 0.35).exp(), gains }
        };
        (0..copies).map(light).collect()
    }

    /// `range` is the image's black and white.
    pub(crate) fn apply(&self, image: &Image, range: Range) -> Image<'static> {
        let (low, span) = (range.low(), range.high() - range.low());
        image.mapped(image.depth(), |band, value| {
            let share = ((value - low) / span).max(0.0);
            low + span * (self.gains[band] * share.powf(self.gamma)).min(share.max(1.0))
        })
    }
}
