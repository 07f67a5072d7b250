use super::compression::Compression;
use super::sample_format::SampleFormat;
use super::tags::Tags;
use crate::limits::{check_image, check_memory};
use crate::pixels::bytes_per_sample;
use chromarank_colour::Rect;
use chromarank_file::{Problem, Result};
use std::ops::Range;
use tiff::tags::Tag;

const IMAGE_DEPTH: Tag = Tag::Unknown(32997);
/// Uncompressed strips are cut into chunks of about this many bytes.
const SHORT_STRIP: usize = 256 << 10;

/// How the pixels of a page lie in the file.
pub(super) struct Layout {
    pub width: usize,
    pub height: usize,
    pub samples: usize,
    pub sample_format: SampleFormat,
    pub compression: Compression,
    /// Whether the bits of each byte run from the low end.
    pub reversed_bits: bool,
    /// Whether each sample has chunks of its own.
    pub planar: bool,
    pub tiled: bool,
    /// The stored width of a chunk, which for a tile includes padding.
    pub chunk_width: usize,
    chunk_height: usize,
    /// The rows decoded together: `chunk_height`, or fewer where any row can be read alone.
    pub part_height: usize,
    extents: Vec<Range<u64>>,
}

/// A tile, a strip, or some rows of an uncompressed strip.
pub(super) struct Chunk {
    pub plane: usize,
    /// Its pixels, without padding.
    pub rect: Rect,
    /// Its bytes in the file; empty if the writer left it out.
    pub extent: Range<u64>,
}

impl Layout {
    pub(super) fn read(tags: &Tags, memory_limit: usize) -> Result<Self, Problem> {
        let size = |tag, default| tags.number_or::<u32>(tag, default).map(|size| size as usize);
        let (width, height) = (size(Tag::ImageWidth, 0)?, size(Tag::ImageLength, 0)?);
        let samples = size(Tag::SamplesPerPixel, 1)?;
        check_image(width, height, samples)?;
        if size(IMAGE_DEPTH, 1)? > 1 {
            return Err(Problem::Unsupported("a TIFF volume".into()));
        }
        let planar = size(Tag::PlanarConfiguration, 1)? == 2 && samples > 1;
        let reversed_bits = size(Tag::FillOrder, 1)? == 2;
        let tile = (size(Tag::TileWidth, 0)?, size(Tag::TileLength, 0)?);
        let strip = (width, size(Tag::RowsPerStrip, u32::MAX)?.min(height));
        let tiled = tile.0 > 0;
        let (chunk_width, chunk_height) = if tiled { tile } else { strip };
        let mut layout = Self {
            width,
            height,
            samples,
            sample_format: SampleFormat::read(tags)?,
            compression: Compression::read(tags, planar)?,
            reversed_bits,
            planar,
            tiled,
            chunk_width,
            chunk_height,
            part_height: chunk_height,
            extents: read_extents(tags)?,
        };
        if matches!(layout.compression, Compression::None) && !tiled {
            layout.part_height = chunk_height.min(SHORT_STRIP.div_ceil(layout.row_bytes()));
        }
        layout.check(memory_limit)?;
        Ok(layout)
    }

    fn check(&self, memory_limit: usize) -> Result<(), Problem> {
        let planes = self.samples / self.chunk_samples();
        check_memory(&[self.chunk_width, self.part_height, self.pixel_bytes()], memory_limit)?;
        if self.chunk_height == 0 || self.extents.len() != planes * self.across() * self.down() {
            return Err(Problem::damaged("its strips or tiles do not cover the image"));
        }
        let is_short = |(index, extent): (usize, &Range<u64>)| {
            let top = index / self.across() % self.down() * self.chunk_height;
            let rows = self.chunk_height.min(self.height - top);
            !extent.is_empty() && extent.end - extent.start < rows as u64 * self.row_bytes() as u64
        };
        if matches!(self.compression, Compression::None)
            && self.extents.iter().enumerate().any(is_short)
        {
            return Err(Problem::damaged("it has fewer bytes than pixels"));
        }
        Ok(())
    }

    fn across(&self) -> usize {
        self.width.div_ceil(self.chunk_width)
    }

    fn down(&self) -> usize {
        self.height.div_ceil(self.chunk_height)
    }

    /// The samples of a pixel that one chunk holds.
    pub(super) fn chunk_samples(&self) -> usize {
        if self.planar { 1 } else { self.samples }
    }

    /// The size of a pixel in a decoded chunk.
    pub(super) fn pixel_bytes(&self) -> usize {
        self.chunk_samples() * bytes_per_sample(self.sample_format.depth())
    }

    /// The size of a chunk's row as it is stored, before compression.
    pub(super) fn row_bytes(&self) -> usize {
        (self.chunk_width * self.chunk_samples() * self.sample_format.bits).div_ceil(8)
    }

    /// The chunks of `plane` that `rect` touches.
    pub(super) fn chunks(&self, rect: Rect, plane: usize) -> Vec<Chunk> {
        let span = |range: Range<usize>, step| range.start / step..range.end.div_ceil(step);
        let bounds = Rect::of_size(self.width, self.height);
        let (width, height) = (self.chunk_width, self.chunk_height);
        let mut chunks = Vec::new();
        for row in span(rect.rows(), height) {
            for column in span(rect.columns(), width) {
                let stored = &self.extents[(plane * self.down() + row) * self.across() + column];
                let whole = Rect { x: column * width, y: row * height, width, height };
                let parts = whole.intersect(bounds).tiles(width, self.part_height);
                chunks.extend(parts.filter(|part| part.intersect(rect).area() > 0).map(|part| {
                    let mut extent = stored.clone();
                    if matches!(self.compression, Compression::None) && !extent.is_empty() {
                        extent.start += (part.y - whole.y) as u64 * self.row_bytes() as u64;
                        extent.end = extent.start + (part.height * self.row_bytes()) as u64;
                    }
                    Chunk { plane, rect: part, extent }
                }));
            }
        }
        chunks
    }
}

fn read_extents(tags: &Tags) -> Result<Vec<Range<u64>>, Problem> {
    // Early writers listed tiles under the tags of strips.
    let (offsets, counts) = match tags.has(Tag::TileOffsets) {
        true => (Tag::TileOffsets, Tag::TileByteCounts),
        false => (Tag::StripOffsets, Tag::StripByteCounts),
    };
    let extent = |(offset, count): (u64, u64)| match offset.checked_add(count) {
        // A sparse file leaves a chunk out by setting both to 0.
        Some(end) if end <= tags.file.length && (offset == 0) == (count == 0) => Ok(offset..end),
        _ => Err(Problem::damaged("a strip or tile lies outside the file")),
    };
    tags.numbers(offsets)?.into_iter().zip(tags.numbers(counts)?).map(extent).collect()
}
