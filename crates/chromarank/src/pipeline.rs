//! From labelled data to the rows that a learner takes. `train` runs it on all samples, and
//! `evaluate` on the training samples of each split.

use crate::input::medians;
use crate::sample::{Look, Rows, picture_rows, table_rows};
use crate::source::Annotations;
use crate::{Account, Data, Format, Lighting, Misuse, Monitor, Options, Result, Survey};
use chromarank_duplicates::originals;
use chromarank_learn::{Dataset, Labels};
use chromarank_texture::Settings;
use std::collections::HashSet;

/// The usual number of folds.
const FEWEST_UNITS: usize = 5;

/// What has been fitted on some training samples.
#[derive(PartialEq)]
pub(crate) enum Fitted {
    Format(Format),
    /// `None` without imputation.
    Medians(Option<Vec<f64>>),
}

pub(crate) struct Pipeline<'a> {
    pub(crate) data: &'a Data<'a>,
    options: &'a Options,
    annotations: Option<Annotations>,
    survey: Survey,
    /// One for each picture, once they have been described.
    looks: Vec<Look>,
    /// For each picture, the first that it is a near copy of.
    originals: Vec<usize>,
    /// Whether the user's groups stand although near copies lie across them.
    groups_stand: bool,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(data: &'a Data, options: &'a Options, monitor: &dyn Monitor) -> Result<Self> {
        let annotations = match (data.is_annotated(), options.window) {
            (false, _) => None,
            (true, Some(_)) => Some(Annotations::judge(data.pictures(), options, monitor)?),
            (true, None) => Err(Misuse::NoWindow)?,
        };
        let survey = Survey::of(data.pictures(), options.texture.range, monitor)?;
        let (looks, originals) = (Vec::new(), Vec::new());
        Ok(Self { data, options, annotations, survey, looks, originals, groups_stand: false })
    }

    /// Fits the input on the samples with these indices. It reads no picture.
    pub(crate) fn fit(&self, training: impl Iterator<Item = usize> + Clone) -> Fitted {
        match self.data.table() {
            Some(table) => Fitted::Medians(self.options.impute.then(|| medians(table, training))),
            None => Fitted::Format(self.survey.format_of(training, self.options.texture.range)),
        }
    }

    /// The rows of all samples under each descriptor, once they are brought to a fitted input.
    pub(crate) fn rows(
        &self,
        fitted: &Fitted,
        descriptors: &[Settings],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Rows<'a>>> {
        match fitted {
            Fitted::Medians(medians) => Ok(vec![table_rows(self.data, medians.as_deref())?]),
            Fitted::Format(format) => self.keep_copies_together(picture_rows(
                self.data,
                self.annotations.as_ref(),
                descriptors,
                *format,
                self.options,
                monitor,
                None,
            )?),
        }
    }

    /// Both, for the first `training` samples.
    pub(crate) fn fit_rows(
        &mut self,
        training: usize,
        descriptors: &[Settings],
        monitor: &dyn Monitor,
    ) -> Result<(Fitted, Vec<Rows<'a>>)> {
        let guess = self.fit(0..training);
        let (Fitted::Format(format), true) = (&guess, self.looks.is_empty()) else {
            return self.rows(&guess, descriptors, monitor).map(|rows| (guess, rows));
        };
        // Decoding all pictures just for a look would be slow, and the guess is seldom wrong.
        let mut seen = Default::default();
        let rows = picture_rows(
            self.data,
            self.annotations.as_ref(),
            descriptors,
            *format,
            self.options,
            monitor,
            Some(&mut seen),
        )?;
        (self.looks, self.originals) = (seen.0, originals(&seen.1, &|| monitor.is_cancelled()));
        monitor.check()?;
        // A fixed test set needs no split, and counts its leaks by the copies.
        self.groups_stand = training == self.data.count() && self.copies_undo_named_groups()?;
        self.looks
            .iter()
            .enumerate()
            .for_each(|(at, look)| self.survey.saw(at, look.layout, look.colour));
        match self.fit(0..training) {
            fitted if descriptors.iter().all(|one| self.agree(&fitted, &guess, one)) => {
                Ok((fitted, self.keep_copies_together(rows)?))
            }
            fitted => self.rows(&fitted, descriptors, monitor).map(|rows| (fitted, rows)),
        }
    }

    /// Copies can chain, as in a series of zooms, and so join all the groups that the user named.
    fn copies_undo_named_groups(&self) -> Result<bool> {
        let (false, Some(groups)) = (self.data.provenance.groups_are_guessed, &self.data.groups)
        else {
            return Ok(false);
        };
        let (count, named) = (groups.len(), HashSet::<_>::from_iter(groups).len());
        if named == count || self.originals.len() != count {
            return Ok(false);
        }
        let joined = Dataset::from_rows((0..count).map(|row| [row as f64]), groups)?
            .with_groups(&Labels::new(groups))?
            .with_groups(&Labels::new(&self.originals))?;
        Ok(HashSet::<_>::from_iter(joined.units()).len() < named.min(FEWEST_UNITS))
    }

    fn keep_copies_together(&self, rows: Vec<Rows<'a>>) -> Result<Vec<Rows<'a>>> {
        if self.groups_stand {
            return Ok(rows);
        }
        rows.into_iter().map(|rows| rows.with_copies_together(&self.originals)).collect()
    }

    pub(crate) fn account(&self, fitted: &Fitted, rows: &Rows) -> Account {
        let bands = if let Fitted::Format(format) = fitted { Some(format.bands) } else { None };
        let classes = rows.dataset.labels().names().len();
        let mut account = Account::new(self.data, classes, bands, &self.looks, &self.originals);
        account.meanings.extend(self.annotations.iter().flat_map(Annotations::meanings));
        account.notes.extend(self.annotations.iter().flat_map(Annotations::notes));
        let note = "near copies lie across the groups that you named, so scores may be too high";
        account.notes.extend(self.groups_stand.then(|| note.into()));
        account
    }

    /// Whether two fitted inputs give the same rows under a descriptor.
    pub(crate) fn agree(&self, one: &Fitted, other: &Fitted, descriptor: &Settings) -> bool {
        let (Fitted::Format(a), Fitted::Format(b)) = (one, other) else { return one == other };
        let needs_range =
            descriptor.lacks_range(a.depth) || self.options.lighting == Lighting::Varied;
        let specks_agree = a.ignores_specks == b.ignores_specks || !self.survey.has_specks();
        a.bands == b.bands && specks_agree && (a.range == b.range || !needs_range)
    }
}
