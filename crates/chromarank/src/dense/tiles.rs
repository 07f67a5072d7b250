//! A picture as tiles of cues, in bounded memory.

use crate::augment::Light;
use crate::input::Conversion;
use crate::source::{OpenPicture, picked};
use crate::{Format, Monitor, Result};
use chromarank_colour::{Image, Rect};
use chromarank_texture::pyramid::{ALIGNMENT, Tile};
use rayon::prelude::*;
use std::sync::OnceLock;

/// The most pixels along a side. Smaller tiles spend their time on margins, and larger ones on
/// waiting for memory.
const SIDE: usize = 1024;

/// The most tiles of a picture in memory, however many threads there are.
const AT_ONCE: usize = 6;

pub(crate) struct Tiles {
    format: Format,
    conversion: Conversion,
    /// What changes the pixels, if they are to be seen in another light.
    pub(super) light: Option<Light>,
    /// The first fill value that was met.
    pub(super) fill: OnceLock<f64>,
}

impl Tiles {
    pub(crate) fn new(picture: &OpenPicture, format: Format) -> Result<Self> {
        Ok(Self {
            format,
            conversion: format.conversion(picture)?,
            light: None,
            fill: OnceLock::new(),
        })
    }

    pub(crate) fn read(&self, picture: &OpenPicture, rect: Rect) -> Result<Tile> {
        Tile::read(rect, picture.bounds(), self.format.range, |rect| self.pixels(picture, rect))
    }

    fn pixels(&self, picture: &OpenPicture, rect: Rect) -> Result<Image<'static>> {
        let (image, fill) = picture.read(rect)?.without_fill(self.conversion.own_range());
        fill.map(|fill| self.fill.set(fill));
        let image = self.conversion.apply(image);
        let image = match (image.bands(), self.format.bands) {
            (1, 3) => picked(&image, &[1; 3])?.crop(image.bounds()),
            _ => image,
        };
        Ok(self.light.iter().fold(image, |image, light| light.apply(&image, self.format.range)))
    }
}

/// Cuts `rect` into tiles of about one size, and does `work` on each in parallel.
pub(crate) fn map_tiles<T: Send>(
    rect: Rect,
    monitor: &dyn Monitor,
    work: impl Fn(Rect) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let side = |length: usize| length.div_ceil(length.div_ceil(SIDE)).next_multiple_of(ALIGNMENT);
    let tiles: Vec<_> = rect.tiles(side(rect.width), side(rect.height)).collect();
    let mut results = Vec::with_capacity(tiles.len());
    // In order, which keeps the reader's cache useful.
    for tiles in tiles.chunks(AT_ONCE) {
        monitor.check()?;
        results.extend(tiles.par_iter().map(|&tile| work(tile)).collect::<Result<Vec<_>>>()?);
    }
    Ok(results)
}
