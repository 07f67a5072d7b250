use super::decoded::Decoded;
use super::image_crate::{pixels_from, problem};
use crate::colour_model::{ColourModel, Photometric};
use crate::options::ReadOptions;
use crate::palette::Palette;
use chromarank_file::{Problem, Result};
use image::codecs::bmp::BmpDecoder;
use std::io::Cursor;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let mut decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(problem)?;
    // The library gives indices only for uncompressed 8-bit pixels.
    let plain_bytes = bytes[14] >= 40 && bytes.get(28..34) == Some(&[8, 0, 0, 0, 0, 0]);
    let palette = decoder.get_palette().filter(|_| plain_bytes);
    let palette = palette.map(|colours| Palette::opaque(colours.iter().copied()));
    decoder.set_indexed_color(palette.is_some());
    let pixels = pixels_from(decoder, options)?;
    let model = match palette {
        Some(palette) => ColourModel::of(Photometric::of_palette(palette)),
        None => ColourModel::grey_or_rgb(pixels.channels),
    };
    Ok(Decoded { pixels, model, orientation: Default::default(), pixel_size: None })
}
