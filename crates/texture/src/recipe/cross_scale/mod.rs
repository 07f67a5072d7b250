//! The `cross-scale` recipe: a picture's colour and appearance, and the structure of its cue pyramid.
//!
//! Colour and appearance are blocks of `quick`, which tell near twins apart. The structure is how
//! cues of four levels vary together once they are pooled on one grid, which holds better from one
//! photograph to the next. [`layout`] lists the cues, [`encode`] measures them, and [`finish`]
//! turns their sums into features. `docs/cross-scale.md` defines them.

mod encode;
mod finish;
mod layout;

use super::quick::Quick;
use crate::channels::MAX_CHANNELS;
use crate::encoder::{Block, Encoder, Pooling, Sink, Statistic, Tile};
use crate::products::product_names;
use chromarank_colour::Range;
use layout::{DIRECTED, DIRECTIONS};

/// Gives the blocks of `quick` about the variance of the structure.
const QUICK_WEIGHT: f64 = 0.125;

pub(super) struct CrossScale {
    /// Its colour and appearance.
    quick: Quick,
    range: Range,
    channels: usize,
    /// Those of `quick`, then the structure, then the directions of each level.
    blocks: Vec<Block>,
    spreads: Vec<f64>,
}

impl CrossScale {
    pub(super) fn new(bands: usize, range: Range) -> Self {
        let (quick, channels) = (Quick::abridged(bands, range), bands.min(MAX_CHANNELS));
        let spreads: Vec<_> = layout::cues(channels).into_iter().map(|cue| cue.1).collect();
        // Cues are pooled up to the edge, so any pixel of the image gives them a count.
        let block = |name, cues| {
            let statistic = Statistic::Products(cues);
            Block { name, scale: 1, reach: 0, statistic, substitute: None }
        };
        let directions = |level| block(format!("directions_s{}", 1 << level), 2 * DIRECTIONS.len());
        let mut blocks = quick.blocks().to_vec();
        blocks.push(block("structure".into(), spreads.len()));
        blocks.extend((0..DIRECTED).map(directions));
        Self { quick, range, channels, blocks, spreads }
    }

    /// A block's index among those that follow those of `quick`.
    fn own(&self, block: usize) -> Option<usize> {
        block.checked_sub(self.quick.blocks().len())
    }
}

impl Encoder for CrossScale {
    fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn sections(&self) -> Option<[std::ops::Range<usize>; 3]> {
        let (colours, borrowed) = (self.quick.colour_blocks(), self.quick.blocks().len());
        Some([0..colours, colours..borrowed, borrowed..self.blocks.len()])
    }

    /// The coarsest directions are pooled in pixels of 16. Enlarging them, halving, a neighbourhood
    /// and filling beside a mask together reach 47 pixels.
    fn pooling(&self) -> Option<Pooling> {
        Some(Pooling { margin: 48, alignment: 16 })
    }

    fn bin_names(&self, block: usize) -> Vec<String> {
        let axes = |(name, _): (&str, _)| [format!("{name}.x"), format!("{name}.y")];
        match self.own(block) {
            None => self.quick.bin_names(block),
            Some(0) => product_names(layout::cues(self.channels).into_iter().map(|cue| cue.0)),
            Some(_) => product_names(DIRECTIONS.into_iter().flat_map(axes)),
        }
    }

    fn encode(&self, tile: &Tile, sink: Sink) {
        let context = tile.own.grow_within(Quick::MARGIN, tile.context);
        self.quick.encode(&Tile { context, ..*tile }, sink);
        let first = self.quick.blocks().len();
        encode::tile(tile, self.range, self.channels, &mut |block, cues| sink(first + block, cues));
    }

    fn feature_names(&self, block: usize) -> Vec<String> {
        match self.own(block) {
            None => self.quick.feature_names(block),
            Some(0) => finish::structure_names(&layout::cues(self.channels)),
            Some(_) => DIRECTIONS.map(|(name, _)| name.into()).into(),
        }
    }

    fn finish(&self, block: usize, shares: &[f64], features: &mut Vec<f64>) {
        match self.own(block) {
            None => {
                let start = features.len();
                self.quick.finish(block, shares, features);
                features[start..].iter_mut().for_each(|feature| *feature *= QUICK_WEIGHT);
            }
            Some(0) => finish::structure(&self.spreads, shares, features),
            Some(_) => finish::directions(shares, features),
        }
    }
}
