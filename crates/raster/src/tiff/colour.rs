//! From the tags of a page to its colour model.

use super::layout::Layout;
use super::sample_format::NumberType;
use super::tags::Tags;
use crate::colour_model::{Alpha, ColourModel, Palette, Photometric};
use chromarank_file::{Problem, Result};
use tiff::tags::PhotometricInterpretation::*;
use tiff::tags::Tag;

const INK_SET: Tag = Tag::Unknown(332);
const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// The model, and the samples that it speaks of: colour, then alpha.
pub(super) fn read(tags: &Tags, layout: &Layout) -> Result<(ColourModel, Vec<usize>), Problem> {
    let extra: Vec<u16> = tags.numbers(Tag::ExtraSamples)?;
    let mut samples = Vec::from_iter(0..layout.samples);
    let alpha = (samples.iter().skip(1).rev().zip(extra.iter().rev()))
        .rfind(|(_, kind)| matches!(kind, 1 | 2))
        .map(|(&at, &kind)| (at, if kind == 1 { Alpha::Premultiplied } else { Alpha::Straight }));
    samples.retain(|&sample| alpha.is_none_or(|(at, _)| at != sample));
    let photometric = photometric(tags, layout, samples.len())?;
    samples.extend(alpha.map(|(at, _)| at));

    let no_data = tags.text(Tag::GdalNodata)?;
    let no_data = (!no_data.is_empty()).then(|| no_data.parse()).transpose();
    let model = ColourModel {
        photometric,
        alpha: alpha.map(|(_, kind)| kind),
        no_data: no_data.map_err(|_| Problem::damaged("its no-data value is not a number"))?,
        lossy: layout.compression.is_lossy(),
    };
    Ok((model, samples))
}

fn photometric(tags: &Tags, layout: &Layout, channels: usize) -> Result<Photometric, Problem> {
    let (bits, unsigned) =
        (layout.sample_format.bits, layout.sample_format.kind == NumberType::Unsigned);
    let photometric = tags.photometric()?;
    Ok(match (photometric, channels) {
        (Some(WhiteIsZero | BlackIsZero), 1) if bits < 8 => {
            let mut levels = Palette::ramp((1 << bits) - 1);
            if photometric == Some(WhiteIsZero) {
                levels.0.reverse();
            }
            Photometric::GreyLevels(levels)
        }
        (Some(WhiteIsZero), _) => Photometric::WhiteIsZero(match layout.sample_format.kind {
            NumberType::Unsigned => 2f64.powi(bits as i32) - 1.0,
            NumberType::Signed => -1.0,
            NumberType::Float => 1.0,
        }),
        (Some(BlackIsZero | RGB), _) => Photometric::Direct,
        (Some(RGBPalette), 1) if unsigned && bits <= 16 => Photometric::Indexed(palette(tags)?),
        (Some(CMYK), 4)
            if unsigned && matches!(bits, 8 | 16) && tags.number_or(INK_SET, 1)? == 1 =>
        {
            Photometric::Cmyk
        }
        (Some(YCbCr), 1) => Photometric::Direct,
        (Some(YCbCr), 3) if layout.compression.gives_rgb() => Photometric::Direct,
        (Some(YCbCr), 3) if unsigned && bits == 8 && is_plain_ycbcr(tags)? => Photometric::YCbCr,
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

fn is_plain_ycbcr(tags: &Tags) -> Result<bool, Problem> {
    let is_usual = |tag, usual: &[f64]| -> Result<bool, Problem> {
        Ok(tags.floats(tag)?.iter().zip(usual).all(|(found, usual)| (found - usual).abs() < 1e-3))
    };
    Ok(is_usual(YCBCR_COEFFICIENTS, &[0.299, 0.587, 0.114])?
        && is_usual(REFERENCE_BLACK_WHITE, &[0.0, 255.0, 128.0, 255.0, 128.0, 255.0])?
        && tags.numbers::<u16>(Tag::ChromaSubsampling)? == [1, 1])
}
