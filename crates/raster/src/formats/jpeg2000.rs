use super::decoded::Decoded;
use crate::colour_model::{ColourModel, Photometric};
use crate::limits::{check_image, check_memory};
use crate::options::ReadOptions;
use crate::palette::Palette;
use crate::pixels::{Pixels, Sample};
use chromarank_colour::{Depth, with_samples};
use chromarank_file::{Problem, Result};
use hayro_jpeg2000::{DecodeError, DecodeSettings, DecoderContext, FormatError, Image};

/// The start of a codestream, which is a file by itself or the last part of a JP2 file.
pub(super) const CODESTREAM: &[u8] = b"\xff\x4f\xff\x51";
/// The library holds each sample as two floats: a wavelet coefficient and a result.
const WORKING_BYTES: usize = 8;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let image = Image::new(bytes, &strict()).map_err(problem)?;
    let pixels = pixels(&image, codestream(bytes)?, options.memory_limit)?;
    // Even the reversible wavelet may have been cut to a size, and no header says so.
    let mut model = ColourModel { lossy: true, ..ColourModel::default() };
    if image.has_alpha() && pixels.channels > 1 {
        model = model.with_alpha_last(pixels.channels);
    } else if let (bits @ ..8, 1) = (image.original_bit_depth(), pixels.channels) {
        model.photometric = Photometric::GreyLevels(Palette::ramp((1 << bits) - 1));
    }
    Ok(Decoded { pixels, model, orientation: Default::default(), pixel_size: None })
}

/// The components as they were coded, for a container that says itself what they stand for.
pub(crate) fn decode_components(bytes: &[u8], memory_limit: usize) -> Result<Pixels, Problem> {
    let codestream = codestream(bytes)?;
    let image = Image::from_codestream(codestream, 1, &strict()).map_err(problem)?;
    pixels(&image, codestream, memory_limit)
}

/// Outside strict mode, a file that is cut short is blurred without an error.
fn strict() -> DecodeSettings {
    DecodeSettings { strict: true, ..DecodeSettings::default() }
}

fn problem(error: DecodeError) -> Problem {
    match error {
        DecodeError::Format(FormatError::Unsupported) => {
            Problem::Unsupported("this kind of JPEG 2000".into())
        }
        other => Problem::damaged(other),
    }
}

fn codestream(bytes: &[u8]) -> Result<&[u8], Problem> {
    let start = match bytes.starts_with(CODESTREAM) {
        true => Some(0),
        false => bytes.windows(4).position(|name| name == b"jp2c").and_then(|name| {
            // The box's name is followed by its length if that needs eight bytes.
            [name + 4, name + 12].into_iter().find(|&at| bytes.get(at..at + 4) == Some(CODESTREAM))
        }),
    };
    start
        .map(|start| &bytes[start..])
        .ok_or_else(|| Problem::damaged("it has no JPEG 2000 codestream"))
}

fn pixels(image: &Image, codestream: &[u8], memory_limit: usize) -> Result<Pixels, Problem> {
    // The library tells neither the number of components nor their sign before it decodes.
    let Some(&[high, low, format]) = codestream.get(40..43) else {
        return Err(Problem::damaged("its header is incomplete"));
    };
    if format >= 16 {
        return Err(Problem::Unsupported("JPEG 2000 with signed samples or over 16 bits".into()));
    }
    let (width, height) = (image.width() as usize, image.height() as usize);
    let stated = usize::from(u16::from_be_bytes([high, low]));
    check_image(width, height, stated)?;
    let channels = stated.max(image.color_space().num_channels().into());
    check_memory(&[width, height, channels, WORKING_BYTES], memory_limit)?;

    let mut context = DecoderContext::default();
    let decoded = image.decode(&mut context).map_err(problem)?;
    let planes = decoded.components();
    let depth =
        if planes.iter().all(|plane| plane.bit_depth() <= 8) { Depth::U8 } else { Depth::U16 };
    let mut pixels = Pixels::zeroed((width, height), planes.len(), depth, memory_limit)?;
    with_samples!(&mut pixels.samples, values => for (channel, plane) in planes.iter().enumerate() {
        let top = 2f64.powi(plane.bit_depth().into()) - 1.0;
        let places = values.to_mut()[channel..].iter_mut().step_by(planes.len());
        for (place, &value) in places.zip(plane.samples()) {
            *place = Sample::nearest(f64::from(value).min(top));
        }
    });
    Ok(pixels)
}
