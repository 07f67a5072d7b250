//! Features for the user to keep.

use super::parts::{Part, parts};
use super::{Cut, Describer};
use crate::source::{BATCH, Expected, OpenPicture, in_batches};
use crate::spec::check_descriptors;
use crate::{Error, Format, Monitor, Picture, Result, Survey};
use chromarank_colour::Range;
use chromarank_texture::{Extractor, Settings};
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// How to describe pictures.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// What is measured.
    pub settings: Settings,
    /// What each row describes.
    pub cut: Cut,
    /// What all pictures are brought to. Without it each keeps its depth and bands, and unless the
    /// settings have a range, those of one depth share the one that is estimated from them all.
    pub format: Option<Format>,
}

/// The counts of a picture or a part of it.
pub struct Row<'a> {
    /// The picture's index.
    pub picture: usize,
    /// The region's label or the cell's place. Empty for a whole picture.
    pub part: String,
    /// The counts.
    pub counts: Vec<u64>,
    /// What names them, and [finishes](Extractor::finish) them into features.
    pub extractor: &'a Arc<Extractor>,
}

impl Description {
    /// Describes pictures in parallel, and gives `take` what `shape` makes of each row, in order.
    ///
    /// A picture or part that fails gives its error, and the rest go on. All rows are equally long.
    pub fn run<T: Send, E: From<Error>>(
        &self,
        pictures: &[Picture],
        monitor: &dyn Monitor,
        shape: impl Fn(Row) -> Result<T> + Sync,
        mut take: impl FnMut(Result<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        check_descriptors(std::slice::from_ref(&self.settings), None)?;
        let shape = |row: Row| Ok((row.picture, row.counts.len(), shape(row)?));
        let mut first_length = None;
        let mut take = |outcome: Result<(usize, usize, T)>| {
            monitor.check()?;
            take(outcome.and_then(|(picture, length, shaped)| {
                let is_even = *first_length.get_or_insert(length) == length;
                is_even
                    .then_some(shaped)
                    .ok_or_else(|| Error::MixedBands.about(pictures[picture].name()))
            }))
        };
        let mut job = Job { how: self, pictures, monitor, survey: None, made: Mutex::default() };
        monitor.begin("describing", pictures.len());
        let mut next = 0;
        while next < pictures.len() {
            let done = match self.cut {
                Cut::Whole => job.wholes(next, &shape, &mut take)?,
                _ => job.parts(next, &shape, &mut take)?,
            };
            // Most pictures need no survey, so it waits until one is met that does.
            if done.is_none() {
                job.survey = Some(Survey::of_all(pictures, monitor)?);
                monitor.begin("describing", pictures.len() - next);
            }
            next += done.unwrap_or(0);
        }
        Ok(())
    }
}

/// Its methods give the number of pictures that they did, or `None` if a survey must come first.
struct Job<'a> {
    how: &'a Description,
    pictures: &'a [Picture<'a>],
    monitor: &'a dyn Monitor,
    survey: Option<Survey>,
    /// A describer for each format that has turned up.
    made: Mutex<Vec<Arc<Describer>>>,
}

impl Job<'_> {
    fn wholes<T: Send, E>(
        &self,
        start: usize,
        shape: &(impl Fn(Row) -> Result<T> + Sync),
        take: &mut impl FnMut(Result<T>) -> Result<(), E>,
    ) -> Result<Option<usize>, E> {
        // The first batch is small, since it is wasted if it turns out to need the survey.
        let size = if start == 0 { rayon::current_num_threads() } else { BATCH };
        let batch = &self.pictures[start..self.pictures.len().min(start + size)];
        let row = |at, open: &OpenPicture| {
            let Some(describer) = self.describer(open)? else { return Ok(None) };
            let counts = describer.convert(open, self.monitor)?.counts(open.bounds())?;
            let extractor = &describer.extractor;
            shape(Row { picture: start + at, part: String::new(), counts, extractor }).map(Some)
        };
        let rows = in_batches(batch, Expected::default(), self.monitor, row)
            .flatten()
            .map(Result::transpose);
        let Some(rows) = rows.collect::<Option<Vec<_>>>() else { return Ok(None) };
        rows.into_iter().try_for_each(take).map(|()| Some(batch.len()))
    }

    fn parts<T: Send, E>(
        &self,
        picture: usize,
        shape: &(impl Fn(Row) -> Result<T> + Sync),
        take: &mut impl FnMut(Result<T>) -> Result<(), E>,
    ) -> Result<Option<usize>, E> {
        let name = self.pictures[picture].name();
        let mut each_part = || -> Result<Result<Option<usize>, E>> {
            let open = self.pictures[picture].open(Expected::default())?;
            let Some(describer) = self.describer(&open)? else { return Ok(Ok(None)) };
            let converted = describer.convert(&open, self.monitor)?;
            let row = |part: &Part| {
                let row = part.counts(&converted).and_then(|counts| {
                    let extractor = &describer.extractor;
                    shape(Row { picture, part: part.name.clone(), counts, extractor })
                });
                row.map_err(|error| error.about(format!("{name}, part {}", part.name)))
            };
            let parts = parts(&converted, self.how.cut)?;
            let mut rows =
                parts.chunks(BATCH).flat_map(|parts| parts.par_iter().map(row).collect::<Vec<_>>());
            Ok(rows.try_for_each(&mut *take).map(|()| Some(1)))
        };
        let done = each_part();
        self.monitor.step();
        done.unwrap_or_else(|error| take(Err(error.about(name))).map(|()| Some(1)))
    }

    fn describer(&self, picture: &OpenPicture) -> Result<Option<Arc<Describer>>> {
        let ((depth, bands), settings) = (picture.layout(), &self.how.settings);
        let range = match &self.survey {
            _ if self.how.format.is_some() || !settings.lacks_range(depth) => {
                settings.range.unwrap_or(Range::of(depth)).for_depth(depth)
            }
            Some(survey) => survey.range(depth),
            None if self.pictures.len() == 1 => Survey::of_one(picture)?.range(depth),
            None => return Ok(None),
        };
        let format = self.how.format.unwrap_or(Format::new(depth, bands, range));
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(describer) = made.iter().find(|describer| describer.format == format) {
            return Ok(Some(describer.clone()));
        }
        let has_range =
            self.how.format.is_some() || settings.range.is_some() || settings.needs_range(depth);
        Ok(Some(
            made.push_mut(Describer { has_range, ..Describer::new(settings, format)? }.into())
                .clone(),
        ))
    }
}
