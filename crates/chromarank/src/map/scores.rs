//! A map, and the walk over its scores.

use super::{NO_DATA, Scorer, Scores, UNKNOWN, Wanted};
use crate::legend::{Legend, MapKind};
use crate::source::OpenPicture;
use crate::{Monitor, Result};
use chromarank_colour::Rect;
use std::ops::Range;

/// The pixels that are scored at once, at up to 10 bytes each. Taller bands waste less on margins.
const BAND: usize = 10 << 20;
/// Bands start at multiples of this, where the levels of a pyramid line up.
const ALIGNMENT: usize = 64;
const TALLEST_BAND: usize = 1024;
/// The pixels that are read or painted at once.
const SLICE: usize = 1 << 20;

/// The answer for one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The index of the best class.
    pub class: u16,
    /// Its probability.
    pub confidence: f32,
    /// How unlike the training data the place is.
    pub novelty: f32,
    /// Whether the novelty is within the map's limit.
    pub is_known: bool,
}

impl Score {
    /// 0 for unknown or no-data, else 1 + the class's index.
    pub fn label(score: Option<Self>) -> u16 {
        score.filter(|score| score.is_known).map_or(0, |score| 1 + score.class)
    }

    /// 0 for unknown or no-data, else the confidence.
    pub fn confidence(score: Option<Self>) -> f32 {
        score.filter(|score| score.is_known).map_or(0.0, |score| score.confidence)
    }
}

/// The score of every pixel of a picture.
pub struct ScoreMap<'a> {
    pub(super) name: &'a str,
    pub(crate) picture: OpenPicture<'a>,
    pub(super) scorer: Box<dyn Scorer + 'a>,
    pub(super) legend: Legend,
    pub(super) novelty_limit: f32,
}

/// Some whole rows of a map, as [`Scores`] has them.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(crate) rect: Rect,
    pub(crate) classes: &'a [u16],
    pub(super) confidence: &'a [f32],
    pub(crate) novelty: &'a [f32],
}

impl ScoreMap<'_> {
    /// The rectangle of all the picture's pixels.
    pub fn bounds(&self) -> Rect {
        self.picture.bounds()
    }

    /// What `view` makes of each pixel's score in `rect`, row by row. Masked and no-data pixels
    /// have none. For a whole map, [`planes`](Self::planes) is faster.
    pub fn pixels<T: Copy>(&self, rect: Rect, view: impl Fn(Option<Score>) -> T) -> Result<Vec<T>> {
        let (all, mut pixels) = (Wanted { confidence: true, novelty: true }, Vec::new());
        let score = |((class, confidence), novelty)| match class {
            NO_DATA => None,
            UNKNOWN => Some(Score { class: 0, confidence, novelty, is_known: false }),
            _ => Some(Score { class, confidence, novelty, is_known: !self.is_novel(novelty) }),
        };
        for band in bands(rect.intersect(self.bounds())) {
            let Scores { classes, confidence, novelty } = self.ask(band, all, &())?;
            pixels.extend(classes.into_iter().zip(confidence).zip(novelty).map(score).map(&view));
        }
        Ok(pixels)
    }

    /// Scores each pixel once, and shows `visit` the rows from the top down.
    pub(crate) fn walk(
        &self,
        wanted: Wanted,
        monitor: &dyn Monitor,
        mut visit: impl FnMut(Rows) -> Result<()>,
    ) -> Result<()> {
        let stage = if self.legend.kind == MapKind::Windows { "writing" } else { "mapping" };
        monitor.begin(stage, bands(self.bounds()).count());
        for band in bands(self.bounds()) {
            let scores = self.judged(band, wanted, monitor)?;
            for (rect, pixels) in slices(band) {
                monitor.check()?;
                let [confidence, novelty] = [&scores.confidence, &scores.novelty]
                    .map(|plane| plane.get(pixels.clone()).unwrap_or_default());
                visit(Rows { rect, classes: &scores.classes[pixels], confidence, novelty })?;
            }
            monitor.step();
        }
        Ok(())
    }

    pub(super) fn has_novelty_limit(&self) -> bool {
        self.novelty_limit.is_finite()
    }

    fn is_novel(&self, novelty: f32) -> bool {
        novelty > self.novelty_limit
    }

    fn ask(&self, rect: Rect, wanted: Wanted, monitor: &dyn Monitor) -> Result<Scores> {
        monitor.check()?;
        let scores = self.scorer.scores(&self.picture, rect, wanted, monitor);
        scores.map_err(|error| error.about(self.name))
    }

    /// The scores as they are shown: unknown past the limit, and blank without data.
    fn judged(&self, rect: Rect, wanted: Wanted, monitor: &dyn Monitor) -> Result<Scores> {
        let asked = Wanted { novelty: wanted.novelty || self.has_novelty_limit(), ..wanted };
        let mut scores = self.ask(rect, asked, monitor)?;
        for (class, novelty) in scores.classes.iter_mut().zip(&mut scores.novelty) {
            *novelty = if *class == NO_DATA { f32::NAN } else { *novelty };
            *class = if self.is_novel(*novelty) { UNKNOWN } else { *class };
        }
        let first_blank = if self.legend.kind == MapKind::Windows { UNKNOWN } else { NO_DATA };
        for (&class, confidence) in scores.classes.iter().zip(&mut scores.confidence) {
            *confidence = if class < first_blank { *confidence } else { 0.0 };
        }
        scores.novelty.truncate(if wanted.novelty { rect.area() } else { 0 });
        Ok(scores)
    }
}

fn bands(rect: Rect) -> impl Iterator<Item = Rect> {
    let width = rect.width.max(1);
    rect.tiles(width, (BAND / width / ALIGNMENT * ALIGNMENT).clamp(ALIGNMENT, TALLEST_BAND))
}

/// A few rows of `rect` at a time, and where their pixels lie in its planes.
pub(super) fn slices(rect: Rect) -> impl Iterator<Item = (Rect, Range<usize>)> {
    rect.tiles(rect.width, SLICE.div_ceil(rect.width)).map(move |slice| {
        let start = (slice.y - rect.y) * rect.width;
        (slice, start..start + slice.area())
    })
}
