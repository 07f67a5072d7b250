//! From counts to features.

use crate::{Extractor, TextureError};
use chromarank_colour::Image;

impl Extractor {
    /// The feature vector of an image.
    pub fn features(&self, image: &Image) -> Result<Vec<f64>, TextureError> {
        self.finish(&self.counts(image)?)
    }

    /// The feature vector from counts, which may be the sum of those of an image's parts.
    pub fn finish(&self, counts: &[u64]) -> Result<Vec<f64>, TextureError> {
        let (mut features, mut shares) = (Vec::with_capacity(counts.len()), Vec::new());
        for (block, (counts, total)) in self.filled(counts)?.into_iter().enumerate() {
            shares.clear();
            shares.extend(counts.iter().map(|&count| count as i64 as f64 / total as f64));
            self.encoder.finish(block, &shares, &mut features);
        }
        Ok(features)
    }
}
