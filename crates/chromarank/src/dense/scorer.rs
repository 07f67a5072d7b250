//! A dense model at work on one picture.

use super::tiles::{Tiles, map_tiles};
use crate::map::{NO_DATA, Scorer, Scores, Wanted};
use crate::source::OpenPicture;
use crate::{Format, Monitor, Result};
use chromarank_anomaly::Detector;
use chromarank_colour::Rect;
use chromarank_segment::{NO_CLASS, Segmentation, Segmenter};
use chromarank_texture::pyramid::Tile;
use std::sync::{Mutex, PoisonError};

/// A model that answers for every pixel of a tile.
pub(crate) trait Dense: Send + Sync {
    fn scores(&self, tile: &Tile, wanted: Wanted) -> Scores;
}

impl Dense for Segmenter {
    fn scores(&self, tile: &Tile, wanted: Wanted) -> Scores {
        let Segmentation { classes, confidence } = self.segment(tile, wanted.confidence);
        let widened = |class: u8| if class == NO_CLASS { NO_DATA } else { class.into() };
        let novelty = if wanted.novelty { self.novelty(tile) } else { Vec::new() };
        Scores { classes: classes.into_iter().map(widened).collect(), confidence, novelty }
    }
}

/// Every pixel is of the one class. A map makes faults of those past its novelty limit.
impl Dense for Detector {
    fn scores(&self, tile: &Tile, wanted: Wanted) -> Scores {
        let mut novelty = self.novelty(tile);
        let classes = novelty.iter().map(|it| if it.is_nan() { NO_DATA } else { 0 }).collect();
        let confidence = vec![1.0; if wanted.confidence { novelty.len() } else { 0 }];
        novelty.truncate(if wanted.novelty { novelty.len() } else { 0 });
        Scores { classes, confidence, novelty }
    }
}

pub(crate) struct DenseScorer<M> {
    model: M,
    tiles: Tiles,
}

impl<M: Dense> DenseScorer<M> {
    pub(crate) fn new(model: M, format: Format, open: &OpenPicture) -> Result<Self> {
        Ok(Self { model, tiles: Tiles::new(open, format)? })
    }
}

impl<M: Dense> Scorer for DenseScorer<M> {
    fn scores(
        &self,
        picture: &OpenPicture,
        rect: Rect,
        wanted: Wanted,
        monitor: &dyn Monitor,
    ) -> Result<Scores> {
        let floats = |is_wanted| vec![0.0; if is_wanted { rect.area() } else { 0 }];
        let (confidence, novelty) = (floats(wanted.confidence), floats(wanted.novelty));
        let all = Mutex::new(Scores { classes: vec![0; rect.area()], confidence, novelty });
        map_tiles(rect, monitor, |part| {
            let own = self.model.scores(&self.tiles.read(picture, part)?, wanted);
            let (mut all, part) =
                (all.lock().unwrap_or_else(PoisonError::into_inner), part.relative_to(rect));
            paste(&mut all.classes, rect.width, part, &own.classes);
            paste(&mut all.confidence, rect.width, part, &own.confidence);
            paste(&mut all.novelty, rect.width, part, &own.novelty);
            Ok(())
        })?;
        Ok(all.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn paste<T: Copy>(plane: &mut [T], width: usize, part: Rect, values: &[T]) {
    for (y, values) in part.rows().zip(values.chunks_exact(part.width)) {
        plane[y * width..][part.columns()].copy_from_slice(values);
    }
}
