//! The depth, bands and range that a model's images have, and how others are brought to them.

use crate::source::OpenPicture;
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
    /// Whether a grey picture with a speck of colour is described as grey.
    #[serde(default)]
    pub ignores_specks: bool,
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
    /// One in which every speck of colour counts.
    pub fn new(depth: Depth, bands: usize, range: Range) -> Self {
        Self { depth, bands, range, ignores_specks: false }
    }

    /// Whether samples of that depth mean the same whatever the other pixels of their image are.
    pub fn is_clear(self, depth: Depth) -> bool {
        depth == Depth::U8 || self.takes_as_it_is(depth)
    }

    fn takes_as_it_is(self, depth: Depth) -> bool {
        depth == self.depth || is_float(depth) && is_float(self.depth)
    }

    /// Converts where only one reading makes sense, and refuses otherwise.
    pub(crate) fn conversion(self, picture: &OpenPicture) -> Result<Conversion> {
        let (depth, bands) = picture.layout();
        let stated = picture.range.map(|range| range.for_depth(depth));
        if bands != self.bands && !matches!((bands, self.bands), (1, 3) | (3, 1)) {
            return Err(Error::Bands { found: bands, expected: self.bands });
        }
        let from = if stated.is_some() {
            stated.filter(|&range| (depth, range) != (self.depth, self.range))
        } else if self.takes_as_it_is(depth) {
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
                return Err(Error::UnclearRange {
                    found: depth,
                    expected: self.depth,
                    range: self.range,
                });
            }
            Some(own)
        };
        Ok(Conversion { from, to_grey: (bands, self.bands) == (3, 1), to: self })
    }
}

fn is_float(depth: Depth) -> bool {
    matches!(depth, Depth::F32 | Depth::F64)
}

impl Conversion {
    pub(crate) fn changes_nothing(&self) -> bool {
        self.from.is_none() && !self.to_grey
    }

    /// The black and white of the picture itself.
    pub(crate) fn own_range(&self) -> Range {
        self.from.unwrap_or(self.to.range)
    }

    pub(crate) fn apply(&self, mut image: Image<'static>) -> Image<'static> {
        if let Some(from) = self.from {
            image = image.rescaled(from, self.to.depth, self.to.range);
        }
        if self.to_grey { image.to_grey() } else { image }
    }
}
