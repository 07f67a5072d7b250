use super::Model;
use crate::input::filled;
use crate::source::{OpenPicture, in_batches};
use crate::{Content, Data, Error, Input, Matrix, Monitor, Prediction, Result};
use chromarank_learn::{Classifier, Samples};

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
        if self.inspects() && data.table().is_none() {
            return Ok(Box::new(self.examine_each(data, monitor)?.map(|it| it.map(Into::into))));
        }
        let pictures = match &data.content {
            Content::Table(table) => {
                data.check()?;
                return Ok(Box::new(self.predict_table(table)?.into_iter().map(Ok)));
            }
            Content::Pictures(pictures) => pictures,
        };
        let (describer, (_, bands)) = (self.describer()?, self.expected()?);
        monitor.begin("predicting", pictures.len());
        let features =
            move |_, open: &OpenPicture| describer.convert(open, monitor)?.features(open.bounds());
        let batches = in_batches(pictures, bands, monitor, features);
        Ok(Box::new(batches.flat_map(|batch| self.classify(batch))))
    }

    /// Classifies the rows that are `Ok` together, which is much faster than one by one.
    pub(crate) fn classify(&self, batch: Vec<Result<Vec<f64>>>) -> Vec<Result<Prediction>> {
        let rows = Samples::from_rows(batch.iter().flatten());
        let predict = |classifier: &dyn Classifier| Ok(classifier.predict(&rows?)?);
        let mut predictions = self.classifier().and_then(predict).map(Vec::into_iter);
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
        Ok(self.classifier()?.predict(&filled(table, columns, medians.as_deref())?)?)
    }
}
