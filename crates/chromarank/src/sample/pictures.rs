use super::rows::{Origin, Rows, labels};
use super::windows::{self, Window};
use crate::augment::{self, Augmentation};
use crate::describe::{Converted, Describer};
use crate::source::{OpenPicture, in_batches};
use crate::{Data, Error, Format, Monitor, Options, Picture, Result};
use chromarank_learn::{Copies, Samples};
use chromarank_texture::{Settings, TextureError};
use rayon::prelude::*;

/// One picture or window under every descriptor: its own features, then those of its copies.
struct Described {
    origin: Origin,
    painted: Option<String>,
    features: Vec<Vec<Vec<f64>>>,
}

/// Decodes each picture once for all the descriptors. If any picture fails, they are all named.
pub(crate) fn picture_rows(
    data: &Data,
    descriptors: &[Settings],
    format: Format,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Vec<Rows<'static>>> {
    let pictures = data.pictures();
    let describers = descriptors.iter().map(|settings| Describer::new(settings, format));
    let describers = describers.collect::<Result<Vec<_>>>()?;
    let class_names = if pictures.iter().all(Picture::has_regions) { &[] } else { labels(data)? };

    monitor.begin("describing", pictures.len());
    let work = |sample, open: &OpenPicture| {
        let converted = describers.iter().map(|describer| describer.convert(open, monitor));
        describe(&converted.collect::<Result<Vec<_>>>()?, sample, pictures.len(), options)
    };
    let mut values = vec![(Vec::new(), Vec::new()); describers.len()];
    let (mut origins, mut labels, mut groups) = (vec![], vec![], vec![]);
    let keep = |windows: Result<Vec<Described>>| {
        for Described { origin, painted, features } in windows? {
            for ((own, copies), features) in values.iter_mut().zip(features) {
                own.extend_from_slice(&features[0]);
                features[1..].iter().for_each(|copy| copies.extend_from_slice(copy));
            }
            // A picture's windows belong together, unless a painted mask made them all its samples.
            let own = match painted {
                Some(_) => format!("window {}", origins.len()),
                None => origin.sample.to_string(),
            };
            groups.push(data.groups.as_ref().map_or(own, |groups| groups[origin.sample].clone()));
            labels.push(painted.unwrap_or_else(|| class_names[origin.sample].clone()));
            origins.push(origin);
        }
        Ok(())
    };
    Error::gather(in_batches(pictures, &[], monitor, work).flatten().map(keep))?;

    let groups = (data.groups.is_some() || options.window.is_some()).then_some(&groups[..]);
    let rows = |(own, copies): (Vec<f64>, Vec<f64>)| {
        let (columns, each) = (own.len() / origins.len(), copies.len() / own.len());
        let mut rows = Rows::new(Samples::new(own, columns)?, origins.clone(), &labels, groups)?;
        if each > 0 {
            let originals = (0..origins.len() * each).map(|copy| copy / each).collect();
            let samples = Samples::new(copies, columns)?;
            rows.dataset = rows.dataset.with_copies(Copies { samples, originals })?;
        }
        Ok(rows)
    };
    values.into_iter().map(rows).collect()
}

/// The samples of one out of that many `pictures`, which is given once for each descriptor.
fn describe(
    converted: &[Converted],
    sample: usize,
    pictures: usize,
    options: &Options,
) -> Result<Vec<Described>> {
    let (picture, layout) = (converted[0].picture, converted[0].picture.layout());
    let describe = |(i, Window { rect, painted }): (usize, Window)| {
        let copies = augment::copies(options, layout.1, sample + i * pictures);
        let features = converted.iter().map(|converted| {
            let Describer { extractor, format } = converted.describer;
            let of_copy = |change: &dyn Augmentation| {
                let changed = |_, image| Ok(change.apply(&image, format.range));
                Ok(extractor.finish(&converted.counts_after(rect, changed)?)?)
            };
            let copies = copies.iter().map(|change| of_copy(&**change));
            std::iter::once(converted.features(rect)).chain(copies).collect()
        });
        let origin = Origin { sample, rect: Some(rect), layout: Some(layout) };
        Ok(Described { origin, painted, features: features.collect::<Result<_>>()? })
    };
    let windows = windows::of(picture, options.window, pictures)?;
    let mut results: Vec<Result<_>> = windows.into_par_iter().enumerate().map(describe).collect();
    // A window outside the mask is no sample, but a picture with none inside is an error.
    if results.iter().any(Result::is_ok) {
        results
            .retain(|result| !matches!(result, Err(Error::Texture(TextureError::TooSmall { .. }))));
    }
    results.into_iter().collect()
}
