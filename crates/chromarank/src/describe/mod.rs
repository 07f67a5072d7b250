//! From pictures to features, in bounded memory.

mod format;
mod light;
mod rows;

pub(crate) use format::Conversion;
pub use format::Format;
pub(crate) use light::Light;
pub use rows::{Cut, Row, describe};

use crate::input::Opened;
use crate::{Error, Monitor, Picture, Result};
use chromarank_colour::{Image, Rect};
use chromarank_texture::{Extractor, Settings};
use rayon::prelude::*;
use std::sync::Arc;

/// A descriptor for pictures of one format.
pub(crate) struct Describer {
    pub(crate) extractor: Arc<Extractor>,
    pub(crate) format: Format,
}

/// An open picture as a describer sees it.
pub(crate) struct Reading<'a> {
    describer: &'a Describer,
    pub(crate) picture: &'a Opened<'a>,
    conversion: Conversion,
}

impl Describer {
    pub(crate) fn new(settings: &Settings, format: Format) -> Result<Self> {
        let settings = Settings { range: Some(format.range), ..settings.clone() };
        Ok(Self { extractor: Extractor::new(&settings, format.bands)?.into(), format })
    }

    pub(crate) fn reading<'a>(&'a self, picture: &'a Opened) -> Result<Reading<'a>> {
        Ok(Reading { describer: self, picture, conversion: self.format.conversion(picture)? })
    }
}

impl Reading<'_> {
    pub(crate) fn read(&self, rect: Rect) -> Result<Image<'static>> {
        Ok(self.conversion.apply(self.picture.read(rect)?))
    }

    /// The counts of `rect`, as if it were cut out.
    pub(crate) fn counts(&self, rect: Rect) -> Result<Vec<u64>> {
        match self.picture.whole() {
            Some(image) if rect == image.bounds() && self.conversion.changes_nothing() => {
                Ok(self.describer.extractor.counts(image)?)
            }
            _ => self.counts_after(rect, |_, image| Ok(image)),
        }
    }

    /// The same after `change` has been made to each part, which it is given with its place.
    pub(crate) fn counts_after(
        &self,
        rect: Rect,
        change: impl Fn(Rect, Image<'static>) -> Result<Image<'static>> + Sync,
    ) -> Result<Vec<u64>> {
        let read = |part| change(part, self.read(part)?);
        self.describer.extractor.counts_by_parts(rect, self.picture.part_size(), read)
    }

    pub(crate) fn features(&self, rect: Rect) -> Result<Vec<f64>> {
        Ok(self.describer.extractor.finish(&self.counts(rect)?)?)
    }

    pub(crate) fn features_under(&self, light: &Light, rect: Rect) -> Result<Vec<f64>> {
        let counts =
            self.counts_after(rect, |_, image| Ok(light.on(&image, self.describer.format.range)))?;
        Ok(self.describer.extractor.finish(&counts)?)
    }
}

/// Past any camera's pixels. Such pictures are too large to open several at once.
const LARGE: usize = 1 << 26;

/// Pictures whose results are held at a time.
const BATCH: usize = 256;

/// Does `work` on each picture, in parallel, and yields the results in order, a batch at a time.
/// Errors name their picture.
pub(crate) fn in_batches<'a, T: Send>(
    pictures: &'a [Picture],
    monitor: &'a dyn Monitor,
    work: impl Fn(usize, &Opened) -> Result<T> + Sync + 'a,
) -> impl Iterator<Item = Vec<Result<T>>> + 'a {
    pictures.chunks(BATCH).enumerate().map(move |(batch, pictures)| {
        // A thread that waits for a large picture's parts would open more pictures meanwhile, so
        // large ones are left until the rest are done, and then taken one by one.
        let attempt = |i: usize, largest: usize| {
            let result = match pictures[i].open() {
                Ok(opened) if opened.whole().is_none() && opened.bounds().area() > largest => {
                    return None;
                }
                Ok(opened) => work(batch * BATCH + i, &opened),
                Err(error) => Err(error),
            };
            monitor.step();
            Some(result.map_err(|error: Error| error.about(pictures[i].name())))
        };
        let largest = if pictures.len() == 1 { usize::MAX } else { LARGE };
        let early: Vec<_> =
            (0..pictures.len()).into_par_iter().map(|i| attempt(i, largest)).collect();
        early
            .into_iter()
            .enumerate()
            .filter_map(|(i, result)| result.or_else(|| attempt(i, usize::MAX)))
            .collect()
    })
}
