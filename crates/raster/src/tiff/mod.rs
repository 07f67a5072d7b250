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
mod calibration;
mod chunks;
mod colour;
mod compression;
mod decompress;
mod geo;
mod ground;
mod layout;
mod microscopes;
mod pages;
mod sample_format;
mod tags;

use crate::colour_model::ColourModel;
use crate::limits::DEFAULT_MEMORY_LIMIT;
use crate::note::Note;
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::pixel_size::PixelSize;
use crate::pixels::Pixels;
use chromarank_colour::{Depth, Rect};
use chromarank_file::{Problem, Result};
use chunks::Chunks;
pub use geo::Georeference;
use layout::Layout;
use pages::Choice;
use std::fs::File;
use std::ops::Range;
use std::sync::Mutex;
use tags::{TagFile, Tags};
use tiff::tags::Tag;

/// One image of an open TIFF.
pub(super) struct Tiff {
    file: Mutex<File>,
    image: Chunks,
    /// The pages that it is made of.
    pages: usize,
    /// The samples to read: colour, then alpha.
    samples: Vec<usize>,
    internal_mask: Option<Chunks>,
    has_absent_chunks: bool,
    /// The rows of an information bar, which lie below the image.
    pub bar_rows: usize,
    memory_limit: usize,
    pub georeference: Option<Georeference>,
    pub pixel_size: Option<PixelSize>,
}

impl Tiff {
    pub(super) fn open(
        file: File,
        length: u64,
        options: &ReadOptions,
    ) -> Result<(Self, ColourModel, Orientation), Problem> {
        let memory_limit = options.memory_limit;
        let Choice { page, more_channels, mask, full_level } =
            &pages::choose(TagFile::new(&file, length)?, options.page)?;
        let mut layout = Layout::read(page, memory_limit)?;
        for channel in more_channels {
            layout.join(Layout::read(channel, memory_limit)?)?;
        }
        let (model, samples) = colour::read(page, &layout)?;
        let orientation = Orientation::from_tag(page.number_or(Tag::Orientation, 1)?);
        let size = (layout.width, layout.height);
        let rows = microscopes::rows_above_bar(page, size).filter(|_| orientation.is_upright());
        let tiff = Self {
            pages: 1 + more_channels.len(),
            samples,
            internal_mask: mask
                .as_ref()
                .map(|mask| internal_mask(mask, memory_limit))
                .transpose()?,
            has_absent_chunks: layout.has_absent_chunks(),
            bar_rows: rows.map_or(0, |rows| layout.height - rows),
            memory_limit,
            georeference: match (Georeference::read(page)?, full_level) {
                (None, Some(full_level)) => Georeference::of_level(full_level, size)?,
                (own, _) => own,
            },
            pixel_size: calibration::pixel_size(page, full_level.as_ref()),
            image: Chunks::new(layout, model.no_data.unwrap_or(0.0), memory_limit),
            file: Mutex::new(file),
        };
        Ok((tiff, model, orientation))
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = Note> {
        [
            (self.pages > 1).then_some(Note::PagesJoined(self.pages)),
            (self.bar_rows > 0).then_some(Note::InformationBar),
            self.has_absent_chunks.then_some(Note::AbsentTiles),
            self.internal_mask.is_some().then_some(Note::InternalMask),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.image.layout.width, self.image.layout.height - self.bar_rows)
    }

    pub(super) fn depth(&self) -> Depth {
        self.image.layout.sample_format.depth()
    }

    pub(super) fn channels(&self) -> usize {
        self.samples.len()
    }

    pub(super) fn piece_rows(&self) -> usize {
        self.image.piece_rows()
    }

    /// From now on reads only these of its channels.
    pub(super) fn keep_channels(&mut self, channels: impl Iterator<Item = usize>) {
        self.samples = channels.map(|channel| self.samples[channel]).collect();
    }

    pub(super) fn read(&self, rect: Rect) -> Result<Pixels, Problem> {
        let (size, channels) = ((rect.width, rect.height), self.channels());
        let mut pixels = Pixels::zeroed(size, channels, self.depth(), self.memory_limit)?;
        self.image.read(&self.file, rect, &self.samples, &mut pixels)?;
        Ok(pixels)
    }

    /// One byte a pixel of `rect`, which is 0 where a chunk is absent or the internal mask hides
    /// the pixel. `None` if the file has neither.
    pub(super) fn coverage(&self, rect: Rect) -> Result<Option<Pixels>, Problem> {
        if self.internal_mask.is_none() && !self.has_absent_chunks {
            return Ok(None);
        }
        let mut coverage =
            Pixels::zeroed((rect.width, rect.height), 1, Depth::U8, self.memory_limit)?;
        match &self.internal_mask {
            Some(mask) => mask.read(&self.file, rect, &[0], &mut coverage)?,
            None => coverage.bytes_mut().fill(1),
        }
        for part in self.image.layout.absent_parts(rect).map(|part| part.relative_to(rect)) {
            for y in part.rows() {
                coverage.bytes_mut()[y * rect.width..][part.columns()].fill(0);
            }
        }
        Ok(Some(coverage))
    }
}

fn internal_mask(tags: &Tags, memory_limit: usize) -> Result<Chunks, Problem> {
    let layout = Layout::read(tags, memory_limit)?;
    if layout.sample_format.depth() != Depth::U8 {
        return Err(Problem::Unsupported("a transparency mask of over 8 bits".into()));
    }
    Ok(Chunks::new(layout, 0.0, memory_limit))
}

/// The Software tag of a TIFF that has one page, and where its strips lie.
pub(super) fn software_and_strips(file: &File, length: u64) -> Option<(String, Vec<Range<u64>>)> {
    let file = TagFile::new(file, length).ok()?;
    let tags = file.directory(file.first).ok().filter(|tags| tags.next == 0)?;
    let strips = Layout::read(&tags, DEFAULT_MEMORY_LIMIT).ok()?.extents;
    Some((tags.text(Tag::Software).ok()?, strips))
}
