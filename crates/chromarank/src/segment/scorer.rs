//! A pixel model at work on one picture.

use super::tiles::{Tiles, map_tiles};
use crate::map::{NO_DATA, Scorer, Scores, Wanted};
use crate::source::OpenPicture;
use crate::{Format, Monitor, Result};
use chromarank_colour::Rect;
use chromarank_segment::{NO_CLASS, Segmentation, Segmenter};
use std::sync::{Mutex, PoisonError};

pub(crate) struct PixelScorer {
    segmenter: Segmenter,
    tiles: Tiles,
}

impl PixelScorer {
    pub(crate) fn new(segmenter: &Segmenter, format: Format, open: &OpenPicture) -> Result<Self> {
        Ok(Self { segmenter: segmenter.clone(), tiles: Tiles::new(open, format)? })
    }
}

impl Scorer for PixelScorer {
    fn scores(
        &self,
        picture: &OpenPicture,
        rect: Rect,
        wanted: Wanted,
        monitor: &dyn Monitor,
    ) -> Result<Scores> {
        let floats = |is_wanted| vec![0.0; if is_wanted { rect.area() } else { 0 }];
        let (confidence, novelty) = (floats(wanted.confidence), floats(wanted.novelty));
        let scores = Mutex::new(Scores { classes: vec![0; rect.area()], confidence, novelty });
        map_tiles(rect, monitor, |part| {
            let tile = self.tiles.read(picture, part)?;
            let Segmentation { classes, confidence } =
                self.segmenter.segment(&tile, wanted.confidence);
            let novelty = if wanted.novelty { self.segmenter.novelty(&tile) } else { Vec::new() };
            let (all, part) = (
                &mut *scores.lock().unwrap_or_else(PoisonError::into_inner),
                part.relative_to(rect),
            );
            let widened = |class: u8| if class == NO_CLASS { NO_DATA } else { class.into() };
            paste(&mut all.classes, rect.width, part, &classes, widened);
            paste(&mut all.confidence, rect.width, part, &confidence, |it| it);
            paste(&mut all.novelty, rect.width, part, &novelty, |it| it);
            Ok(())
        })?;
        Ok(scores.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn paste<A: Copy, B>(plane: &mut [B], width: usize, part: Rect, values: &[A], f: impl Fn(A) -> B) {
    for (y, values) in part.rows().zip(values.chunks_exact(part.width)) {
        let row = plane[y * width..][part.columns()].iter_mut();
        row.zip(values).for_each(|(out, &value)| *out = f(value));
    }
}
