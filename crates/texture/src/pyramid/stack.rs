//! The cues that describe each pixel and its surroundings, each kept at its own level.

use super::{CuePyramid, Plane, Ranks, shape};
use chromarank_colour::{Image, Level, Range};

/// The first level that has the pooled cues of finer ones.
const FIRST_POOLED: usize = 2;

/// How many levels a cue is pooled over. Wider means would let a learner memorise places.
const POOLED_LEVELS: usize = 3;

/// What a cue measures, and so how light changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CueKind {
    /// The brightness, which is channel 0, or an opponent channel. It is proportional to exposure.
    Value(usize),
    /// A compressed difference, which exposure shifts.
    Size,
    /// A rank or a ratio, which exposure leaves alone.
    Share,
}

/// Six levels of cues. A pixel's features are all of them, enlarged to the size of the image.
///
/// Each level has its own signed cues, starting with the brightness. From level 2 on, each also has
/// the local means of the sizes and ranks of up to three finer levels.
pub struct CueStack {
    levels: Vec<Cues>,
    /// How many cues each level gives to coarser ones.
    pooled: usize,
    /// Empty if every pixel counts.
    masks: Vec<Plane>,
}

impl CueStack {
    /// The number of levels.
    pub const LEVELS: usize = 6;

    /// The cues of an image whose black and white are `range`.
    ///
    /// # Panics
    /// If the image has no pixels.
    pub fn new(simd: Level, image: &Image, range: Range) -> Self {
        let pyramid = CuePyramid::of_part(simd, image, image.bounds(), range, Self::LEVELS);
        let mut pooled: Vec<Cues> = Vec::new();
        let mut levels = Vec::new();
        for level in 0..Self::LEVELS {
            let (mut own, sizes) = measure(&pyramid, level);
            if level >= FIRST_POOLED {
                own.extend(pooled.iter().flatten().cloned());
            }
            if let Some(mask) = pyramid.masks.get(level).filter(|_| level > 0) {
                // Enlarging reads the neighbours of the pixels that count.
                own.iter_mut().for_each(|(_, plane)| *plane = mask.fill(simd, plane));
            }
            levels.push(own);
            if level + 1 < Self::LEVELS {
                pooled.drain(..pooled.len().saturating_sub(POOLED_LEVELS - 1));
                for (_, plane) in pooled.iter_mut().flatten() {
                    *plane = pyramid.step(plane, level + 1);
                }
                pooled.push(sizes);
            }
        }
        let masks = pyramid.masks.into_iter().map(|mask| mask.weights).collect();
        Self { levels, pooled: pooled[0].len(), masks }
    }

    /// The level and kind of each feature of an image with that many bands, in order.
    pub fn layout(bands: usize) -> Vec<(usize, CueKind)> {
        let pixel = Image::new(1, 1, bands, vec![0_u8; bands]).expect("the samples fill one pixel");
        let levels = Self::new(Level::new(), &pixel, Range::BYTE).levels.into_iter().flatten();
        levels.map(|(kind, plane)| (plane.level, kind)).collect()
    }

    /// The cues of one level.
    ///
    /// # Panics
    /// If there is no such level.
    pub fn level(&self, level: usize) -> impl ExactSizeIterator<Item = &Plane> + Clone {
        self.levels[level].iter().map(|(_, plane)| plane)
    }

    /// The brightness at a level, at four units for an 8-bit level.
    ///
    /// # Panics
    /// If there is no such level.
    #[inline]
    pub fn brightness(&self, level: usize) -> &Plane {
        &self.levels[level][0].1
    }

    /// The values of the channels at a level, the brightness first.
    ///
    /// # Panics
    /// If there is no such level.
    pub fn values(&self, level: usize) -> impl Iterator<Item = &Plane> {
        let values = self.levels[level].iter().filter(|cue| matches!(cue.0, CueKind::Value(_)));
        values.map(|(_, plane)| plane)
    }

    /// The local means that a level has of each finer one, the finest first. Those of each start
    /// with the gradient of the brightness.
    ///
    /// # Panics
    /// If there is no such level.
    pub fn pooled(
        &self,
        level: usize,
    ) -> impl DoubleEndedIterator<Item = impl Iterator<Item = &Plane>> {
        let (cues, finer) =
            (&self.levels[level], if level < FIRST_POOLED { 0 } else { level.min(POOLED_LEVELS) });
        let means = cues[cues.len() - finer * self.pooled..].chunks(self.pooled);
        means.map(|cues| cues.iter().map(|(_, plane)| plane))
    }

    /// Positive where a pixel of that level counts, and else 0. `None` means that all do.
    #[inline]
    pub fn mask(&self, level: usize) -> Option<&Plane> {
        self.masks.get(level)
    }
}

type Cues = Vec<(CueKind, Plane)>;

/// The level's own cues, and those for coarser levels, which are halved once already.
fn measure(pyramid: &CuePyramid, level: usize) -> (Cues, Cues) {
    use CueKind::{Share, Size, Value};
    let (simd, channels) = (pyramid.simd, pyramid.channels(level));
    let (mut own, mut coarser) = (Vec::new(), Vec::new());
    let mut pool = |kind, plane: &Plane| {
        if level + 1 < CueStack::LEVELS {
            coarser.push((kind, pyramid.step(plane, level + 1)));
        }
    };
    for (index, channel) in channels.iter().enumerate() {
        let [value] = Plane::combine(simd, [channel], |[value]| [value >> 1]);
        own.push((Value(index), value));
    }
    let [gradient, laplacian, saddle, bend, spot_share, saddle_share] =
        shape::undirected(simd, &channels[0]);
    let opponents = channels[1..].iter().map(|channel| shape::contrast(simd, channel));
    for (channel, [gradient, laplacian]) in
        [[gradient, laplacian]].into_iter().chain(opponents).enumerate()
    {
        let [size] = Plane::combine(simd, [&laplacian], |[value]| [value.abs()]);
        pool(Size, &gradient);
        pool(Size, &size);
        // The finest level costs the most, and its colours have little detail.
        if level > 0 || channel == 0 {
            own.extend([(Size, gradient), (Size, laplacian)]);
        }
    }
    let Ranks { balance, unranked, changes } = pyramid.ranks(level);
    for plane in [spot_share, saddle_share, unranked, changes] {
        pool(Share, &plane);
    }
    for (kind, plane) in [(Size, saddle), (Share, bend), (Share, balance)] {
        pool(kind, &plane);
        own.push((kind, plane));
    }
    (own, coarser)
}
