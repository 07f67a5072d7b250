use super::look::{Look, fingerprint};
use super::rows::{Origin, Rows, labels};
use super::windows::{self, Window, is_covered};
use crate::augment::Copier;
use crate::describe::{Converted, Describer};
use crate::source::{Annotations, Expected, OpenPicture, in_batches};
use crate::{Class, Data, Error, Format, Monitor, Options, Picture, Result};
use chromarank_colour::Rect;
use chromarank_duplicates::Fingerprint;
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
///
/// `seen` gets a look at each picture, and its fingerprint if near copies are sought.
pub(crate) fn picture_rows(
    data: &Data,
    annotations: Option<&Annotations>,
    descriptors: &[Settings],
    format: Format,
    options: &Options,
    monitor: &dyn Monitor,
    mut seen: Option<&mut (Vec<Look>, Vec<Fingerprint>)>,
) -> Result<Vec<Rows<'static>>> {
    let pictures = data.pictures();
    let describers = descriptors.iter().map(|settings| Describer::new(settings, format));
    let describers = describers.collect::<Result<Vec<_>>>()?;
    let is_painted = annotations.is_some() || pictures.iter().all(Picture::has_regions);
    let class_names = if is_painted { &[] } else { labels(data)? };

    monitor.begin("describing", pictures.len());
    let looks = seen.is_some();
    let work = |sample, open: &OpenPicture| {
        let converted = describers.iter().map(|describer| describer.convert(open, monitor));
        let converted = converted.collect::<Result<Vec<_>>>()?;
        let described = describe(&converted, annotations, sample, pictures.len(), options)?;
        let fill = converted.iter().find_map(|converted| converted.fill.get());
        let look = looks.then(|| Look::of(open)).transpose()?.map(|look| look.with_fill(fill));
        let print = (looks && pictures.len() > 1 && !options.split_copies)
            .then(|| fingerprint(&pictures[sample], open, converted[0].fill_range))
            .transpose()?;
        Ok((described, look, print))
    };
    let mut values = vec![(Vec::new(), Vec::new(), Vec::new()); describers.len()];
    let (mut origins, mut labels, mut groups) = (vec![], vec![], vec![]);
    let keep = |outcome: Result<(Vec<Described>, Option<_>, Option<_>)>| {
        let (windows, look, print) = outcome?;
        if let Some((looks, prints)) = &mut seen {
            looks.extend(look);
            prints.extend(print);
        }
        for Described { origin, painted, features } in windows {
            for ((own, copies, originals), features) in values.iter_mut().zip(features) {
                own.extend_from_slice(&features[0]);
                features[1..].iter().for_each(|copy| copies.extend_from_slice(copy));
                originals.extend(features[1..].iter().map(|_| origins.len()));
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
    Error::gather(in_batches(pictures, Expected::default(), monitor, work).flatten().map(keep))?;
    if let Some((annotations, side)) = annotations.zip(options.window) {
        for Class { name, .. } in annotations.classes() {
            windows::check_count(name, labels.iter().filter(|label| *label == name).count(), side)?;
        }
    }

    let groups = (data.groups.is_some() || options.window.is_some()).then_some(&groups[..]);
    let rows = |((own, copies, originals), describer): ((Vec<_>, _, Vec<_>), &Describer)| {
        let columns = own.len() / origins.len();
        let mut rows = Rows::new(Samples::new(own, columns)?, origins.clone(), &labels, groups)?;
        rows.sections = describer.extractor.sections();
        if !originals.is_empty() {
            let samples = Samples::new(copies, columns)?;
            rows.dataset = rows.dataset.with_copies(Copies { samples, originals })?;
        }
        Ok(rows)
    };
    values.into_iter().zip(&describers).map(rows).collect()
}

/// The samples of one out of that many `pictures`, which is given once for each descriptor.
fn describe(
    converted: &[Converted],
    annotations: Option<&Annotations>,
    sample: usize,
    pictures: usize,
    options: &Options,
) -> Result<Vec<Described>> {
    let mut windows = Vec::new();
    for window in windows::of(converted[0].picture, annotations, options.window, pictures)? {
        let whole = Rect::of_size(window.rect.width, window.rect.height);
        if options.window.is_none() || is_covered(&converted[0].read(window.rect)?, whole) {
            windows.push(window);
        }
    }
    let samples = windows.len() * pictures;
    let describe = |(i, Window { rect, painted }): (usize, Window)| {
        let copier = Copier { options, sample: sample + i * pictures, samples };
        let features = converted.iter().map(|converted| {
            let own = converted.features(rect)?;
            let copies = copier.features(converted, rect, &own)?;
            Ok(std::iter::once(own).chain(copies).collect())
        });
        let origin = Origin { sample, rect: Some(rect) };
        match features.collect() {
            Err(Error::Texture(TextureError::TooSmall { .. })) if options.window.is_some() => {
                Ok(None)
            }
            features => Ok(Some(Described { origin, painted, features: features? })),
        }
    };
    let results: Vec<_> = windows
        .into_par_iter()
        .enumerate()
        .filter_map(|window| describe(window).transpose())
        .collect();
    match options.window {
        Some(side) if results.is_empty() && annotations.is_none() => {
            Err(Error::NoWindowInMask { side })
        }
        _ => results.into_iter().collect(),
    }
}
