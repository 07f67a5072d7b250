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
    /// The bytes of each chunk in the file, plane by plane; empty if the writer left it out.
    pub extents: Vec<Range<u64>>,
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
            extents: Vec::new(),
        };
        if layout.compression == Compression::None && !tiled {
            layout.part_height = chunk_height.min(SHORT_STRIP.div_ceil(layout.row_bytes()));
        }
        check_memory(&[chunk_width, layout.part_height, layout.pixel_bytes()], memory_limit)?;
        layout.extents = layout.read_extents(tags)?;
        Ok(layout)
    }

    /// Where each chunk lies in the file. Slide scanners and GDAL leave some out.
    fn read_extents(&self, tags: &Tags) -> Result<Vec<Range<u64>>, Problem> {
        // Early writers listed tiles under the tags of strips.
        let (offsets, counts) = match tags.has(Tag::TileOffsets) {
            true => (Tag::TileOffsets, Tag::TileByteCounts),
            false => (Tag::StripOffsets, Tag::StripByteCounts),
        };
        let (offsets, mut counts): (Vec<u64>, Vec<u64>) =
            (tags.numbers(offsets)?, tags.numbers(counts)?);
        let is_covered =
            self.chunk_height > 0 && offsets.len() == self.planes() * self.across() * self.down();
        if is_covered && self.compression == Compression::None {
            counts = self.uncompressed_counts(tags, &offsets, &counts)?;
        }
        if !is_covered || counts.len() < offsets.len() {
            return Err(Problem::damaged("its strips or tiles do not cover the image"));
        }
        let extent = |(offset, count): (u64, u64)| match offset.checked_add(count) {
            _ if count == 0 => Ok(0..0),
            Some(end) if offset > 0 && end <= tags.file.length => Ok(offset..end),
            _ => Err(Problem::damaged("a strip or tile lies outside the file")),
        };
        offsets.into_iter().zip(counts).map(extent).collect()
    }

    /// The size of an uncompressed chunk follows from its pixels, and simple writers state it
    /// wrongly or not at all. It may be larger than stated if nothing else starts within it.
    fn uncompressed_counts(
        &self,
        tags: &Tags,
        offsets: &[u64],
        stated: &[u64],
    ) -> Result<Vec<u64>, Problem> {
        let mut starts = [offsets, &[tags.offset, tags.next, tags.file.length]].concat();
        starts.sort_unstable();
        // Among real counts, 0 means that the chunk is absent.
        let has_counts = stated.iter().any(|&count| count > 0);
        let count = |(index, &offset): (usize, &u64)| {
            let top = index / self.across() % self.down() * self.chunk_height;
            let needed = self.chunk_height.min(self.height - top) as u64 * self.row_bytes() as u64;
            let next = starts.get(starts.partition_point(|&start| start <= offset));
            match stated.get(index) {
                Some(0) if has_counts => Ok(0),
                Some(0) | None if offset == 0 => Ok(0),
                Some(&count) if count >= needed => Ok(needed),
                _ if next.is_some_and(|next| next - offset >= needed) => Ok(needed),
                _ => Err(Problem::damaged("it has fewer bytes than pixels")),
            }
        };
        offsets.iter().enumerate().map(count).collect()
    }

    /// Takes the one sample of another page as a further plane.
    pub(super) fn join(&mut self, page: Self) -> Result<(), Problem> {
        let shape =
            |of: &Self| (of.width, of.height, of.chunk_width, of.chunk_height, of.reversed_bits);
        let is_alike = shape(self) == shape(&page)
            && (&self.sample_format, &self.compression) == (&page.sample_format, &page.compression);
        if !is_alike || self.chunk_samples() > 1 || page.samples > 1 {
            return Err(Problem::SeveralPages(
                "has channels on pages that are stored differently".into(),
            ));
        }
        (self.samples, self.planar) = (self.samples + 1, true);
        self.extents.extend(page.extents);
        check_image(self.width, self.height, self.samples)
    }

    /// Whether the chunk at that place in a plane is absent from all planes. GDAL leaves out a
    /// chunk of just one plane if it is all zeros.
    fn is_absent(&self, index: usize) -> bool {
        self.extents[index..].iter().step_by(self.across() * self.down()).all(Range::is_empty)
    }

    pub(super) fn has_absent_chunks(&self) -> bool {
        (0..self.across() * self.down()).any(|index| self.is_absent(index))
    }

    /// The parts of `rect` for which the file has no pixels.
    pub(super) fn absent_parts(&self, rect: Rect) -> impl Iterator<Item = Rect> {
        let index =
            |part: &Rect| part.y / self.chunk_height * self.across() + part.x / self.chunk_width;
        let parts = self.chunks(rect, 0).into_iter().map(move |chunk| chunk.rect.intersect(rect));
        parts.filter(move |part| self.is_absent(index(part)))
    }

    fn planes(&self) -> usize {
        self.samples / self.chunk_samples()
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
                    if self.compression == Compression::None && !extent.is_empty() {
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
