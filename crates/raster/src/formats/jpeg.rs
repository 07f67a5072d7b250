use super::decoded::Decoded;
use super::jpeg_segments::without_stray_bytes;
use crate::colour_model::ColourModel;
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::pixels::Pixels;
use chromarank_colour::Depth;
use chromarank_file::{Problem, Result};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

const END: &[u8] = b"\xff\xd9";
/// Eight one bits, as a scan spells them. Past the end of a scan, the decoder supplies zeros.
const ONES: &[u8] = b"\xff\x00";

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let (pixels, orientation) = decode_stream(bytes, true, options.memory_limit)?;
    Ok(Decoded {
        pixels,
        model: ColourModel { lossy: true, ..ColourModel::default() },
        orientation,
        pixel_size: None,
    })
}

/// Grey or RGB if `to_rgb`, else the components as they were coded.
pub(crate) fn decode_stream(
    bytes: &[u8],
    to_rgb: bool,
    memory_limit: usize,
) -> Result<(Pixels, Orientation), Problem> {
    let decode = |bytes: &[u8]| decode_strictly(bytes, to_rgb, memory_limit);
    decode(bytes).or_else(|problem| {
        let Problem::Damaged(_) = problem else { return Err(problem) };
        let Some(clean) = without_stray_bytes(bytes) else { return Err(problem) };
        // A whole scan gives the same pixels whatever follows it. One that is cut short reads on.
        let decoded = decode(&[&clean[..], END].concat())?;
        let (probed, _) = decode(&[&clean[..], &ONES.repeat(16), END].concat())?;
        if probed.bytes() == decoded.0.bytes() { Ok(decoded) } else { Err(problem) }
    })
}

fn decode_strictly(
    bytes: &[u8],
    to_rgb: bool,
    memory_limit: usize,
) -> Result<(Pixels, Orientation), Problem> {
    // Outside strict mode, a file that is cut short ends in grey without an error.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(problem)?;
    // The library's name for the bits of a sample.
    if let Some(bits @ 9..) = decoder.info().map(|info| info.pixel_density) {
        return Err(Problem::Unsupported(format!("{bits}-bit JPEG")));
    }
    let (size, coded) = (decoder.dimensions().zip(decoder.input_colorspace()))
        .ok_or_else(|| Problem::damaged("it has no frame"))?;
    let colours = if to_rgb && coded != ColorSpace::Luma { ColorSpace::RGB } else { coded };
    decoder.set_options(options.jpeg_set_out_colorspace(colours));
    let mut pixels = Pixels::zeroed(size, colours.num_components(), Depth::U8, memory_limit)?;
    decoder.decode_into(pixels.bytes_mut()).map_err(problem)?;
    Ok((pixels, Orientation::from_exif(decoder.exif().map(Vec::as_slice))))
}

fn problem(error: DecodeErrors) -> Problem {
    match error {
        DecodeErrors::Unsupported(scheme) => {
            Problem::Unsupported(format!("this kind of JPEG ({scheme:?})"))
        }
        other => Problem::damaged(other),
    }
}
