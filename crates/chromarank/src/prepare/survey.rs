use crate::describe::in_batches;
use crate::input::Opened;
use crate::{Error, Format, Monitor, Picture, Result};
use chromarank_colour::{Depth, Extremes, Range};

/// A first look at pictures, for the format that they are described in.
pub struct Survey {
    /// That of the first picture, with the stated range if there is one.
    first: Format,
    /// Of each picture. Empty if the range is known without them.
    extremes: Vec<Extremes>,
}

impl Survey {
    /// Opens the first picture, and if that leaves the range open, all the others of its depth.
    pub fn of(pictures: &[Picture], stated: Option<Range>, monitor: &dyn Monitor) -> Result<Self> {
        // Those that cannot be opened are all reported together when they are described.
        let opened = pictures.iter().find_map(|picture| picture.open().ok());
        let (depth, bands) = opened.map_or((Depth::U8, 3), |opened| opened.depth_and_bands());
        let first = Format {
            depth,
            bands: if bands == 1 { 3 } else { bands },
            range: stated.unwrap_or(Range::of(depth)).for_depth(depth),
        };
        if depth == Depth::U8 || stated.is_some() {
            return Ok(Self { first, extremes: Vec::new() });
        }
        monitor.begin("finding the range", pictures.len());
        let extremes = |_, opened: &Opened| {
            if opened.depth_and_bands().0 == depth {
                opened.extremes()
            } else {
                Ok(Extremes::default())
            }
        };
        Ok(Self {
            first,
            extremes: Error::gather(in_batches(pictures, monitor, extremes).flatten())?,
        })
    }

    /// The depth and the bands of the first picture, grey counting as three.
    pub fn depth_and_bands(&self) -> (Depth, usize) {
        (self.first.depth, self.first.bands)
    }

    /// Those of the pictures with these indices.
    pub fn extremes(&self, pictures: impl Iterator<Item = usize>) -> Extremes {
        let each = pictures.filter_map(|picture| self.extremes.get(picture).copied());
        each.fold(Extremes::default(), Extremes::merge)
    }

    /// The format of a model that is trained on those pictures.
    pub(crate) fn format(&self, training: impl Iterator<Item = usize>) -> Format {
        if self.extremes.is_empty() {
            return self.first;
        }
        Format { range: self.extremes(training).range(self.first.depth), ..self.first }
    }
}
