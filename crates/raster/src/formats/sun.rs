//! Sun raster: eight big-endian words, a colour map, then rows padded to 16 bits.

use super::decoded::Decoded;
use crate::colour_model::{ColourModel, Photometric};
use crate::options::ReadOptions;
use crate::palette::Palette;
use crate::pixels::{Pixels, unpack};
use chromarank_colour::Depth;
use chromarank_file::{Problem, Result};
use std::borrow::Cow;

const RUN_LENGTH: usize = 2;
const RED_FIRST: usize = 3;
const RUN_MARK: u8 = 0x80;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let cut_short = || Problem::damaged("it ends before its last row");
    let (header, rest) = bytes.split_first_chunk::<32>().ok_or_else(cut_short)?;
    let [_, width, height, bits, _, kind, map_kind, map_length] =
        bytemuck::cast::<_, [u32; 8]>(*header).map(|word| u32::from_be(word) as usize);
    if ![1, 4, 8, 24, 32].contains(&bits) || kind > RED_FIRST || map_kind > 1 {
        return Err(Problem::Unsupported(format!("a {bits}-bit Sun raster of type {kind}")));
    }
    let (map, body) = rest.split_at_checked(map_length).ok_or_else(cut_short)?;
    let channels = if bits > 8 { 3 } else { 1 };
    let mut pixels = Pixels::zeroed((width, height), channels, Depth::U8, options.memory_limit)?;
    let stride = (width * bits).div_ceil(16) * 2;
    let body =
        if kind == RUN_LENGTH { Cow::from(expand(body, stride * height)) } else { body.into() };
    let rows = body.get(..stride * height).ok_or_else(cut_short)?.chunks_exact(stride);

    for (to, row) in pixels.bytes_mut().chunks_exact_mut(width * channels).zip(rows) {
        if channels == 1 {
            to.iter_mut().zip(unpack(row, bits)).for_each(|(to, value)| *to = value as u8);
            continue;
        }
        for (to, pixel) in to.chunks_exact_mut(3).zip(row.chunks_exact(bits / 8)) {
            // The spare byte of a 32-bit pixel comes first.
            to.copy_from_slice(&pixel[pixel.len() - 3..]);
            if kind != RED_FIRST {
                to.reverse();
            }
        }
    }
    Ok(Decoded {
        pixels,
        model: ColourModel::of(colours(bits, map)),
        orientation: Default::default(),
        pixel_size: None,
    })
}

fn colours(bits: usize, map: &[u8]) -> Photometric {
    let count = map.len() / 3;
    let colour = |index| [map[index], map[count + index], map[2 * count + index]];
    match bits {
        ..=8 if count > 0 => Photometric::of_palette(Palette::opaque((0..count).map(colour))),
        1 => Photometric::Indexed(Palette::opaque([[255; 3], [0; 3]])),
        4 => Photometric::GreyLevels(Palette::ramp(15)),
        _ => Photometric::Direct,
    }
}

fn expand(mut coded: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        let (value, count, used) = match *coded {
            [RUN_MARK, 0, ..] => (RUN_MARK, 1, 2),
            [RUN_MARK, more, value, ..] => (value, usize::from(more) + 1, 3),
            [] | [RUN_MARK, ..] => break,
            [value, ..] => (value, 1, 1),
        };
        bytes.resize(bytes.len() + count, value);
        coded = &coded[used..];
    }
    bytes
}
