//! A TIFF of Deflate strips, compressed in parallel.
//!
//! The header and the tags come first, but are written last, in room that is left for them. So the
//! choice of BigTIFF waits until the file's size is known.

use super::Metadata;
use super::pixel_format::PixelFormat;
use crate::mark::{LONGEST_KIND, Mark};
use crate::pixel_size::CENTIMETRE;
use chromarank_file::{Output, Result};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use std::io::{self, Cursor, Seek, Write};
use tiff::encoder::{DirectoryEncoder, Rational, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{
    CompressionMethod, PhotometricInterpretation, Predictor, ResolutionUnit, SampleFormat, Tag,
    Type,
};
use tiff::{Directory, TiffResult};

const STRIP_BYTES: usize = 256 << 10;
/// Room for what may be asked for after the start: a longer kind in the mark, and its padding.
const SPARE_ROOM: usize = 32 + LONGEST_KIND;

pub(super) struct TiffEncoder {
    size: (u32, u32),
    format: PixelFormat,
    metadata: Metadata,
    pub mark: Mark,
    /// The start of a strip that later rows will complete.
    pending: Vec<u8>,
    /// Where each strip starts.
    offsets: Vec<u64>,
    lengths: Vec<u64>,
    end: u64,
}

impl TiffEncoder {
    pub(super) fn new(
        output: &mut Output,
        size: (u32, u32),
        format: PixelFormat,
        metadata: Metadata,
    ) -> Result<Self> {
        let mut encoder = Self {
            size,
            format,
            metadata,
            mark: Mark::default(),
            pending: Vec::new(),
            offsets: Vec::new(),
            lengths: Vec::new(),
            end: 0,
        };
        let strips = (size.1 as usize).div_ceil(encoder.strip_rows());
        let room = encoder.head(output, true)?.len() + 2 * size_of::<u64>() * strips + SPARE_ROOM;
        output.append(vec![0; room])?;
        encoder.end = room as u64;
        Ok(encoder)
    }

    fn row_bytes(&self) -> usize {
        self.size.0 as usize * self.format.bytes()
    }

    fn strip_rows(&self) -> usize {
        STRIP_BYTES.div_ceil(self.row_bytes()).min(self.size.1 as usize)
    }

    pub(super) fn write(&mut self, output: &mut Output, bytes: &[u8]) -> Result<()> {
        let strip_bytes = self.strip_rows() * self.row_bytes();
        let (head, rest) = bytes.split_at(bytes.len().min(strip_bytes - self.pending.len()));
        self.pending.extend_from_slice(head);
        if self.pending.len() < strip_bytes {
            return Ok(());
        }
        let strips = rest.chunks_exact(strip_bytes);
        let first = std::mem::replace(&mut self.pending, strips.remainder().to_vec());
        self.write_strips(output, [&first[..]].into_iter().chain(strips).collect())
    }

    fn write_strips(&mut self, output: &mut Output, strips: Vec<&[u8]>) -> Result<()> {
        let compress = |strip| match self.format {
            PixelFormat::Float32 => compress_floats(strip),
            _ => Ok(fdeflate::compress_to_vec(&self.differences(strip))),
        };
        let strips: io::Result<Vec<_>> = strips.into_par_iter().map(compress).collect();
        for strip in strips.map_err(|cause| output.failure(cause))? {
            self.offsets.push(self.end);
            self.lengths.push(strip.len() as u64);
            self.end += strip.len() as u64;
            self.mark.cover(&strip);
            output.append(strip)?;
        }
        Ok(())
    }

    /// Each sample less the one to its left, which suits the quick compressor's fixed codes.
    fn differences(&self, strip: &[u8]) -> Vec<u8> {
        let (mut out, pixel) = (Vec::with_capacity(strip.len()), self.format.bytes());
        for row in strip.chunks(self.row_bytes()) {
            let (first, rest) = row.split_at(pixel);
            out.extend_from_slice(first);
            if self.format == PixelFormat::Grey16 {
                let words = row.as_chunks().0.iter().copied().map(u16::from_ne_bytes);
                let pairs = words.clone().skip(1).zip(words);
                out.extend(pairs.flat_map(|(word, left)| word.wrapping_sub(left).to_ne_bytes()));
            } else {
                out.extend(rest.iter().zip(row).map(|(byte, left)| byte.wrapping_sub(*left)));
            }
        }
        out
    }

    pub(super) fn finish(mut self, mut output: Output) -> Result<()> {
        let last = std::mem::take(&mut self.pending);
        if !last.is_empty() {
            self.write_strips(&mut output, vec![&last])?;
        }
        let head = self.head(&output, self.end > u32::MAX.into())?;
        output.rewind().map_err(|cause| output.failure(cause))?;
        output.finish_with(head)
    }

    /// The header and the tags.
    fn head(&self, output: &Output, big: bool) -> Result<Vec<u8>> {
        let head = if big { self.tags::<TiffKindBig>() } else { self.tags::<TiffKindStandard>() };
        head.map_err(|cause| output.failure(io::Error::other(cause)))
    }

    fn tags<K: TiffKind>(&self) -> TiffResult<Vec<u8>> {
        let Metadata { georeference, pixel_size, no_data, palette } = &self.metadata;
        let (bits, photometric): (&[u16], _) = match self.format {
            _ if palette.is_some() => (&[8], PhotometricInterpretation::RGBPalette),
            PixelFormat::Float32 => (&[32], PhotometricInterpretation::BlackIsZero),
            PixelFormat::Grey8 => (&[8], PhotometricInterpretation::BlackIsZero),
            PixelFormat::Grey16 => (&[16], PhotometricInterpretation::BlackIsZero),
            PixelFormat::Rgb8 => (&[8; 3], PhotometricInterpretation::RGB),
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut file = tiff::encoder::TiffEncoder::<_, K>::new_generic(&mut bytes)?;
        let mut tags = file.image_directory()?;
        tags.write_tag(Tag::ImageWidth, self.size.0)?;
        tags.write_tag(Tag::ImageLength, self.size.1)?;
        tags.write_tag(Tag::BitsPerSample, bits)?;
        tags.write_tag(Tag::SamplesPerPixel, bits.len() as u16)?;
        tags.write_tag(Tag::PhotometricInterpretation, photometric)?;
        tags.write_tag(Tag::Compression, CompressionMethod::Deflate)?;
        match self.format {
            PixelFormat::Float32 => {
                tags.write_tag(Tag::SampleFormat, SampleFormat::IEEEFP.to_u16())?
            }
            _ => tags.write_tag(Tag::Predictor, Predictor::Horizontal)?,
        }
        tags.write_tag(Tag::RowsPerStrip, self.strip_rows() as u32)?;
        for (tag, values) in
            [(Tag::StripOffsets, &self.offsets), (Tag::StripByteCounts, &self.lengths)]
        {
            let words = values.iter().map(|&value| K::convert_offset(value));
            tags.write_tag(tag, K::convert_slice(&words.collect::<TiffResult<Vec<_>>>()?))?;
        }
        write_list(&mut tags, Tag::Software, Type::ASCII, (self.mark.text() + "\0").as_bytes())?;
        if let Some(geo) = georeference {
            write_list(&mut tags, Tag::ModelPixelScaleTag, Type::DOUBLE, &geo.pixel_scale)?;
            write_list(&mut tags, Tag::ModelTiepointTag, Type::DOUBLE, &geo.tie_points)?;
            write_list(&mut tags, Tag::ModelTransformationTag, Type::DOUBLE, &geo.transformation)?;
            write_list(&mut tags, Tag::GeoKeyDirectoryTag, Type::SHORT, &geo.keys)?;
            write_list(&mut tags, Tag::GeoDoubleParamsTag, Type::DOUBLE, &geo.key_numbers)?;
            write_list(&mut tags, Tag::GeoAsciiParamsTag, Type::ASCII, &geo.key_text)?;
        }
        if let Some((x, y)) = pixel_size.and_then(|it| per_cm(it.width).zip(per_cm(it.height))) {
            tags.write_tag(Tag::XResolution, x)?;
            tags.write_tag(Tag::YResolution, y)?;
            tags.write_tag(Tag::ResolutionUnit, ResolutionUnit::Centimeter)?;
        }
        if let Some(palette) = palette {
            let band =
                |band: usize| palette.iter().map(move |colour| 257 * u16::from(colour[band]));
            tags.write_tag(Tag::ColorMap, &Vec::from_iter((0..3).flat_map(band))[..])?;
        }
        if let Some(value) = no_data {
            let text = format!("{value}\0").to_lowercase();
            write_list(&mut tags, Tag::GdalNodata, Type::ASCII, text.as_bytes())?;
        }
        tags.finish()?;
        Ok(bytes.into_inner())
    }
}

/// Many readers lack the predictor for floats. Without it only repeats shrink, and looking for them
/// among measurements is slow, so those are stored as they are.
fn compress_floats(strip: &[u8]) -> io::Result<Vec<u8>> {
    let floats = strip.as_chunks::<4>().0;
    let repeats = floats.array_windows().filter(|[left, right]| left == right).count();
    let level = if 2 * repeats > floats.len() { Compression::fast() } else { Compression::none() };
    let mut encoder = ZlibEncoder::new(Vec::new(), level);
    encoder.write_all(strip).and_then(|()| encoder.finish())
}

/// The pixels of that many micrometres in a centimetre, with as many decimals as fit.
fn per_cm(side: f64) -> Option<Rational> {
    (0..=9).rev().map(|decimals| 10u32.pow(decimals)).find_map(|d| {
        let n = u32::try_from((f64::from(d) * CENTIMETRE / side).round() as u64).ok()?;
        (n > 0).then_some(Rational { n, d })
    })
}

/// Writes a tag, unless it has no values.
fn write_list(
    tags: &mut DirectoryEncoder<impl Write + Seek, impl TiffKind>,
    tag: Tag,
    kind: Type,
    values: &[impl bytemuck::Pod],
) -> TiffResult<()> {
    if !values.is_empty() {
        let entry = tags.write_entry_bytes(kind, bytemuck::cast_slice(values))?;
        tags.extend_from(&Directory::from_iter([(tag, entry)]));
    }
    // What follows must start at an even offset, and the library does not pad text.
    if tags.write_data(&[0u8; 0][..])? % 2 == 1 {
        tags.write_data(0u8)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use tiff::decoder::Decoder;

    #[test]
    fn the_bigtiff_form_fits_its_room_and_lists_strips_past_4_gib() {
        let folder = tempfile::tempdir().unwrap();
        let mut output = Output::create(folder.path().join("big.tif"), [""; 0]).unwrap();
        let size = (STRIP_BYTES as u32, 3);
        let mut encoder =
            TiffEncoder::new(&mut output, size, PixelFormat::Grey8, Metadata::default()).unwrap();
        let room = std::mem::replace(&mut encoder.end, 1 << 32);
        encoder.mark.set_kind(&"k".repeat(LONGEST_KIND)).unwrap();
        encoder.write(&mut output, &vec![7; 3 * STRIP_BYTES]).unwrap();
        let head = encoder.head(&output, true).unwrap();
        assert!(head.len() as u64 <= room);
        let listed = Decoder::new(Cursor::new(head)).unwrap().get_tag_u64_vec(Tag::StripOffsets);
        assert_eq!(listed.unwrap(), encoder.offsets);
    }
}
