//! From the tags of a page to the meaning of its samples.

use super::layout::Layout;
use super::numbers::Kind;
use super::tags::Tags;
use crate::images::meaning::{Alpha, Colours, Meaning, Palette};
use crate::{Problem, Result};
use tiff::tags::Tag;

const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
const SEPARATED: u16 = 5;
pub(super) const YCBCR: u16 = 6;

const INK_SET: Tag = Tag::Unknown(332);
const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// The meaning, and the samples that it speaks of: colour, then alpha.
pub(super) fn read(tags: &Tags, layout: &Layout) -> Result<(Meaning, Vec<usize>), Problem> {
    let extra: Vec<u16> = tags.numbers(Tag::ExtraSamples)?;
    let mut samples = Vec::from_iter(0..layout.samples);
    let alpha = (samples.iter().skip(1).rev().zip(extra.iter().rev()))
        .rfind(|(_, kind)| matches!(kind, 1 | 2))
        .map(|(&at, &kind)| (at, if kind == 1 { Alpha::Premultiplied } else { Alpha::Straight }));
    samples.retain(|&sample| alpha.is_none_or(|(at, _)| at != sample));
    let colours = colours(tags, layout, samples.len())?;
    samples.extend(alpha.map(|(at, _)| at));

    let no_data = tags.text(Tag::GdalNodata)?;
    let no_data = (!no_data.is_empty()).then(|| no_data.parse()).transpose();
    let meaning = Meaning {
        colours,
        alpha: alpha.map(|(_, kind)| kind),
        no_data: no_data.map_err(|_| Problem::damaged("its no-data value is not a number"))?,
        lossy: layout.compression.is_lossy(),
    };
    Ok((meaning, samples))
}

fn colours(tags: &Tags, layout: &Layout, channels: usize) -> Result<Colours, Problem> {
    let (bits, unsigned) = (layout.numbers.bits, layout.numbers.kind == Kind::Unsigned);
    let photometric = tags.number_or(Tag::PhotometricInterpretation, BLACK_IS_ZERO)?;
    Ok(match (photometric, channels) {
        (WHITE_IS_ZERO | BLACK_IS_ZERO, 1) if bits < 8 => {
            let mut levels = Palette::ramp((1 << bits) - 1);
            if photometric == WHITE_IS_ZERO {
                levels.0.reverse();
            }
            Colours::Levels(levels)
        }
        (WHITE_IS_ZERO, _) => Colours::WhiteIsZero(match layout.numbers.kind {
            Kind::Unsigned => 2f64.powi(bits as i32) - 1.0,
            Kind::Signed => -1.0,
            Kind::Float => 1.0,
        }),
        (BLACK_IS_ZERO | RGB, _) => Colours::Direct,
        (PALETTE, 1) if unsigned && bits <= 16 => Colours::Indexed(palette(tags)?),
        (SEPARATED, 4)
            if unsigned && matches!(bits, 8 | 16) && tags.number_or(INK_SET, 1)? == 1 =>
        {
            Colours::Cmyk
        }
        (YCBCR, 1) => Colours::Direct,
        (YCBCR, 3) if layout.compression.gives_rgb() => Colours::Direct,
        (YCBCR, 3) if unsigned && bits == 8 && is_plain_ycbcr(tags)? => Colours::YCbCr,
        _ => {
            let name = match photometric {
                PALETTE => "a palette",
                SEPARATED => "inks",
                YCBCR => "subsampled or rescaled YCbCr",
                8..=10 => "CIELAB",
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
        Ok(tags.reals(tag)?.iter().zip(usual).all(|(found, usual)| (found - usual).abs() < 1e-3))
    };
    Ok(is_usual(YCBCR_COEFFICIENTS, &[0.299, 0.587, 0.114])?
        && is_usual(REFERENCE_BLACK_WHITE, &[0.0, 255.0, 128.0, 255.0, 128.0, 255.0])?
        && tags.numbers::<u16>(Tag::ChromaSubsampling)? == [1, 1])
}
