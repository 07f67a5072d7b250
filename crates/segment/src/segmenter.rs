use crate::network::Network;
use crate::novelty::Novelty;
use crate::smooth::{Support, for_each_run};
use crate::sweep::vote;
use crate::train::SMOOTHING;
use crate::{NO_CLASS, Tile};
use chromarank_learn::{Result, Stored};
use chromarank_texture::pyramid::CueStack;

/// A trained model, which gives each pixel a class.
#[derive(Clone)]
pub struct Segmenter {
    pub(crate) network: Network,
    /// For each class, by how much the neighbours must favour another to overrule a pixel's vote.
    pub(crate) tenacity: Vec<f32>,
    pub(crate) novelty: Novelty,
}

/// The result for each pixel of a tile, row by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segmentation {
    /// The index of its class, or [`NO_CLASS`] if it is masked or no-data.
    pub classes: Vec<u8>,
    /// From 0 to 1, and 0 without a class. Empty unless it was asked for.
    pub confidence: Vec<f32>,
}

impl Segmenter {
    /// The name under which it is stored.
    pub const NAME: &str = "pixel-network";

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.tenacity.len()
    }

    /// The number of features of a pixel.
    pub fn feature_count(&self) -> usize {
        self.network.hidden.ncols() - 1
    }

    /// Classifies every pixel of a tile.
    ///
    /// # Panics
    /// If the tile has other bands than the training pictures.
    pub fn segment(&self, tile: &Tile, with_confidence: bool) -> Segmentation {
        self.expect_bands(tile);
        let classes = self.class_count();
        let votes = vote(&self.network, tile, with_confidence);
        let mut tenacity = [f32::INFINITY; 256];
        tenacity[..classes].copy_from_slice(&self.tenacity);
        // Training aims at targets short of 0 and 1.
        let probability =
            |strength: f32| ((strength - SMOOTHING / classes as f32) / (1.0 - SMOOTHING)).min(1.0);
        let mut result = Segmentation::default();
        result.classes.reserve(tile.own().area());
        for_each_run(
            tile,
            &votes,
            classes,
            #[inline(always)]
            |&Support { start, length, ref voted, ref own, ref best, ref top }| {
                let is_kept = |i: usize| top[i] - own[i] <= tenacity[voted[i] as usize % 256];
                if voted == best {
                    result.classes.extend_from_slice(&votes.classes[start..][..length]);
                } else {
                    let class = |i| if is_kept(i) { voted[i] } else { best[i] } as u8;
                    result.classes.extend((0..length).map(class));
                }
                let strengths = votes.strengths.get(start..start + length).unwrap_or_default();
                result.confidence.extend(strengths.iter().enumerate().map(|(i, &it)| {
                    match probability(it) {
                        _ if voted[i] == u32::from(NO_CLASS) => 0.0,
                        vote if is_kept(i) => vote * (0.75 + 0.25 * own[i].clamp(0.0, 1.0)),
                        vote => (1.0 - vote).midpoint(top[i].clamp(0.0, 1.0)),
                    }
                }));
            },
        );
        result
    }

    /// How unlike the labelled pixels each pixel of a tile is, row by row. Above 1 is unknown. The
    /// value of a masked pixel means nothing.
    ///
    /// # Panics
    /// If the tile has other bands than the training pictures.
    pub fn novelty(&self, tile: &Tile) -> Vec<f32> {
        self.expect_bands(tile);
        self.novelty.of(tile)
    }

    fn expect_bands(&self, tile: &Tile) {
        let features: usize =
            (0..CueStack::LEVELS).map(|level| tile.cues().level(level).len()).sum();
        assert!(features == self.feature_count(), "the tile has other bands than the model");
    }

    /// Itself as plain data.
    pub fn store(&self) -> Stored {
        let mut stored = Stored::new(Self::NAME);
        stored.set("tenacity", &self.tenacity);
        self.network.store(&mut stored);
        self.novelty.store(&mut stored);
        stored
    }

    /// What [`store`](Self::store) gave, for pictures of that many `bands`.
    pub fn restore(mut stored: Stored, bands: usize) -> Result<Self> {
        stored.expect_classifier(&[Self::NAME])?;
        let tenacity: Vec<f32> = stored.get("tenacity")?;
        let fits = (1..usize::from(NO_CLASS)).contains(&tenacity.len()) && bands > 0;
        Stored::ensure(fits, "it has no bands, or an impossible number of classes")?;
        let layout = CueStack::layout(bands);
        Ok(Self {
            network: Network::restore(&mut stored, layout.len(), tenacity.len())?,
            novelty: Novelty::restore(&mut stored, &layout)?,
            tenacity,
        })
    }
}
