//! What a map asks of a model.

use crate::source::OpenPicture;
use crate::{Monitor, Result};
use chromarank_colour::Rect;

/// In place of a class, for a pixel that is masked or has no data.
pub(crate) const NO_DATA: u16 = u16::MAX;
/// In place of a class, for a pixel that has no answer.
pub(crate) const UNKNOWN: u16 = u16::MAX - 1;

/// The planes of a map that are wanted beside its labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// The best class's probability.
    pub confidence: bool,
    /// How unlike the training data each place is.
    pub novelty: bool,
}

/// One value a pixel of a rectangle, row by row. A plane that is not wanted is empty.
#[derive(Default)]
pub(crate) struct Scores {
    /// The index of the best class, [`NO_DATA`] or [`UNKNOWN`].
    pub(crate) classes: Vec<u16>,
    pub(crate) confidence: Vec<f32>,
    pub(crate) novelty: Vec<f32>,
}

/// A model at work on one picture.
pub(crate) trait Scorer: Send + Sync {
    /// The scores of `rect`, which lies within the picture and is not empty.
    ///
    /// The map applies its novelty limit, and blanks the other planes where there is no data. It
    /// also counts the steps, so `monitor` is only for cancelling.
    fn scores(
        &self,
        picture: &OpenPicture,
        rect: Rect,
        wanted: Wanted,
        monitor: &dyn Monitor,
    ) -> Result<Scores>;
}
