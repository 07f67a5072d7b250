//! The parts of a picture that get a row of features each.

use super::Converted;
use crate::source::regions;
use crate::{Error, Result};
use chromarank_colour::Rect;

/// What each row of features describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cut {
    /// A picture.
    #[default]
    Whole,
    /// One of that many rows and columns of equal cells.
    Grid {
        /// Cells from top to bottom.
        rows: usize,
        /// Cells from left to right.
        columns: usize,
    },
    /// One region of a picture's [label mask](crate::Picture::with_mask_as_regions).
    Regions,
}

pub(super) struct Part {
    pub(super) name: String,
    rect: Rect,
    region: Option<u32>,
}

impl Part {
    pub(super) fn counts(&self, converted: &Converted) -> Result<Vec<u64>> {
        let Some((region, mask)) = self.region.zip(converted.picture.regions.as_ref()) else {
            return converted.counts(self.rect);
        };
        converted.counts_after(self.rect, |rect, image| {
            let inside: Vec<_> =
                mask.labels(rect)?.into_iter().map(|label| label == region).collect();
            image.masked(inside).map_err(Error::invalid)
        })
    }
}

pub(super) fn parts(converted: &Converted, cut: Cut) -> Result<Vec<Part>> {
    let (picture, extractor) = (converted.picture, &converted.describer.extractor);
    let (bounds, side) = (picture.bounds(), extractor.least_side());
    if let Cut::Grid { rows, columns } = cut {
        if rows == 0 || columns == 0 || bounds.width / columns < side || bounds.height / rows < side
        {
            return Err(Error::invalid(format!(
                "it cannot be cut into {rows} x {columns} cells of at least {side} x {side} pixels"
            )));
        }
        let span = |i: usize, cells: usize, len: usize| i * len / cells..(i + 1) * len / cells;
        let cell = |(row, column)| Part {
            name: format!("r{}c{}", row + 1, column + 1),
            rect: Rect::spanning(
                span(column, columns, bounds.width),
                span(row, rows, bounds.height),
            ),
            region: None,
        };
        return Ok((0..rows * columns).map(|i| cell((i / columns, i % columns))).collect());
    }
    let mask = picture.regions.as_ref().ok_or(Error::invalid("regions need a label mask"))?;
    let region = |(label, rect): (u32, Rect)| {
        // With its margin and on the whole picture's lattice, so that a region equals the picture
        // masked by it.
        let rect = rect.grow_within(extractor.margin(), bounds);
        let align = |at: usize| at - at % extractor.alignment();
        let rect = rect.hull(Rect { x: align(rect.x), y: align(rect.y), width: 1, height: 1 });
        Part { name: mask.label_name(label), rect, region: Some(label) }
    };
    let parts: Vec<_> =
        regions::boxes(&|rect| Ok(mask.labels(rect)?), bounds)?.into_iter().map(region).collect();
    if parts.is_empty() { Err(Error::invalid("its label mask marks no region")) } else { Ok(parts) }
}
