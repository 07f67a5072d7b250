use super::windows::{self, Window};
use super::{Origin, Rows, dataset, labels};
use crate::describe::{Describer, Light, in_batches};
use crate::input::Opened;
use crate::{Data, Error, Format, Lighting, Monitor, Options, Picture, Result};
use chromarank_learn::{Copies, Samples};
use chromarank_texture::{Settings, TextureError};
use rayon::prelude::*;

/// Relit copies of each row, for varied lighting.
const RELIT_COPIES: usize = 4;

/// The rows of some pictures under each of several descriptors.
pub(crate) struct Described {
    pub(crate) rows: Vec<Rows<'static>>,
    pub(crate) all_grey: bool,
    /// The median of the rows' sides, in pixels.
    pub(crate) side: usize,
}

/// One window under every descriptor: its own features, then those of its copies.
struct WindowFeatures {
    window: Window,
    is_grey: bool,
    features: Vec<Vec<Vec<f64>>>,
}

/// Decodes each picture once for all the descriptors. If any picture fails, they are all named.
pub(crate) fn describe_all(
    data: &Data,
    descriptors: &[Settings],
    format: Format,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Described> {
    let pictures = data.pictures();
    let describers = descriptors
        .iter()
        .map(|settings| Describer::new(settings, format))
        .collect::<Result<Vec<_>>>()?;
    let least =
        describers.iter().map(|describer| describer.extractor.least_side()).max().unwrap_or(1);
    if options.window.is_some_and(|side| side < least) {
        return Err(Error::invalid(format!("the window must be at least {least} pixels")));
    }
    let copies = if options.lighting == Lighting::Varied { RELIT_COPIES } else { 0 };
    let class_names = if pictures.iter().all(Picture::has_regions) { &[] } else { labels(data)? };

    monitor.begin("describing", pictures.len());
    let work = |index, opened: &Opened| {
        describe_picture(opened, index, pictures.len(), &describers, copies, options)
    };
    let mut values = vec![(Vec::new(), Vec::new()); describers.len()];
    let (mut origins, mut labels, mut groups, mut sides, mut all_grey) =
        (vec![], vec![], vec![], vec![], true);
    let keep = |(sample, windows): (usize, Result<Vec<WindowFeatures>>)| {
        for WindowFeatures { window, is_grey, features } in windows? {
            for ((own, relit), features) in values.iter_mut().zip(features) {
                own.extend_from_slice(&features[0]);
                features[1..].iter().for_each(|copy| relit.extend_from_slice(copy));
            }
            // A picture's windows belong together, unless a painted mask made them all its samples.
            let own = if window.painted.is_some() {
                format!("window {}", origins.len())
            } else {
                sample.to_string()
            };
            groups.push(data.groups.as_ref().map_or(own, |groups| groups[sample].clone()));
            labels.push(window.painted.unwrap_or_else(|| class_names[sample].clone()));
            origins.push(Origin { sample, window: options.window.map(|_| window.rect) });
            sides.push(window.rect.area().isqrt());
            all_grey &= is_grey;
        }
        Ok(())
    };
    Error::gather(in_batches(pictures, monitor, work).flatten().enumerate().map(keep))?;

    let groups = (data.groups.is_some() || options.window.is_some()).then_some(&groups[..]);
    let rows = values.into_iter().map(|(own, relit)| {
        let columns = own.len() / origins.len();
        let mut dataset = dataset(Samples::new(own, columns)?, &labels, groups)?;
        if copies > 0 {
            let originals = (0..origins.len() * copies).map(|copy| copy / copies).collect();
            dataset = dataset
                .with_copies(Copies { samples: Samples::new(relit, columns)?, originals })?;
        }
        Ok(Rows { dataset, origins: origins.clone() })
    });
    sides.sort_unstable();
    Ok(Described { rows: rows.collect::<Result<_>>()?, all_grey, side: sides[sides.len() / 2] })
}

fn describe_picture(
    picture: &Opened,
    index: usize,
    pictures: usize,
    describers: &[Describer],
    copies: usize,
    options: &Options,
) -> Result<Vec<WindowFeatures>> {
    let (bounds, (_, bands)) = (picture.bounds(), picture.depth_and_bands());
    let windows = match (&picture.regions, options.window) {
        (Some(mask), Some(side)) => windows::painted(mask, bounds, side)?,
        (Some(_), None) => {
            return Err(Error::invalid("learning from a label mask needs a window; give --window"));
        }
        (None, Some(side)) => windows::spread(bounds, side, pictures)?,
        (None, None) => vec![Window { rect: bounds, painted: None }],
    };
    let readings = describers
        .iter()
        .map(|describer| describer.reading(picture))
        .collect::<Result<Vec<_>>>()?;
    let describe = |(i, window): (usize, Window)| {
        let lights = Light::spread(copies, bands, options.seed, index + i * pictures);
        let features = readings.iter().map(|reading| {
            let relit = lights.iter().map(|light| reading.features_under(light, window.rect));
            std::iter::once(reading.features(window.rect)).chain(relit).collect()
        });
        Ok(WindowFeatures {
            features: features.collect::<Result<_>>()?,
            window,
            is_grey: bands == 1,
        })
    };
    let mut results: Vec<Result<_>> = windows.into_par_iter().enumerate().map(describe).collect();
    // A window outside the mask is no sample, but a picture with none inside is an error.
    if results.iter().any(Result::is_ok) {
        results
            .retain(|result| !matches!(result, Err(Error::Texture(TextureError::TooSmall { .. }))));
    }
    results.into_iter().collect()
}
