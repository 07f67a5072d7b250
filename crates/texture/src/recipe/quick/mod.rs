//! The `quick` recipe: rank patterns, contrast and colour, at three scales.
//!
//! [`layout`] lists the blocks, [`layer`] prepares the planes, [`encode`] gives each pixel its
//! keys and [`cues`], and [`finish`] turns the counts into features. `docs/quick.md` defines them.

mod cues;
mod encode;
mod finish;
mod layer;
mod layout;

pub(super) use layout::Quick;

use crate::encoder::{Block, Encoder, Sink, Tile};

impl Encoder for Quick {
    fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn bin_names(&self, block: usize) -> Vec<String> {
        self.count_names(block)
    }

    fn encode(&self, tile: &Tile, sink: Sink) {
        encode::tile(self, tile, sink);
    }

    fn feature_names(&self, block: usize) -> Vec<String> {
        finish::names(self, block)
    }

    fn finish(&self, block: usize, shares: &[f64], features: &mut Vec<f64>) {
        finish::features(self, block, shares, features);
    }
}
