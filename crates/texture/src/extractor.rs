use crate::encoder::{Block, Encoder};
use crate::error::MAX_BANDS;
use crate::patterns::LocalPatterns;
use crate::{Descriptor, Settings, TextureError, recipe};
use chromarank_colour::{Extremes, Image, Level, Range};

/// A block's counts, and the number of pixels behind them.
type Filled<'c> = (&'c [u64], u64);

/// A descriptor made ready for images of a given number of bands.
pub struct Extractor {
    pub(crate) settings: Settings,
    pub(crate) bands: usize,
    pub(crate) level: Level,
    pub(crate) encoder: Box<dyn Encoder>,
}

impl Extractor {
    /// Checks the settings. Without a range in them, that of 8-bit samples is used.
    ///
    /// Grey and RGB images can be mixed: `bands` may be 1 or 3 for either.
    pub fn new(settings: &Settings, bands: usize) -> Result<Self, TextureError> {
        let (descriptor, range) = (settings.descriptor, settings.range.unwrap_or(Range::BYTE));
        let bands = grey_as_rgb(bands);
        if !(1..=MAX_BANDS).contains(&bands) {
            return Err(TextureError::TooManyBands(bands));
        }
        let encoder: Box<dyn Encoder> = match descriptor {
            Descriptor::Pattern(_, ranking) if !ranking.space(range, [0.0; 3]).accepts(bands) => {
                return Err(TextureError::NotColour { descriptor: descriptor.into(), bands });
            }
            Descriptor::Pattern(rule, ranking) => {
                Box::new(LocalPatterns::new(rule, ranking, settings, range)?)
            }
            recipe => recipe::build(recipe, bands, range),
        };
        Ok(Self { settings: settings.clone(), bands, level: Level::new(), encoder })
    }

    /// The same for one image, whose own samples give the range if one is needed.
    pub fn for_image(settings: &Settings, image: &Image) -> Result<Self, TextureError> {
        let mut settings = settings.clone();
        settings.range = settings.range.map(|range| range.for_depth(image.depth()));
        if settings.lacks_range(image.depth()) {
            settings.range = Some(Extremes::of(image).range(image.depth()));
        }
        Self::new(&settings, image.bands())
    }

    /// Uses this SIMD level instead of the best one. The results are the same.
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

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

    /// The name of each of [`Self::counts`].
    pub fn count_names(&self) -> Vec<String> {
        self.names(|block| self.encoder.bin_names(block))
    }

    /// The name of each of [`Self::features`]: that of its histogram, `_`, and that of its bin.
    pub fn feature_names(&self) -> Vec<String> {
        self.names(|block| self.encoder.feature_names(block))
    }

    fn names(&self, of_block: impl Fn(usize) -> Vec<String>) -> Vec<String> {
        let blocks = self.blocks().iter().enumerate();
        blocks
            .flat_map(|(i, block)| {
                of_block(i).into_iter().map(|bin| format!("{}_{bin}", block.name))
            })
            .collect()
    }

    /// Each block's counts and their sum, or those of its substitute if it has none. Fails unless
    /// they come from enough pixels to give features.
    pub(crate) fn filled<'c>(&self, counts: &'c [u64]) -> Result<Vec<Filled<'c>>, TextureError> {
        let (expected, found) = (self.bins(), counts.len());
        if found != expected {
            return Err(TextureError::Setting(format!("expected {expected} counts, not {found}")));
        }
        let mut filled: Vec<Filled> = Vec::with_capacity(self.blocks().len());
        for (block, span) in self.blocks().iter().zip(self.spans()) {
            let counts = &counts[span];
            filled.push(match (block.pixels(counts), block.substitute) {
                (0, Some(earlier)) => filled[earlier],
                (0, None) => return Err(TextureError::TooSmall { side: self.least_side() }),
                (total, _) => (counts, total),
            });
        }
        Ok(filled)
    }

    /// The side of the smallest image that has features.
    pub fn least_side(&self) -> usize {
        let needed = self.blocks().iter().filter(|block| block.substitute.is_none());
        needed.map(Block::least_side).max().unwrap_or(1)
    }

    /// The number of features.
    pub fn feature_count(&self) -> usize {
        self.features_in(0..self.blocks().len())
    }

    /// The numbers of features of colour, of appearance and of structure, if a recipe has them in
    /// that order. Which matter most depends on the data, so a learner may weigh them.
    pub fn sections(&self) -> Option<[usize; 3]> {
        Some(self.encoder.sections()?.map(|blocks| self.features_in(blocks)))
    }

    fn features_in(&self, blocks: std::ops::Range<usize>) -> usize {
        blocks.map(|block| self.encoder.feature_names(block).len()).sum()
    }

    /// The number of counts.
    pub fn bins(&self) -> usize {
        self.blocks().iter().map(Block::bins).sum()
    }

    /// How many pixels around a part of an image its counts depend on.
    pub fn margin(&self) -> usize {
        let reach = self.blocks().iter().map(|block| block.reach * block.scale);
        let pooled = self.encoder.pooling().map_or(0, |pooling| pooling.margin);
        reach.fold(pooled, usize::max).next_multiple_of(self.alignment())
    }

    /// Parts of an image must start at multiples of this for their counts to add up.
    pub fn alignment(&self) -> usize {
        let pooled = self.encoder.pooling().map_or(1, |pooling| pooling.alignment);
        self.blocks().iter().map(|block| block.scale).fold(pooled, usize::max)
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        self.encoder.blocks()
    }

    /// Where each block lies among the counts.
    pub(crate) fn spans(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.blocks().iter().scan(0, |end, block| {
            *end += block.bins();
            Some(*end - block.bins()..*end)
        })
    }

    pub(crate) fn accept(&self, image: &Image) -> Result<(), TextureError> {
        if grey_as_rgb(image.bands()) == self.bands {
            return Ok(());
        }
        Err(TextureError::Bands { expected: self.bands, found: image.bands() })
    }
}

fn grey_as_rgb(bands: usize) -> usize {
    if bands == 1 { 3 } else { bands }
}
