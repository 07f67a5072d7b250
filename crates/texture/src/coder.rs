//! What the extractor needs from a descriptor.

use crate::products::{self, Cues};
use chromarank_colour::{AnyPlanes, Image, Level, Rect};
use chromarank_pattern::{Fold, Grid};

/// What a block adds up over its pixels.
pub(crate) enum Sums {
    /// A histogram of keys.
    Keys(Fold),
    /// The [products](crate::products) of that many cues.
    Products(usize),
}

/// What a block has for each pixel of a piece.
#[derive(Clone, Copy)]
pub(crate) enum Marks<'a> {
    Keys(Grid<'a, u16>),
    Cues(&'a Cues<'a>),
}

/// One histogram of a descriptor, or one set of moments.
pub(crate) struct Block {
    pub(crate) name: String,
    /// Pixels of the image along one side of a pixel of this block.
    pub(crate) scale: usize,
    /// How far from the edge one of its pixels must lie to be counted.
    pub(crate) reach: usize,
    pub(crate) sums: Sums,
}

impl Block {
    pub(crate) fn bins(&self) -> usize {
        match &self.sums {
            Sums::Keys(fold) => fold.bins(),
            Sums::Products(cues) => products::pairs(*cues).count(),
        }
    }

    /// The number of pixels behind its counts.
    pub(crate) fn pixels(&self, counts: &[u64]) -> u64 {
        match self.sums {
            Sums::Keys(_) => counts.iter().sum(),
            Sums::Products(_) => counts[0],
        }
    }

    /// The side of the smallest image that it counts anything in.
    pub(crate) fn least_side(&self) -> usize {
        (2 * self.reach + 1) * self.scale
    }
}

/// A part of an image, small enough for the caches.
pub(crate) struct Piece<'a> {
    pub(crate) level: Level,
    pub(crate) image: &'a Image<'a>,
    /// The pixels to give keys to.
    pub(crate) own: Rect,
    /// Those and the pixels around them that their keys depend on.
    pub(crate) context: Rect,
    /// The principal axis of the whole image.
    pub(crate) axis: [f32; 3],
}

/// Memory that one thread reuses from piece to piece.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) planes: AnyPlanes,
    pub(crate) valid: Vec<bool>,
    pub(crate) pattern: chromarank_pattern::Scratch,
    pub(crate) recipe: crate::recipe::Buffers,
}

/// Takes a block's index, and its marks at their place in the image at the block's scale.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(usize, Marks);

/// Turns pixels into keys, and counts into features.
pub(crate) trait Coder: Send + Sync {
    fn blocks(&self) -> &[Block];

    /// The names of a block's bins.
    fn bin_names(&self, block: usize) -> Vec<String>;

    /// Hands `sink` the marks of every block for the piece's own pixels.
    fn encode(&self, piece: &Piece, scratch: &mut Scratch, sink: Sink);

    /// The names of the features that `finish` makes of a block.
    fn feature_names(&self, block: usize) -> Vec<String> {
        self.bin_names(block)
    }

    /// Appends the features of a block, given its counts divided by its pixels.
    fn finish(&self, _block: usize, shares: &[f64], features: &mut Vec<f64>) {
        features.extend_from_slice(shares);
    }

    /// For a block that counted nothing, another whose counts can stand in.
    fn substitute(&self, _block: usize) -> Option<usize> {
        None
    }
}
