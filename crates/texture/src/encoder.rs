//! What the extractor needs from a descriptor.

use crate::products::{self, Cues};
use chromarank_colour::{Image, Level, Rect};
use chromarank_pattern::{BinMap, PlaneView};

/// What a block adds up over its pixels.
#[derive(Clone)]
pub(crate) enum Statistic {
    /// A histogram of keys.
    Histogram(BinMap),
    /// The [products] of that many cues.
    Products(usize),
}

/// What a block has for each pixel of a tile.
#[derive(Clone, Copy)]
pub(crate) enum Encoded<'a> {
    Keys(PlaneView<'a, u16>),
    Cues(Cues<'a>),
}

/// One histogram of a descriptor, or one set of moments.
#[derive(Clone)]
pub(crate) struct Block {
    pub(crate) name: String,
    /// Pixels of the image along one side of a pixel of this block.
    pub(crate) scale: usize,
    /// How far from the edge one of its pixels must lie to be counted.
    pub(crate) reach: usize,
    pub(crate) statistic: Statistic,
    /// An earlier block whose counts stand in if this one counted nothing.
    pub(crate) substitute: Option<usize>,
}

impl Block {
    pub(crate) fn bins(&self) -> usize {
        match &self.statistic {
            Statistic::Histogram(fold) => fold.bins(),
            Statistic::Products(cues) => products::pairs(*cues).count(),
        }
    }

    /// The bin of each key, for a block that gives keys.
    pub(crate) fn bin_map(&self) -> &BinMap {
        let Statistic::Histogram(bin_map) = &self.statistic else {
            unreachable!("keys belong to histograms")
        };
        bin_map
    }

    /// The number of pixels behind its counts.
    pub(crate) fn pixels(&self, counts: &[u64]) -> u64 {
        match self.statistic {
            Statistic::Histogram(_) => counts.iter().sum(),
            Statistic::Products(_) => counts[0],
        }
    }

    /// The side of the smallest image that it counts anything in.
    pub(crate) fn least_side(&self) -> usize {
        (2 * self.reach + 1) * self.scale
    }
}

/// A part of an image, small enough for the caches.
pub(crate) struct Tile<'a> {
    pub(crate) level: Level,
    pub(crate) image: &'a Image<'a>,
    /// The pixels to give keys to.
    pub(crate) own: Rect,
    /// Those and the pixels around them that their keys depend on.
    pub(crate) context: Rect,
    /// The principal axis of the whole image.
    pub(crate) axis: [f32; 3],
}

/// What an encoder needs if it pools values over more than a block's neighbourhood.
#[derive(Clone, Copy)]
pub(crate) struct Pooling {
    /// How far around a pixel they are pooled.
    pub(crate) margin: usize,
    /// The side of the largest pixel that they are pooled in.
    pub(crate) alignment: usize,
}

/// Takes a block's index, and its values at their place in the image at the block's scale.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(usize, Encoded);

/// Turns pixels into keys, and counts into features.
pub(crate) trait Encoder: Send + Sync {
    fn blocks(&self) -> &[Block];

    /// The blocks of each of the extractor's [sections](crate::Extractor::sections).
    fn sections(&self) -> Option<[std::ops::Range<usize>; 3]> {
        None
    }

    /// With pooling, a window's values near its edge differ from those of the image around it.
    fn pooling(&self) -> Option<Pooling> {
        None
    }

    /// The names of a block's bins.
    fn bin_names(&self, block: usize) -> Vec<String>;

    /// Hands `sink` the values of every block for the tile's own pixels.
    fn encode(&self, tile: &Tile, sink: Sink);

    /// The names of the features that `finish` makes of a block.
    fn feature_names(&self, block: usize) -> Vec<String> {
        self.bin_names(block)
    }

    /// Appends the features of a block, given its counts divided by its pixels.
    fn finish(&self, _block: usize, shares: &[f64], features: &mut Vec<f64>) {
        features.extend_from_slice(shares);
    }
}
