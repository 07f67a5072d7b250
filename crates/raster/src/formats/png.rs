use super::decoded::{Decoded, check_still};
use crate::colour_model::{ColourModel, Photometric};
use crate::limits::{check_image, check_memory};
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::palette::Palette;
use crate::pixel_size::{METRE, PixelSize};
use crate::pixels::{Pixels, unpack};
use chromarank_colour::{Depth, Samples};
use chromarank_file::{Problem, Result};
use png::{ColorType, Info, Transformations, Unit};
use std::io::Cursor;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(Problem::damaged)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_image(width, height, 1)?;
    check_memory(&[width, height, header.bytes_per_pixel()], options.memory_limit)?;
    let bits = header.bit_depth as usize;
    // Indices stay indices, for a mask names its regions by them.
    let indexed = header.color_type == ColorType::Indexed || bits < 8;
    if !indexed {
        decoder.set_transformations(Transformations::EXPAND);
    }
    let mut reader = decoder.read_info().map_err(Problem::damaged)?;
    check_still(reader.info().animation_control.map_or(1, |control| control.num_frames), options)?;

    let channels = reader.output_color_type().0.samples();
    let depth = if bits == 16 { Depth::U16 } else { Depth::U8 };
    let mut pixels = Pixels::zeroed((width, height), channels, depth, options.memory_limit)?;
    let frame = reader.next_frame(pixels.bytes_mut()).map_err(Problem::damaged)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(Problem::damaged("its first frame does not fill the image"));
    }
    // EXIF may follow the pixels.
    reader.finish().map_err(Problem::damaged)?;
    match &mut pixels.samples {
        Samples::U16(values) => values.to_mut().iter_mut().for_each(|v| *v = u16::from_be(*v)),
        Samples::U8(packed) if bits < 8 => {
            let rows = packed.chunks_exact(frame.line_size).take(height);
            *packed = rows.flat_map(|row| unpack(row, bits).take(width)).map(|v| v as u8).collect();
        }
        _ => {}
    }
    let info = reader.info();
    let mut model =
        if indexed { ColourModel::of(palette(info)) } else { ColourModel::grey_or_rgb(channels) };
    // The library turns a colour key into alpha, which is no band of the file.
    model.alpha_band.take_if(|_| channels > info.color_type.samples());
    Ok(Decoded {
        pixels,
        model,
        orientation: Orientation::from_exif(info.exif_metadata.as_deref()),
        pixel_size: (info.pixel_dims.filter(|dots| dots.unit == Unit::Meter))
            .and_then(|dots| PixelSize::of_resolution([dots.xppu, dots.yppu].map(f64::from), METRE))
            .filter(PixelSize::is_calibration),
    })
}

fn palette(info: &Info) -> Photometric {
    let transparency = info.trns.as_deref().unwrap_or_default();
    if info.color_type == ColorType::Indexed {
        let colours = info.palette.as_deref().unwrap_or_default().as_chunks().0;
        let mut palette = Palette::opaque(colours.iter().copied());
        palette.0.iter_mut().zip(transparency).for_each(|(colour, &alpha)| colour[3] = alpha);
        return Photometric::of_palette(palette);
    }
    let mut levels = Palette::ramp((1 << info.bit_depth as usize) - 1);
    if let Some(colour) = transparency.last().and_then(|&key| levels.0.get_mut(usize::from(key))) {
        colour[3] = 0;
    }
    Photometric::GreyLevels(levels)
}
