//! What the formats that the `image` crate decodes have in common.

use crate::options::ReadOptions;
use crate::pixels::Pixels;
use chromarank_colour::Depth;
use chromarank_file::{Problem, Result};
use image::ImageDecoder;

pub(super) fn pixels_from(
    decoder: impl ImageDecoder,
    options: &ReadOptions,
) -> Result<Pixels, Problem> {
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let channels = colour.channel_count();
    let depth = if colour.bytes_per_pixel() == channels { Depth::U8 } else { Depth::U16 };
    let size = (width as usize, height as usize);
    let mut pixels = Pixels::zeroed(size, channels.into(), depth, options.memory_limit)?;
    decoder.read_image(pixels.bytes_mut()).map_err(problem)?;
    Ok(pixels)
}

pub(super) fn problem(error: image::ImageError) -> Problem {
    match error {
        image::ImageError::Unsupported(form) => {
            Problem::Unsupported(format!("this variant ({form})"))
        }
        other => Problem::damaged(other),
    }
}
