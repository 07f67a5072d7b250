//! From labelled data to the rows that a learner takes. `train` runs it on all samples, and
//! `evaluate` on the training samples of each split.

use crate::input::medians;
use crate::sample::{Rows, picture_rows, table_rows};
use crate::{Data, Format, Lighting, Monitor, Options, Result, Survey};
use chromarank_texture::Settings;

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
    survey: Survey,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(data: &'a Data, options: &'a Options, monitor: &dyn Monitor) -> Result<Self> {
        let survey = Survey::of(data.pictures(), options.texture.range, monitor)?;
        Ok(Self { data, options, survey })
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
            Fitted::Format(format) => {
                picture_rows(self.data, descriptors, *format, self.options, monitor)
            }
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
        let rows = self.rows(&guess, descriptors, monitor)?;
        if self.data.table().is_some() {
            return Ok((guess, rows));
        }
        // Decoding all pictures just for their bands would be slow, and the first is seldom wrong.
        for origin in &rows[0].origins {
            origin.layout.into_iter().for_each(|layout| self.survey.saw(origin.sample, layout));
        }
        let fitted = self.fit(0..training);
        let rows = if fitted == guess { rows } else { self.rows(&fitted, descriptors, monitor)? };
        Ok((fitted, rows))
    }

    /// Whether two fitted inputs give the same rows under a descriptor.
    pub(crate) fn agree(&self, one: &Fitted, other: &Fitted, descriptor: &Settings) -> bool {
        let (Fitted::Format(a), Fitted::Format(b)) = (one, other) else { return one == other };
        let needs_range =
            descriptor.lacks_range(a.depth) || self.options.lighting == Lighting::Varied;
        a.bands == b.bands && (a.range == b.range || !needs_range)
    }
}
