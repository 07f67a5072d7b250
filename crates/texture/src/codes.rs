//! Code images.

use crate::encoder::{Encoded, Encoder};
use crate::patterns::{Buffers, LocalPatterns};
use crate::{Descriptor, Extractor, TextureError};
use chromarank_colour::{Image, Range, Rect};
use chromarank_pattern::NO_KEY;

/// The raw code of each pixel whose neighbourhood lies in the image.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeImage {
    /// Those pixels: the image without a border as wide as the radius.
    pub rect: Rect,
    /// Their codes, row by row.
    pub codes: Vec<u32>,
    /// `false` where a neighbourhood touches masked pixels or no-data; `None` if none does.
    pub valid: Option<Vec<bool>>,
}

impl Extractor {
    /// The codes of a named descriptor, at its first radius.
    pub fn codes(&self, image: &Image) -> Result<CodeImage, TextureError> {
        let Descriptor::Pattern(rule, ranking) = self.settings.descriptor else {
            let reason = "a recipe has no single code image; name a descriptor such as pots-rgb";
            return Err(TextureError::Setting(reason.into()));
        };
        self.accept(image)?;
        let mut first = self.settings.clone();
        first.radii.truncate(1);
        first.points.truncate(1);
        let patterns =
            LocalPatterns::new(rule, ranking, &first, first.range.unwrap_or(Range::BYTE))?;
        let (rect, axis) =
            (image.bounds().shrink(self.blocks()[0].reach), self.axis(&self.moments(image)));
        if rect.area() == 0 {
            return Err(TextureError::TooSmall { side: self.blocks()[0].least_side() });
        }
        let (mut codes, mut buffers) = (vec![0; rect.area()], Buffers::default());
        let mut valid =
            image.validity(image.bounds(), &mut Vec::new()).map(|_| vec![true; rect.area()]);
        for own in self.tiles(rect) {
            let tile = self.tile(image, own, axis);
            let at = |row: usize| (own.y - rect.y + row) * rect.width + own.x - rect.x;
            for (y, row) in patterns.codes(&tile, &mut buffers).rows_in(own).enumerate() {
                codes[at(y)..][..own.width].copy_from_slice(row);
            }
            let Some(valid) = &mut valid else { continue };
            patterns.encode(&tile, &mut |_, encoded| {
                let Encoded::Keys(keys) = encoded else { return };
                for (y, row) in keys.rows_in(own).enumerate() {
                    valid[at(y)..]
                        .iter_mut()
                        .zip(row)
                        .for_each(|(valid, &key)| *valid = key != NO_KEY);
                }
            });
        }
        Ok(CodeImage { rect, codes, valid })
    }
}
