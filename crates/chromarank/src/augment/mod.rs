//! Changed copies of the training samples, from which a classifier learns what does not matter.
//!
//! The `cross-scale` recipe always gets new photographs. Other descriptors get relit copies, and
//! only for varied lighting.

mod canvas;
mod compress;
mod light;
mod photograph;
#[cfg(test)]
mod tests;
mod warp;

pub(crate) use light::Light;

use crate::describe::{Converted, Describer};
use crate::{Lighting, Options, Result};
use chromarank_colour::{Image, Rect};
use chromarank_texture::{Descriptor, TextureError};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Relit copies of each sample, for varied lighting with a descriptor that gets no others.
const RELIT_COPIES: usize = 4;

/// All samples together get about this many new photographs, and thrice as many in varied lighting.
/// What changes is much the same for every class, so more samples need no more.
const PHOTOGRAPHS: usize = 1200;
const MOST_PHOTOGRAPHS_EACH: f64 = 8.0;

/// Of a larger sample, only a part of this side is photographed again.
const LARGEST_SIDE: usize = 320;

/// Makes the copies of one sample.
pub(crate) struct Copier<'a> {
    pub(crate) options: &'a Options,
    /// Its number, and about how many there are.
    pub(crate) sample: usize,
    pub(crate) samples: usize,
}

impl Copier<'_> {
    /// The features of each copy of the sample in `rect`, whose `own` features are given.
    pub(crate) fn features(
        &self,
        converted: &Converted,
        rect: Rect,
        own: &[f64],
    ) -> Result<Vec<Vec<f64>>> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.options.seed);
        rng.set_stream(self.sample as u64);
        let descriptor = converted.describer.extractor.settings().descriptor.resolved();
        match (descriptor, self.options.lighting) {
            (Descriptor::CrossScale, _) => self.photographed(converted, rect, own, &mut rng),
            (_, Lighting::Varied) => relit(converted, rect, &mut rng),
            (_, Lighting::Fixed) => Ok(Vec::new()),
        }
    }

    fn photographed(
        &self,
        converted: &Converted,
        rect: Rect,
        own: &[f64],
        rng: &mut ChaCha8Rng,
    ) -> Result<Vec<Vec<f64>>> {
        let (Describer { extractor, format, .. }, lighting) =
            (converted.describer, self.options.lighting);
        let each = (PHOTOGRAPHS as f64 / self.samples as f64).min(MOST_PHOTOGRAPHS_EACH);
        let times = if lighting == Lighting::Varied { 3.0 } else { 1.0 };
        // Rounding at random gives each sample its share, even of less than one.
        let count = (times * each + rng.random::<f64>()) as usize;
        if count == 0 {
            return Ok(Vec::new());
        }
        let part = covered_part(converted, rect, rng)?;
        let image = converted.cut_out(part)?;
        let features = |image: &Image| match extractor.features(image) {
            // A zoom or a turn may leave too little of a mask.
            Err(TextureError::TooSmall { .. }) => None,
            features => Some(features),
        };
        let before = if part == rect { Some(Ok(own.into())) } else { features(&image) };
        let Some(before) = before.transpose()? else { return Ok(Vec::new()) };
        // A part says how features change, but the whole sample says what they are.
        let shifted = |mut copy: Vec<f64>| {
            let shifts = own.iter().zip(&before).map(|(own, before)| own - before);
            copy.iter_mut().zip(shifts).for_each(|(value, shift)| *value += shift);
            copy
        };
        let copy = |_| features(&photograph::retake(&image, format.range, lighting, rng));
        (0..count).filter_map(copy).map(|copy| Ok(shifted(copy?))).collect()
    }
}

/// A random part of a large sample or, if the mask hides most of that, the part that it hides least.
fn covered_part(converted: &Converted, rect: Rect, rng: &mut ChaCha8Rng) -> Result<Rect> {
    let (width, height) = (rect.width.min(LARGEST_SIDE), rect.height.min(LARGEST_SIDE));
    if rect.area() == width * height {
        return Ok(rect);
    }
    let counting = |part: Rect| -> Result<usize> {
        let (image, mut flags) = (converted.read(part)?, Vec::new());
        let flags = image.validity(image.bounds(), &mut flags);
        Ok(flags.map_or(part.area(), |flags| flags.iter().filter(|&&flag| flag).count()))
    };
    let [x, y] = [rect.width - width, rect.height - height].map(|room| rng.random_range(0..=room));
    let random = Rect { x: rect.x + x, y: rect.y + y, width, height };
    let mut best = (counting(random)?, random);
    for part in rect.tiles(width, height) {
        if 2 * best.0 < width * height {
            best = std::cmp::max_by_key(best, (counting(part)?, part), |(count, _)| *count);
        }
    }
    Ok(best.1)
}

fn relit(converted: &Converted, rect: Rect, rng: &mut ChaCha8Rng) -> Result<Vec<Vec<f64>>> {
    let Describer { extractor, format, .. } = converted.describer;
    let features = |light: &Light| {
        let changed = |_, image| Ok(light.apply(&image, format.range));
        Ok(extractor.finish(&converted.counts_after(rect, changed)?)?)
    };
    Light::spread(RELIT_COPIES, converted.picture.layout().1, rng).iter().map(features).collect()
}
