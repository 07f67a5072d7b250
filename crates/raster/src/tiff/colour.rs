//! From the tags of a page to its colour model.

use super::compression::Compression;
use super::layout::Layout;
use super::microscopes::is_imagej;
use super::sample_format::NumberType;
use super::tags::Tags;
use crate::colour_model::{Alpha, ColourModel, Photometric};
use crate::formats::webp;
use crate::palette::Palette;
use chromarank_colour::Depth;
use chromarank_file::{Problem, Result};
use tiff::tags::PhotometricInterpretation::*;
use tiff::tags::Tag;

const INK_SET: Tag = Tag::Unknown(332);
const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// The model, and the samples that it speaks of: colour, then alpha.
pub(super) fn read(tags: &Tags, layout: &Layout) -> Result<(ColourModel, Vec<usize>), Problem> {
    let mut samples = Vec::from_iter(0..layout.samples);
    let alpha = alpha(tags, layout)?;
    samples.retain(|&sample| alpha.is_none_or(|(at, _)| at != sample));
    let photometric = photometric(tags, layout, samples.len())?;
    samples.extend(alpha.map(|(at, _)| at));

    let no_data = tags.text(Tag::GdalNodata)?;
    let no_data = (!no_data.is_empty()).then(|| no_data.parse()).transpose();
    let model = ColourModel {
        photometric,
        alpha: alpha.map(|(_, kind)| kind),
        alpha_band: alpha.map(|(at, _)| at),
        no_data: no_data.map_err(|_| Problem::damaged("its no-data value is not a number"))?,
        lossy: is_lossy(tags, layout)?,
    };
    Ok((model, samples))
}

/// The sample that is alpha, and its kind.
fn alpha(tags: &Tags, layout: &Layout) -> Result<Option<(usize, Alpha)>, Problem> {
    let extra: Vec<u16> = tags.numbers(Tag::ExtraSamples)?;
    // OpenCV writes RGBA without saying what the fourth sample is.
    let is_picture = matches!(layout.sample_format.depth(), Depth::U8 | Depth::U16);
    if extra.is_empty() && layout.samples == 4 && is_picture && tags.photometric()? == Some(RGB) {
        return Ok(Some((3, Alpha::Assumed)));
    }
    Ok(((1..layout.samples).rev().zip(extra.iter().rev()))
        .rfind(|(_, kind)| matches!(kind, 1 | 2))
        .map(|(at, &kind)| (at, if kind == 1 { Alpha::Premultiplied } else { Alpha::Straight })))
}

fn is_lossy(tags: &Tags, layout: &Layout) -> Result<bool, Problem> {
    Ok(match (&layout.compression, layout.extents.iter().find(|extent| !extent.is_empty())) {
        (Compression::Jpeg { .. } | Compression::Jpeg2000 { .. }, _) => true,
        // WebP may be either, and only its own header tells.
        (Compression::WebP, Some(first)) => {
            webp::is_lossy(&tags.file.read(first.start, first.end - first.start)?)
        }
        _ => false,
    })
}

fn photometric(tags: &Tags, layout: &Layout, channels: usize) -> Result<Photometric, Problem> {
    let (bits, unsigned) =
        (layout.sample_format.bits, layout.sample_format.kind == NumberType::Unsigned);
    let photometric = tags.photometric()?;
    // ImageJ stores measurements as they are, and writes its palette beside them, even a grey one.
    let by_imagej = || tags.text(Tag::ImageDescription).is_ok_and(|text| is_imagej(&text));
    Ok(match (photometric, channels) {
        (Some(RGB | YCbCr), 3)
            if let Some(ycbcr) = layout.compression.gives_ycbcr()
                && bits == 8 =>
        {
            if ycbcr {
                Photometric::YCbCr
            } else {
                Photometric::Direct
            }
        }
        (Some(WhiteIsZero | BlackIsZero), 1) if bits < 8 => {
            let mut levels = Palette::ramp((1 << bits) - 1);
            if photometric == Some(WhiteIsZero) {
                levels.0.reverse();
            }
            Photometric::GreyLevels(levels)
        }
        (Some(WhiteIsZero), _) if by_imagej() => {
            Photometric::DisplayPalette(Palette::opaque((0..=255).rev().map(|grey| [grey; 3])))
        }
        (Some(WhiteIsZero), _) => Photometric::WhiteIsZero(match layout.sample_format.kind {
            NumberType::Unsigned => 2f64.powi(bits as i32) - 1.0,
            NumberType::Signed => -1.0,
            NumberType::Float => 1.0,
        }),
        (Some(BlackIsZero | RGB), _) => Photometric::Direct,
        (Some(RGBPalette), 1) if unsigned && bits <= 16 => match palette(tags)? {
            palette if by_imagej() && palette.is_gradient() && palette != Palette::ramp(255) => {
                Photometric::DisplayPalette(palette)
            }
            palette => Photometric::of_palette(palette),
        },
        // Pages that were joined as channels.
        (Some(RGBPalette), _) if layout.samples > tags.number_or(Tag::SamplesPerPixel, 1)? => {
            Photometric::Direct
        }
        (Some(CMYK), 4)
            if unsigned && matches!(bits, 8 | 16) && tags.number_or(INK_SET, 1)? == 1 =>
        {
            Photometric::Cmyk
        }
        (Some(YCbCr), 1) => Photometric::Direct,
        (Some(YCbCr), 3) if unsigned && bits == 8 && is_plain_ycbcr(tags, layout)? => {
            Photometric::YCbCr
        }
        _ => {
            let name = match photometric {
                Some(RGBPalette) => "a palette",
                Some(CMYK) => "inks",
                Some(YCbCr) => "subsampled or rescaled YCbCr",
                Some(CIELab | IccLab | ItuLab) => "CIELAB",
                _ => "a private colour model",
            };
            return Err(Problem::Unsupported(format!(
                "a TIFF with {name} in {channels} {bits}-bit channel(s)"
            )));
        }
    })
}

fn palette(tags: &Tags) -> Result<Palette, Problem> {
    let map: Vec<u16> = tags.numbers(Tag::ColorMap)?;
    // Entries should fill 16 bits, but some writers store 8.
    let shift = if map.iter().all(|&entry| entry < 256) { 0 } else { 8 };
    let count = map.len() / 3;
    let colour = |index| [0, 1, 2].map(|band| (map[band * count + index] >> shift) as u8);
    Ok(Palette::opaque((0..count).map(colour)))
}

fn is_plain_ycbcr(tags: &Tags, layout: &Layout) -> Result<bool, Problem> {
    let is_usual = |tag, usual: &[f64]| -> Result<bool, Problem> {
        Ok(tags.floats(tag)?.iter().zip(usual).all(|(found, usual)| (found - usual).abs() < 1e-3))
    };
    let is_upsampled = matches!(layout.compression, Compression::Jpeg2000 { .. });
    Ok(is_usual(YCBCR_COEFFICIENTS, &[0.299, 0.587, 0.114])?
        && is_usual(REFERENCE_BLACK_WHITE, &[0.0, 255.0, 128.0, 255.0, 128.0, 255.0])?
        && (is_upsampled || tags.numbers::<u16>(Tag::ChromaSubsampling)? == [1, 1]))
}
