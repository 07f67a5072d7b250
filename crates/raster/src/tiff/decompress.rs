use super::compression::Compression;
use super::layout::Layout;
use crate::formats::{jpeg, jpeg2000, webp};
use crate::limits::zeros;
use crate::options::ReadOptions;
use crate::pixels::Pixels;
use chromarank_file::{Problem, Result};
use std::io::Read;

/// The first `rows` rows of a chunk, as they were before compression.
pub(super) fn decompress(
    mut coded: Vec<u8>,
    layout: &Layout,
    rows: usize,
    memory_limit: usize,
) -> Result<Vec<u8>, Problem> {
    if layout.reversed_bits {
        coded.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
    }
    let length = rows * layout.row_bytes();
    match &layout.compression {
        Compression::None => Ok(coded),
        Compression::Fax4 => fax4(&coded, layout, rows),
        Compression::Lzw => lzw(&coded, length),
        Compression::Deflate => fill(flate2::bufread::ZlibDecoder::new(&coded[..]), length),
        Compression::PackBits => pack_bits(&coded, length),
        Compression::Zstd => {
            let decoder = ruzstd::decoding::StreamingDecoder::new(&coded[..]);
            fill(decoder.map_err(Problem::damaged)?, length)
        }
        Compression::WebP => {
            let options = ReadOptions { memory_limit, ..ReadOptions::default() };
            fit(&webp::decode(&coded, &options)?.pixels, layout, rows)
        }
        Compression::Jpeg2000 { .. } => {
            fit(&jpeg2000::decode_components(&coded, memory_limit)?, layout, rows)
        }
        Compression::Jpeg { tables, to_rgb } => {
            // JFIF is always YCbCr, whatever the page says.
            let is_jfif = layout.chunk_samples() == 3 && coded.get(6..11) == Some(b"JFIF\0");
            // Both parts are whole streams: drop the end mark of one and the start of the other.
            if let (Some(tables), Some(body)) = (tables.strip_suffix(b"\xff\xd9"), coded.get(2..)) {
                coded = [tables, body].concat();
            }
            fit(&jpeg::decode_stream(&coded, *to_rgb || is_jfif, memory_limit)?.0, layout, rows)
        }
    }
}

fn cut_short() -> Problem {
    Problem::damaged("a strip or tile ends before its last row")
}

fn fill(mut decoder: impl Read, length: usize) -> Result<Vec<u8>, Problem> {
    let mut bytes = zeros(length)?;
    decoder.read_exact(&mut bytes).map_err(Problem::damaged)?;
    // The checksum comes after the padding.
    std::io::copy(&mut decoder, &mut std::io::sink()).map_err(Problem::damaged)?;
    Ok(bytes)
}

fn lzw(mut coded: &[u8], length: usize) -> Result<Vec<u8>, Problem> {
    use weezl::{BitOrder, decode::Configuration};
    let configuration = match coded {
        // Before TIFF 6, codes were packed from the low bit.
        [0, second, ..] if second & 1 == 1 => Configuration::new(BitOrder::Lsb, 8),
        _ => Configuration::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    let mut decoder = configuration.with_yield_on_full_buffer(true).build();
    let (mut bytes, mut filled) = (zeros(length)?, 0);
    while filled < length {
        let step = decoder.decode_bytes(coded, &mut bytes[filled..]);
        step.status.map_err(Problem::damaged)?;
        if step.consumed_in + step.consumed_out == 0 {
            return Err(cut_short());
        }
        coded = &coded[step.consumed_in..];
        filled += step.consumed_out;
    }
    Ok(bytes)
}

fn pack_bits(mut coded: &[u8], length: usize) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        coded = match coded {
            [128, rest @ ..] => rest,
            [code @ 129..=255, value, rest @ ..] => {
                bytes.resize(bytes.len() + 257 - usize::from(*code), *value);
                rest
            }
            [code @ ..128, rest @ ..] if rest.len() > usize::from(*code) => {
                let (literal, rest) = rest.split_at(usize::from(*code) + 1);
                bytes.extend_from_slice(literal);
                rest
            }
            _ => return Err(cut_short()),
        };
    }
    bytes.truncate(length);
    Ok(bytes)
}

fn fax4(coded: &[u8], layout: &Layout, rows: usize) -> Result<Vec<u8>, Problem> {
    use fax::decoder::{Group4Decoder, pels};
    let too_wide = |_| Problem::Unsupported("a fax strip over 65,535 pixels wide".into());
    let width = u16::try_from(layout.chunk_width).map_err(too_wide)?;
    let Ok(mut decoder) =
        Group4Decoder::new(coded.iter().copied().map(Ok::<_, std::convert::Infallible>), width);
    let mut bytes: Vec<u8> = zeros(rows * layout.row_bytes())?;
    for row in bytes.chunks_exact_mut(layout.row_bytes()) {
        if !matches!(decoder.advance(), Ok(fax::decoder::DecodeStatus::Incomplete)) {
            return Err(cut_short());
        }
        for (x, colour) in pels(decoder.transition(), width).enumerate() {
            row[x / 8] |= u8::from(colour == fax::Color::Black) << (7 - x % 8);
        }
    }
    Ok(bytes)
}

/// The rows of a picture that stands for a chunk. WebP leaves out an alpha that is all opaque.
fn fit(picture: &Pixels, layout: &Layout, rows: usize) -> Result<Vec<u8>, Problem> {
    if picture.width != layout.chunk_width || picture.height < rows {
        return Err(Problem::damaged("a strip or tile has the wrong size"));
    }
    if picture.samples.depth() != layout.sample_format.depth() {
        return Err(Problem::damaged("a strip or tile has the wrong type of sample"));
    }
    let bytes = &picture.bytes()[..picture.bytes().len() / picture.height * rows];
    match (picture.channels, layout.chunk_samples()) {
        (found, stated) if found == stated => Ok(bytes.to_vec()),
        (3, 4) if layout.compression == Compression::WebP => {
            Ok(bytes.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect())
        }
        _ => Err(Problem::damaged("a strip or tile has the wrong number of bands")),
    }
}
