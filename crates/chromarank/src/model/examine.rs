//! An inspection model's verdict on each part.

use super::{Learned, Model};
use crate::dense::{Tiles, map_tiles};
use crate::source::{OpenPicture, in_batches};
use crate::{Data, Error, Monitor, Prediction, Result};
use chromarank_colour::Rect;
use serde::Serialize;

/// The worst place of a part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// Its novelty, which is the part's score.
    pub novelty: f64,
    /// Its column.
    pub x: usize,
    /// Its row.
    pub y: usize,
}

impl Finding {
    /// Whether the part is rejected.
    pub fn is_rejected(&self) -> bool {
        self.novelty > 1.0
    }

    /// The worst of a rectangle's pixels, unless none counts.
    pub(crate) fn within(rect: Rect, novelty: &[f32]) -> Option<Self> {
        let worst = novelty.iter().fold(-1.0, |worst, &it| if it > worst { it } else { worst });
        let at = novelty.iter().position(|&it| it == worst)?;
        Some(Self {
            novelty: worst.into(),
            x: rect.x + at % rect.width,
            y: rect.y + at / rect.width,
        })
    }

    /// The first of the worst.
    pub(crate) fn worst(findings: impl IntoIterator<Item = Option<Self>>) -> Result<Self> {
        let worst =
            findings.into_iter().flatten().reduce(|a, b| if b.novelty > a.novelty { b } else { a });
        worst.ok_or_else(|| Error::invalid("none of its pixels counts"))
    }
}

impl From<Finding> for Prediction {
    fn from(finding: Finding) -> Self {
        Self { class: 0, probabilities: vec![1.0], novelty: finding.novelty }
    }
}

impl Model {
    /// Whether it is an inspection model.
    pub fn inspects(&self) -> bool {
        matches!(self.learned, Learned::Parts(_))
    }

    /// As [`predict_each`](Self::predict_each) for an inspection model, with where each part is worst.
    pub fn examine_each<'a>(
        &'a self,
        data: &'a Data,
        monitor: &'a dyn Monitor,
    ) -> Result<impl Iterator<Item = Result<Finding>> + 'a> {
        let (Learned::Parts(detector), None) = (&self.learned, data.table()) else {
            return Err(Error::invalid(
                "only an inspection model examines parts, and only in images",
            ));
        };
        let (format, bands) = self.expected()?;
        monitor.begin("inspecting", data.count());
        let examine = move |_, open: &OpenPicture| {
            let tiles = Tiles::new(open, format)?;
            let worst =
                |rect| Ok(Finding::within(rect, &detector.novelty(&tiles.read(open, rect)?)));
            Finding::worst(map_tiles(open.bounds(), monitor, worst)?)
        };
        Ok(in_batches(data.pictures(), bands, monitor, examine).flatten())
    }
}
