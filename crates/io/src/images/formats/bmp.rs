use super::{Decoded, pixels_from};
use crate::images::meaning::{Colours, Meaning, Palette};
use crate::{Problem, ReadOptions, Result};
use image::codecs::bmp::BmpDecoder;
use std::io::Cursor;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let mut decoder = BmpDecoder::new(Cursor::new(bytes))?;
    // The library gives indices only for uncompressed 8-bit pixels.
    let plain_bytes = bytes[14] >= 40 && bytes.get(28..34) == Some(&[8, 0, 0, 0, 0, 0]);
    let palette = decoder.get_palette().filter(|_| plain_bytes);
    let palette = palette.map(|colours| Palette::opaque(colours.iter().copied()));
    decoder.set_indexed_color(palette.is_some());
    let pixels = pixels_from(decoder, options)?;
    let meaning = match palette {
        Some(palette) => Meaning::of(Colours::Indexed(palette)),
        None => Meaning::grey_or_rgb(pixels.channels),
    };
    Ok(Decoded { pixels, meaning, orientation: Default::default() })
}
