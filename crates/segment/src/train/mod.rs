//! Learning from labelled pixels.

mod descent;
mod examples;
mod inputs;
mod tenacity;

pub(crate) use descent::SMOOTHING;
pub(crate) use examples::{Examples, Place};
pub(crate) use inputs::{LEAST_VARIANCE, exposure_slope};

use crate::novelty::Novelty;
use crate::{NO_CLASS, Segmenter, Tile};
use chromarank_learn::Error;
use chromarank_texture::pyramid::CueStack;
use examples::Quota;
use rayon::prelude::*;
use tenacity::Deficits;

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// The bands of every picture.
    pub bands: usize,
    /// Whether to expect large changes of exposure and white balance, and not only small ones.
    pub has_varied_light: bool,
    /// The seed of every random choice.
    pub seed: u64,
}

/// A tile with labels.
pub struct Painting {
    /// The number of its picture. Training learns to disregard how pictures differ as a whole.
    pub picture: usize,
    /// Its cues.
    pub tile: Tile,
    /// The class of each of its pixels, row by row, or [`NO_CLASS`].
    pub labels: Vec<u8>,
}

/// Tiles with labels, which need not all be in memory at once.
pub trait Paintings {
    /// Why a tile could not be had.
    type Error: From<Error>;

    /// Does `work` on each, and gives the results in an order that is always the same.
    fn map<T: Send>(&self, work: impl Fn(&Painting) -> T + Sync) -> Result<Vec<T>, Self::Error>;

    /// The labelled pixels of each class.
    fn counts(&self) -> Vec<u64>;

    /// The pixels of all of them, labelled or not.
    fn area(&self) -> u64;
}

impl Paintings for [Painting] {
    type Error = Error;

    fn map<T: Send>(&self, work: impl Fn(&Painting) -> T + Sync) -> Result<Vec<T>, Error> {
        Ok(self.par_iter().map(&work).collect())
    }

    fn counts(&self) -> Vec<u64> {
        let mut counts = Vec::new();
        for &class in self.iter().flat_map(|it| &it.labels).filter(|&&class| class != NO_CLASS) {
            counts.resize(counts.len().max(usize::from(class) + 1), 0);
            counts[usize::from(class)] += 1;
        }
        counts
    }

    fn area(&self) -> u64 {
        self.iter().map(|painting| painting.tile.own().area() as u64).sum()
    }
}

impl Segmenter {
    /// Learns from two passes through the paintings. A class without pixels is never predicted.
    ///
    /// # Panics
    /// If a tile has other bands, or not one label a pixel.
    pub fn train<P: Paintings + ?Sized>(
        paintings: &P,
        training: Training,
    ) -> Result<Self, P::Error> {
        let (layout, counts) = (CueStack::layout(training.bands), paintings.counts());
        let quota = Quota::new(&counts, paintings.area(), training.seed);
        let drawn = paintings.map(|painting| quota.draw(painting))?;
        let (labelled, any): (Vec<_>, Vec<_>) = drawn.into_iter().map(<(_, _)>::from).unzip();
        let [labelled, any] = [labelled, any].map(|parts| Examples::join(parts, layout.len()));
        let by_class = labelled.by_class(counts.len());
        if by_class.iter().filter(|members| !members.is_empty()).count() < 2 {
            let reason =
                "fewer than two classes have labelled pixels with data in the training images";
            return Err(Error::Training(reason.into()).into());
        }
        let (network, novelty) = rayon::join(
            || descent::fit(&layout, &labelled, &by_class, &any, training),
            || Novelty::fit(&layout, &labelled, &any),
        );
        let deficits = paintings.map(|painting| Deficits::of(&network, painting))?;
        Ok(Self { tenacity: Deficits::tenacity(&deficits, counts.len()), network, novelty })
    }
}
