//! A big-endian TIFF: room for either header, Deflate strips, then the tags.
//!
//! With the tags last, the choice of BigTIFF waits until the file's size is known.

use crate::{Georeference, Output, PixelFormat, Result};
use rayon::prelude::*;
use tiff::tags::{Tag, Type};

const HEADER_ROOM: usize = 16;
const STRIP_BYTES: usize = 256 << 10;
const DEFLATE: u16 = 8;
const HORIZONTAL_DIFFERENCES: u16 = 2;

pub(super) struct TiffEncoder {
    fields: Vec<Field>,
    format: PixelFormat,
    row_bytes: usize,
    strip_bytes: usize,
    /// The start of a strip that later rows will complete.
    pending: Vec<u8>,
    /// Where each strip starts, and where the last ends.
    bounds: Vec<u64>,
}

#[derive(Clone)]
struct Field {
    tag: u16,
    kind: Type,
    count: usize,
    bytes: Vec<u8>,
}

fn field<T: Copy, const N: usize>(
    tag: Tag,
    kind: Type,
    values: &[T],
    encode: fn(T) -> [u8; N],
) -> Field {
    let bytes = values.iter().copied().flat_map(encode).collect();
    Field { tag: tag.to_u16(), kind, count: values.len(), bytes }
}

impl TiffEncoder {
    pub(super) fn new(
        output: &mut Output,
        (width, height): (u32, u32),
        format: PixelFormat,
        georeference: Option<&Georeference>,
    ) -> Result<Self> {
        output.write([0; HEADER_ROOM])?;
        let row_bytes = width as usize * format.bytes();
        let strip_rows = STRIP_BYTES.div_ceil(row_bytes).min(height as usize);
        let (bits, photometric): (&[u16], _) = match format {
            PixelFormat::Grey8 => (&[8], 1),
            PixelFormat::Grey16 => (&[16], 1),
            PixelFormat::Rgb8 => (&[8; 3], 2),
        };
        let long = |tag, value| field(tag, Type::LONG, &[value], u32::to_be_bytes);
        let shorts = |tag, values: &[u16]| field(tag, Type::SHORT, values, u16::to_be_bytes);
        let doubles = |tag, values: &[f64]| field(tag, Type::DOUBLE, values, f64::to_be_bytes);
        let geo = georeference.cloned().unwrap_or_default();
        let mut fields = vec![
            long(Tag::ImageWidth, width),
            long(Tag::ImageLength, height),
            shorts(Tag::BitsPerSample, bits),
            shorts(Tag::Compression, &[DEFLATE]),
            shorts(Tag::PhotometricInterpretation, &[photometric]),
            shorts(Tag::SamplesPerPixel, &[bits.len() as u16]),
            shorts(Tag::Predictor, &[HORIZONTAL_DIFFERENCES]),
            long(Tag::RowsPerStrip, strip_rows as u32),
            doubles(Tag::ModelPixelScaleTag, &geo.pixel_scale),
            doubles(Tag::ModelTiepointTag, &geo.tie_points),
            doubles(Tag::ModelTransformationTag, &geo.transformation),
            shorts(Tag::GeoKeyDirectoryTag, &geo.keys),
            doubles(Tag::GeoDoubleParamsTag, &geo.key_numbers),
            field(Tag::GeoAsciiParamsTag, Type::ASCII, &geo.key_text, u8::to_be_bytes),
        ];
        fields.retain(|field| field.count > 0);
        let (strip_bytes, bounds) = (strip_rows * row_bytes, vec![HEADER_ROOM as u64]);
        Ok(Self { fields, format, row_bytes, strip_bytes, pending: Vec::new(), bounds })
    }

    pub(super) fn mark_zero_as_no_data(&mut self) {
        self.fields.push(field(Tag::GdalNodata, Type::ASCII, b"0\0", u8::to_be_bytes));
    }

    pub(super) fn write(&mut self, output: &mut Output, bytes: &[u8]) -> Result<()> {
        let (head, rest) = bytes.split_at(bytes.len().min(self.strip_bytes - self.pending.len()));
        self.pending.extend_from_slice(head);
        if self.pending.len() < self.strip_bytes {
            return Ok(());
        }
        let strips = rest.chunks_exact(self.strip_bytes);
        let first = std::mem::replace(&mut self.pending, strips.remainder().to_vec());
        self.write_strips(output, [&first[..]].into_iter().chain(strips).collect())
    }

    fn write_strips(&mut self, output: &mut Output, strips: Vec<&[u8]>) -> Result<()> {
        let code = |strip| fdeflate::compress_to_vec(&self.differences(strip));
        for strip in strips.into_par_iter().map(code).collect::<Vec<_>>() {
            self.bounds.push(self.end() + strip.len() as u64);
            output.write(strip)?;
        }
        Ok(())
    }

    /// Each sample less the one to its left, which suits the quick compressor's fixed codes.
    fn differences(&self, strip: &[u8]) -> Vec<u8> {
        let (mut out, pixel) = (Vec::with_capacity(strip.len()), self.format.bytes());
        for row in strip.chunks(self.row_bytes) {
            let (first, rest) = row.split_at(pixel);
            out.extend_from_slice(first);
            if self.format == PixelFormat::Grey16 {
                let words = row.as_chunks().0.iter().copied().map(u16::from_be_bytes);
                let pairs = words.clone().skip(1).zip(words);
                out.extend(pairs.flat_map(|(word, left)| word.wrapping_sub(left).to_be_bytes()));
            } else {
                out.extend(rest.iter().zip(row).map(|(byte, left)| byte.wrapping_sub(*left)));
            }
        }
        out
    }

    fn end(&self) -> u64 {
        self.bounds[self.bounds.len() - 1]
    }

    pub(super) fn finish(mut self, mut output: Output) -> Result<()> {
        let last = std::mem::take(&mut self.pending);
        self.write_strips(&mut output, last.chunks(self.strip_bytes).collect())?;
        let (mut header, mut directory) = self.header_and_directory(false);
        if self.end() + directory.len() as u64 > u32::MAX.into() {
            (header, directory) = self.header_and_directory(true);
        }
        output.write(directory)?;
        output.finish_with_header(&header)
    }

    /// The first bytes of the file, and those that follow the last strip.
    fn header_and_directory(&self, big: bool) -> (Vec<u8>, Vec<u8>) {
        let (signature, word, count_size, kind): (&[u8], _, _, _) = match big {
            true => (b"MM\0\x2b\0\x08\0\0", 8, 8, Type::LONG8),
            false => (b"MM\0\x2a", 4, 2, Type::LONG),
        };
        let number = |value: u64, size: usize| value.to_be_bytes()[8 - size..].to_vec();
        let strips = |tag: Tag, value: fn(&[u64]) -> u64| {
            let bytes =
                self.bounds.windows(2).flat_map(|strip| number(value(strip), word)).collect();
            Field { tag: tag.to_u16(), kind, count: self.bounds.len() - 1, bytes }
        };
        let mut fields = self.fields.clone();
        fields.push(strips(Tag::StripOffsets, |strip| strip[0]));
        fields.push(strips(Tag::StripByteCounts, |strip| strip[1] - strip[0]));
        fields.sort_by_key(|field| field.tag);

        // Long values come first and the entries after them, each at an even offset.
        let mut values = vec![0; (self.end() % 2) as usize];
        let mut entries = number(fields.len() as u64, count_size);
        for Field { tag, kind, count, mut bytes } in fields {
            entries.extend([tag.to_be_bytes(), kind.to_u16().to_be_bytes()].as_flattened());
            entries.extend(number(count as u64, word));
            bytes.resize(bytes.len().next_multiple_of(2).max(word), 0);
            if bytes.len() > word {
                entries.extend(number(self.end() + values.len() as u64, word));
                values.extend(bytes);
            } else {
                entries.extend(bytes);
            }
        }
        entries.extend(number(0, word));
        let header = [signature, &number(self.end() + values.len() as u64, word)].concat();
        (header, [values, entries].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bigtiff_form_reads_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big.tif");
        let mut output = Output::create(&path, [""; 0]).unwrap();
        let mut encoder = TiffEncoder::new(&mut output, (2, 1), PixelFormat::Rgb8, None).unwrap();
        encoder.write(&mut output, &[1, 2, 3, 4, 5, 6]).unwrap();
        let (header, directory) = encoder.header_and_directory(true);
        output.write(directory).unwrap();
        output.finish_with_header(&header).unwrap();
        let image = crate::read_image(&path, &Default::default()).unwrap();
        assert_eq!(image.samples(), &vec![1u8, 2, 3, 4, 5, 6].into());
    }
}
