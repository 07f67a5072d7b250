//! Grey pictures with a speck of colour.
//!
//! A model that has seen grey pictures stored as RGB finds a few coloured pixels stranger than any
//! texture, since their colour features leap from nothing. So it describes such a picture as grey.

use super::OpenPicture;
use crate::Result;
use chromarank_colour::{Image, Rect, with_samples};
use serde::{Deserialize, Serialize};

/// Colour is a speck if there are this many pixels of grey texture for each pixel of it. Flat grey
/// does not count, since it is the background of pictures whose subject is a few coloured spots.
const SPECK: usize = 500;

/// How much of a picture has colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Colour {
    None,
    Speck,
    More,
}

impl OpenPicture<'_> {
    pub(crate) fn colour_in(&self, rect: Rect) -> Result<Colour> {
        let mut tally = Tally { coloured: 0, textured: 0, most: rect.area() / SPECK };
        match (self.layout().1, self.whole()) {
            (1, _) => {}
            (3, Some(image)) if rect == image.bounds() => tally.add(image),
            (3, _) => {
                for part in rect.tiles(self.part_size().0, self.part_size().1) {
                    if tally.coloured <= tally.most {
                        tally.add(&self.read(part)?);
                    }
                }
            }
            _ => return Ok(Colour::More),
        }
        Ok(match tally.coloured {
            0 => Colour::None,
            few if few * SPECK <= tally.textured => Colour::Speck,
            _ => Colour::More,
        })
    }
}

struct Tally {
    coloured: usize,
    textured: usize,
    /// With more coloured pixels than this, the answer is known.
    most: usize,
}

impl Tally {
    fn add(&mut self, image: &Image) {
        with_samples!(image.samples(), values => self.add_rows(values, image.width()))
    }

    fn add_rows<T: PartialOrd>(&mut self, values: &[T], width: usize) {
        for row in values.as_chunks::<3>().0.chunks(width) {
            // NaN is no colour.
            self.coloured += row.iter().filter(|[r, g, b]| (r < g) | (g < b) | (b < r)).count();
            self.textured += row.windows(2).filter(|pair| pair[0][0] != pair[1][0]).count();
            if self.coloured > self.most {
                return;
            }
        }
    }
}
