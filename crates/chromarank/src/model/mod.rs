//! A trained model: a fitted input, and what has been learned on top of it.

mod examine;
mod file;
mod overview;
mod predict;
mod train;

pub use examine::Finding;
pub use overview::Overview;
pub use train::train;

use crate::describe::Describer;
use crate::source::Expected;
use crate::{Account, Class, Data, Error, Format, Input, Misuse, Reader, Result};
use chromarank_anomaly::Detector;
use chromarank_learn::Classifier;
use chromarank_segment::Segmenter;
use std::path::Path;

/// Everything that is needed to classify new images, pixels or rows.
pub struct Model {
    input: Input,
    classes: Vec<String>,
    /// The training samples of each class.
    samples: Vec<usize>,
    pub(crate) learned: Learned,
    account: Option<Account>,
}

pub(crate) enum Learned {
    /// A class for each picture, window or row. A table has no describer.
    Samples { describer: Option<Describer>, classifier: Box<dyn Classifier> },
    /// A class for each pixel.
    Pixels { segmenter: Segmenter, legend: Vec<Class> },
    /// How novel each place of a part is.
    Parts(Detector),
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
            Input::Pixels { .. } | Input::Parts { .. } => return Err(misfit()),
        };
        if columns != [classifier.columns(); 2]
            || [classes.len(), samples.len()] != [classifier.class_count(); 2]
        {
            return Err(misfit());
        }
        let learned = Learned::Samples { describer, classifier };
        Ok(Self { input, classes, samples, learned, account: None })
    }

    /// The same for a pixel model.
    pub(crate) fn of_pixels(
        format: Format,
        picked_bands: Vec<usize>,
        legend: Vec<Class>,
        samples: Vec<usize>,
        segmenter: Segmenter,
    ) -> Result<Self> {
        if [legend.len(), samples.len()] != [segmenter.class_count(); 2] {
            return Err(misfit());
        }
        let classes = legend.iter().map(|class| class.name.clone()).collect();
        let (input, learned) =
            (Input::Pixels { format, picked_bands }, Learned::Pixels { segmenter, legend });
        Ok(Self { input, classes, samples, learned, account: None })
    }

    /// The same for an inspection model.
    pub(crate) fn of_parts(
        format: Format,
        picked_bands: Vec<usize>,
        classes: Vec<String>,
        samples: Vec<usize>,
        detector: Detector,
    ) -> Result<Self> {
        if [classes.len(), samples.len()] != [1; 2] {
            return Err(misfit());
        }
        let (input, learned) = (Input::Parts { format, picked_bands }, Learned::Parts(detector));
        Ok(Self { input, classes, samples, learned, account: None })
    }

    pub(crate) fn with_account(self, account: Account) -> Self {
        Self { account: Some(account), ..self }
    }

    /// The names of the classes: sorted, or for a pixel model in the order of their values. A
    /// prediction's class is an index into them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The training samples, windows or labelled pixels of each class.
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
        self.classifier().ok()?.importance()
    }

    fn classifier(&self) -> Result<&dyn Classifier> {
        match &self.learned {
            Learned::Samples { classifier, .. } => Ok(&**classifier),
            _ => Err(Misuse::PredictingPixels.into()),
        }
    }

    /// What describes its pictures or windows.
    pub(crate) fn describer(&self) -> Result<&Describer> {
        match &self.learned {
            Learned::Samples { describer, .. } => describer.as_ref().ok_or_else(not_of_images),
            _ => Err(Misuse::PredictingPixels.into()),
        }
    }

    /// The format of its pictures, and the bands that it picks from them.
    pub(crate) fn expected(&self) -> Result<(Format, Expected<'_>)> {
        match &self.input {
            Input::Images { format, picked_bands, .. }
            | Input::Pixels { format, picked_bands }
            | Input::Parts { format, picked_bands } => {
                Ok((*format, Expected { picked: picked_bands, count: format.bands }))
            }
            Input::Table { .. } => Err(not_of_images()),
        }
    }
}

fn misfit() -> Error {
    Error::invalid("its classifier does not fit its input or its classes")
}

fn not_of_images() -> Error {
    Error::invalid(
        "the model was trained on a table, not on images; if the table holds features of images, \
         describe these images in the same way first",
    )
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Model").field("classes", &self.classes).finish_non_exhaustive()
    }
}
