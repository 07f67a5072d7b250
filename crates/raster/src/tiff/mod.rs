//! TIFF, read a chunk (a tile or a strip) at a time.
//!
//! `pages` chooses a directory of `tags`, which give its `layout` and its `colour`. Each of its
//! `chunks` then goes one way, on any thread: `decompress`, `sample_format`, the `cache`.
//!
//! The `tiff` crate gives only the names of the tags, because its reader (0.11):
//!
//! - needs `&mut self` for each chunk, so threads cannot share one open file;
//! - reads an uncompressed strip whole, however large;
//! - refuses palettes, and leaves samples such as 12-bit ones packed;
//! - drops extra samples, and panics on planar tiles that overhang the image.

mod cache;
mod chunks;
mod colour;
mod compression;
mod decompress;
mod geo;
mod layout;
mod pages;
mod sample_format;
mod tags;

use crate::colour_model::{Alpha, ColourModel};
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::pixels::{Pixels, Sample};
use chromarank_colour::{Depth, Rect, with_samples};
use chromarank_file::{Problem, Result};
use chunks::Chunks;
pub use geo::Georeference;
use layout::Layout;
use std::fs::File;
use std::sync::Mutex;
use tags::TagFile;
use tiff::tags::Tag;

/// One page of an open TIFF.
pub(super) struct Tiff {
    file: Mutex<File>,
    image: Chunks,
    /// The samples to read: colour, then alpha.
    samples: Vec<usize>,
    /// A one-bit image beside the page, which GDAL writes in place of alpha.
    transparency: Option<Chunks>,
    memory_limit: usize,
    pub georeference: Option<Georeference>,
}

impl Tiff {
    pub(super) fn open(
        file: File,
        length: u64,
        options: &ReadOptions,
    ) -> Result<(Self, ColourModel, Orientation), Problem> {
        let memory_limit = options.memory_limit;
        let (tags, mask_page) = &pages::choose(TagFile::new(&file, length)?, options.page)?;
        let layout = Layout::read(tags, memory_limit)?;
        let (mut model, samples) = colour::read(tags, &layout)?;
        let orientation = Orientation::from_tag(tags.number_or(Tag::Orientation, 1)?);
        let georeference = Georeference::read(tags)?;
        let image = Chunks::new(layout, model.no_data.unwrap_or(0.0), memory_limit);

        let mut transparency = None;
        if let Some(mask_page) = mask_page.as_ref().filter(|_| model.alpha.is_none()) {
            let layout = Layout::read(mask_page, memory_limit)?;
            if layout.sample_format.depth() != Depth::U8 {
                return Err(Problem::Unsupported("a transparency mask of over 8 bits".into()));
            }
            transparency = Some(Chunks::new(layout, 0.0, memory_limit));
            model.alpha = Some(Alpha::Straight);
        }
        let file = Mutex::new(file);
        let tiff = Self { file, image, samples, transparency, memory_limit, georeference };
        Ok((tiff, model, orientation))
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.image.layout.width, self.image.layout.height)
    }

    pub(super) fn depth(&self) -> Depth {
        self.image.layout.sample_format.depth()
    }

    pub(super) fn channels(&self) -> usize {
        self.samples.len() + usize::from(self.transparency.is_some())
    }

    pub(super) fn piece_rows(&self) -> usize {
        self.image.piece_rows()
    }

    /// From now on reads only these of its channels, and any transparency mask.
    pub(super) fn keep_channels(&mut self, channels: impl Iterator<Item = usize>) {
        self.samples = channels.filter_map(|channel| self.samples.get(channel).copied()).collect();
    }

    pub(super) fn read(&self, rect: Rect) -> Result<Pixels, Problem> {
        let (size, channels) = ((rect.width, rect.height), self.channels());
        let mut pixels = Pixels::zeroed(size, channels, self.depth(), self.memory_limit)?;
        self.image.read(&self.file, rect, &self.samples, &mut pixels)?;
        if let Some(transparency) = &self.transparency {
            let mut opacity = Pixels::zeroed(size, 1, Depth::U8, self.memory_limit)?;
            transparency.read(&self.file, rect, &[0], &mut opacity)?;
            with_samples!(&mut pixels.samples, values => {
                for (pixel, &alpha) in values.to_mut().chunks_mut(channels).zip(opacity.bytes()) {
                    pixel[channels - 1] = Sample::nearest(alpha.into());
                }
            });
        }
        Ok(pixels)
    }
}
