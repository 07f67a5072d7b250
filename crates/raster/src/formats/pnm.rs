use super::decoded::Decoded;
use super::image_crate::{pixels_from, problem};
use crate::colour_model::{ColourModel, Photometric};
use crate::options::ReadOptions;
use crate::palette::Palette;
use crate::pixels::Sample;
use chromarank_colour::Samples;
use chromarank_file::{Problem, Result};
use image::codecs::pnm::PnmDecoder;

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Decoded, Problem> {
    let decoder = PnmDecoder::new(bytes).map_err(problem)?;
    let top = decoder.header().maximal_sample();
    let mut pixels = pixels_from(decoder, options)?;
    let mut model = ColourModel::grey_or_rgb(pixels.channels);
    match &mut pixels.samples {
        Samples::U16(values) if top < 65535 => unstretch(values.to_mut(), top),
        Samples::U8(values) if top < 255 && pixels.channels == 1 => {
            unstretch(values.to_mut(), top);
            model.photometric = Photometric::GreyLevels(Palette::ramp(top.max(1) as usize));
        }
        _ => {}
    }
    Ok(Decoded { pixels, model, orientation: Default::default(), pixel_size: None })
}

/// The library stretches samples to fill their type, which would change measurements and labels.
fn unstretch<T: Sample>(values: &mut [T], top: u32) {
    let scale = f64::from(top) / T::FULL;
    values.iter_mut().for_each(|value| *value = T::nearest((*value).into() * scale));
}
