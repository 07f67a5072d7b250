//! Changed copies of the training samples, from which a classifier learns what does not matter.

mod light;

use crate::{Lighting, Options};
use chromarank_colour::{Image, Range};
use light::Light;

/// Relit copies of each sample, for varied lighting.
const RELIT_COPIES: usize = 4;

/// A change to a sample that keeps its class.
pub(crate) trait Augmentation: Sync {
    /// A large sample is given a part at a time. `range` is its black and white.
    fn apply(&self, image: &Image, range: Range) -> Image<'static>;
}

/// The change for each copy of the sample with that number. All samples get equally many.
pub(crate) fn copies(options: &Options, bands: usize, sample: usize) -> Vec<Box<dyn Augmentation>> {
    let relit = if options.lighting == Lighting::Varied { RELIT_COPIES } else { 0 };
    let lights = Light::spread(relit, bands, options.seed, sample);
    lights.into_iter().map(|light| Box::new(light) as _).collect()
}
