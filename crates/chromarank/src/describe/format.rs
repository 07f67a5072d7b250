//! The depth, bands and range that a model's images have, and how others are brought to them.

use crate::input::Opened;
use crate::{Error, Result};
use chromarank_colour::{Depth, Image, Range};
use serde::{Deserialize, Serialize};

/// What the samples of some images mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format {
    /// The type of the samples.
    pub depth: Depth,
    /// The number of bands.
    pub bands: usize,
    /// Black and white.
    pub range: Range,
}

/// How one picture is brought to a format.
#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    /// The picture's own range, if its samples must be rescaled.
    from: Option<Range>,
    to_grey: bool,
    to: Format,
}

impl Format {
    /// Converts where only one reading makes sense, and refuses otherwise.
    pub(crate) fn conversion(self, picture: &Opened) -> Result<Conversion> {
        let (depth, bands) = picture.depth_and_bands();
        let stated = picture.range.map(|range| range.for_depth(depth));
        if bands != self.bands && !matches!((bands, self.bands), (1, 3) | (3, 1)) {
            let expected = self.bands;
            return Err(Error::invalid(format!(
                "it has {bands} band(s), but the training images have {expected}; pick bands with --bands"
            )));
        }
        let is_float = |depth| matches!(depth, Depth::F32 | Depth::F64);
        let from = if stated.is_some() {
            stated.filter(|&range| (depth, range) != (self.depth, self.range))
        } else if depth == self.depth || is_float(depth) && is_float(self.depth) {
            None
        } else {
            // 12-bit data in a 16-bit file, or floats in some unit, could mean anything.
            let mut own = picture.extremes()?.range(depth);
            if depth == Depth::U16 && own.low() == 0.0 && own.high() > 16383.0 {
                own = Range::of(depth);
            }
            let is_full = |depth, range| {
                range == Range::of(depth) || (is_float(depth) && range == Range::BYTE)
            };
            if !is_full(depth, own) || !is_full(self.depth, self.range) {
                let ([low, high], expected) = (<[f64; 2]>::from(self.range), self.depth);
                return Err(Error::invalid(format!(
                    "it is {depth}, but the training images are {expected} from {low} to {high}, and it is \
                     unclear how the two compare; give this image's black and white with --range"
                )));
            }
            Some(own)
        };
        Ok(Conversion { from, to_grey: (bands, self.bands) == (3, 1), to: self })
    }
}

impl Conversion {
    pub(crate) fn changes_nothing(&self) -> bool {
        self.from.is_none() && !self.to_grey
    }

    pub(crate) fn apply(&self, mut image: Image<'static>) -> Image<'static> {
        if let Some(from) = self.from {
            image = image.rescaled(from, self.to.depth, self.to.range);
        }
        if self.to_grey { image.to_grey() } else { image }
    }
}
