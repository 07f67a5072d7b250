use super::{Input, Model};
use crate::describe::in_batches;
use crate::input::Opened;
use crate::prepare::samples;
use crate::{Content, Data, Error, Matrix, Monitor, Prediction, Result};
use chromarank_learn::Samples;

impl Model {
    /// One prediction for each sample, or the errors of all that failed.
    pub fn predict(&self, data: &Data, monitor: &dyn Monitor) -> Result<Vec<Prediction>> {
        Error::gather(self.predict_each(data, monitor)?)
    }

    /// The outcome for each sample, in order. Pictures are read as the iterator advances, so
    /// memory does not grow with their number, and one that fails does not stop the rest.
    pub fn predict_each<'a>(
        &'a self,
        data: &'a Data,
        monitor: &'a dyn Monitor,
    ) -> Result<Box<dyn Iterator<Item = Result<Prediction>> + 'a>> {
        let pictures = match &data.content {
            Content::Table(table) => {
                data.check()?;
                return Ok(Box::new(self.predict_table(table)?.into_iter().map(Ok)));
            }
            Content::Pictures(pictures) => pictures,
        };
        let describer = self.describer()?;
        monitor.begin("predicting", pictures.len());
        let features = |_, picture: &Opened| describer.reading(picture)?.features(picture.bounds());
        Ok(Box::new(in_batches(pictures, monitor, features).flat_map(|batch| self.classify(batch))))
    }

    /// Classifies the rows that are `Ok` together, which is much faster than one by one.
    pub(crate) fn classify(&self, batch: Vec<Result<Vec<f64>>>) -> Vec<Result<Prediction>> {
        let rows = Samples::from_rows(batch.iter().flatten());
        let mut predictions =
            rows.and_then(|rows| self.classifier.predict(&rows)).map(Vec::into_iter);
        let mut next = || match &mut predictions {
            Ok(predictions) => Ok(predictions.next().expect("one for each row")),
            Err(error) => Err(Error::invalid(error)),
        };
        batch.into_iter().map(|row| row.and_then(|_| next())).collect()
    }

    fn predict_table(&self, table: &Matrix) -> Result<Vec<Prediction>> {
        let Input::Table { columns, medians } = &self.input else {
            return Err(Error::invalid(
                "the model was trained on images, not on a table; give it the images themselves",
            ));
        };
        Ok(self.classifier.predict(&samples(
            table.values_of(columns)?,
            columns,
            medians.as_deref(),
        )?)?)
    }
}
