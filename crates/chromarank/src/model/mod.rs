//! A trained model: a fitted input, a descriptor and a classifier.

mod file;
mod overview;
mod predict;
mod train;

pub use overview::Overview;
pub use train::train;

use crate::describe::Describer;
use crate::source::Expected;
use crate::{Account, Data, Error, Input, Reader, Result};
use chromarank_learn::Classifier;
use std::path::Path;

/// Everything that is needed to classify new images or rows.
pub struct Model {
    input: Input,
    classes: Vec<String>,
    /// The training samples of each class.
    samples: Vec<usize>,
    /// `None` for a table.
    describer: Option<Describer>,
    classifier: Box<dyn Classifier>,
    account: Option<Account>,
}

impl Model {
    /// Fails unless the parts fit together, as those from a file might not.
    fn new(
        input: Input,
        classes: Vec<String>,
        samples: Vec<usize>,
        classifier: Box<dyn Classifier>,
    ) -> Result<Self> {
        let (describer, columns) = match &input {
            Input::Images { texture, format, .. } => {
                let describer = Describer::new(texture, *format)?;
                let columns = describer.extractor.feature_count();
                (Some(describer), [columns; 2])
            }
            Input::Table { columns, medians } => {
                (None, [columns.len(), medians.as_ref().map_or(columns.len(), Vec::len)])
            }
        };
        if columns != [classifier.columns(); 2]
            || [classes.len(), samples.len()] != [classifier.class_count(); 2]
        {
            return Err(Error::invalid("its classifier does not fit its input or its classes"));
        }
        Ok(Self { input, classes, samples, describer, classifier, account: None })
    }

    /// The names of the classes, sorted. A prediction's class is an index into them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The training samples or windows of each class.
    pub fn samples(&self) -> &[usize] {
        &self.samples
    }

    /// What was read to train it. A file does not keep this.
    pub fn account(&self) -> Option<&Account> {
        self.account.as_ref()
    }

    /// What it takes.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Opens images, folders and manifests, or one table, for it to predict.
    pub fn open(&self, paths: &[impl AsRef<Path>]) -> Result<Data<'static>> {
        self.reader(Reader::default()).inputs(paths)
    }

    /// A reader that takes the columns which it needs from a table, and the gaps that it can fill.
    pub fn reader(&self, mut reader: Reader) -> Reader {
        if let Input::Table { columns, medians } = &self.input {
            reader.table.columns = Some(columns.clone());
            reader.table.allow_missing = medians.is_some();
        }
        reader
    }

    /// Each feature's share of the difference between the classes, if the classifier can tell.
    pub fn importance(&self) -> Option<Vec<f64>> {
        self.classifier.importance()
    }

    /// What describes its pictures, and the bands that it picks from them.
    pub(crate) fn describer(&self) -> Result<(&Describer, Expected<'_>)> {
        match (&self.describer, &self.input) {
            (Some(describer), Input::Images { picked_bands, format, .. }) => {
                Ok((describer, Expected { picked: picked_bands, count: format.bands }))
            }
            _ => Err(Error::invalid(
                "the model was trained on a table, not on images; if the table holds features of \
                 images, describe these images in the same way first",
            )),
        }
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Model").field("classes", &self.classes).finish_non_exhaustive()
    }
}
