use super::decoded::{Decoded, check_still};
use crate::colour_model::ColourModel;
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::pixels::Pixels;
use chromarank_colour::Depth;
use chromarank_file::{Problem, Result};
use image_webp::WebPDecoder;
use std::io::Cursor;

pub(crate) fn is_lossy(bytes: &[u8]) -> bool {
    WebPDecoder::new(Cursor::new(bytes)).is_ok_and(|mut decoder| decoder.is_lossy())
}

pub(crate) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let stated = bytes.get(4..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
    if stated.is_none_or(|stated| (bytes.len() as u64) < u64::from(stated) + 8) {
        return Err(Problem::damaged("it is shorter than its header says"));
    }
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(Problem::damaged)?;
    decoder.set_memory_limit(options.memory_limit);
    check_still(decoder.num_frames(), options)?;
    let (width, height) = decoder.dimensions();
    let (size, channels) =
        ((width as usize, height as usize), 3 + usize::from(decoder.has_alpha()));
    let mut pixels = Pixels::zeroed(size, channels, Depth::U8, options.memory_limit)?;
    decoder.read_image(pixels.bytes_mut()).map_err(Problem::damaged)?;
    let exif = decoder.exif_metadata().map_err(Problem::damaged)?;
    Ok(Decoded {
        pixels,
        model: ColourModel { lossy: decoder.is_lossy(), ..ColourModel::grey_or_rgb(channels) },
        orientation: Orientation::from_exif(exif.as_deref()),
        pixel_size: None,
    })
}
