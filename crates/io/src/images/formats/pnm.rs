use super::{Decoded, pixels_from};
use crate::images::meaning::{Colours, Meaning, Palette};
use crate::images::pixels::Sample;
use crate::{Problem, ReadOptions, Result};
use chromarank_colour::Samples;
use image::codecs::pnm::PnmDecoder;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let decoder = PnmDecoder::new(bytes)?;
    let top = decoder.header().maximal_sample();
    let mut pixels = pixels_from(decoder, options)?;
    let mut meaning = Meaning::grey_or_rgb(pixels.channels);
    match &mut pixels.samples {
        Samples::U16(values) if top < 65535 => unstretch(values.to_mut(), top),
        Samples::U8(values) if top < 255 && pixels.channels == 1 => {
            unstretch(values.to_mut(), top);
            meaning.colours = Colours::Levels(Palette::ramp(top.max(1) as usize));
        }
        _ => {}
    }
    Ok(Decoded { pixels, meaning, orientation: Default::default() })
}

/// The library stretches samples to fill their type, which would change measurements and labels.
fn unstretch<T: Sample>(values: &mut [T], top: u32) {
    let scale = f64::from(top) / T::FULL;
    values.iter_mut().for_each(|value| *value = T::nearest((*value).into() * scale));
}
