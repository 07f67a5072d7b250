//! A trained model: how to make one, use it and keep it.

mod file;
mod overview;
mod predict;

pub use overview::Overview;

use crate::describe::Describer;
use crate::prepare::{Survey, describe_all, medians, table_rows};
use crate::{Content, Data, Error, Format, Lighting, Monitor, Options, Result};
use chromarank_learn::Classifier;
use chromarank_texture::Settings;
use serde::{Deserialize, Serialize};

/// What a model takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Input {
    /// Images.
    Images {
        /// How they are described.
        texture: Settings,
        /// Their depth, bands and range.
        format: Format,
        /// The bands that were picked from the training files, counted from 1. Empty if all were.
        picked_bands: Vec<usize>,
        /// The light that it was trained for.
        lighting: Lighting,
        /// The side of the training windows, or the median side of the training images.
        window: usize,
    },
    /// Rows of a table.
    Table {
        /// The names of the columns, in order.
        columns: Vec<String>,
        /// What replaces a missing value in each, if imputation was asked for.
        medians: Option<Vec<f64>>,
    },
}

/// Everything that is needed to classify new images or rows.
pub struct Model {
    input: Input,
    classes: Vec<String>,
    /// The training samples of each class.
    support: Vec<usize>,
    /// `None` for a table.
    describer: Option<Describer>,
    classifier: Box<dyn Classifier>,
}

/// Trains a model on every sample. With one class, it learns only what is `unknown`.
pub fn train(data: &Data, options: &Options, monitor: &dyn Monitor) -> Result<Model> {
    data.check()?;
    options.check(data, &[options.texture.descriptor], &[options.classifier])?;
    let (rows, input) = match &data.content {
        Content::Table(table) => {
            let medians = options.impute.then(|| medians(table, 0..data.count()));
            (
                table_rows(data, table, medians.as_deref())?,
                Input::Table { columns: table.columns.clone(), medians },
            )
        }
        Content::Pictures(pictures) => {
            let texture = options.texture.clone();
            let format = Survey::of(pictures, texture.range, monitor)?.format(0..pictures.len());
            let mut described =
                describe_all(data, std::slice::from_ref(&texture), format, options, monitor)?;
            let input = Input::Images {
                texture,
                format: if described.all_grey { Format { bands: 1, ..format } } else { format },
                picked_bands: pictures[0].picked_bands().to_vec(),
                lighting: options.lighting,
                window: described.side,
            };
            (described.rows.remove(0), input)
        }
    };
    monitor.begin("learning", 1);
    let classifier =
        options.learner(matches!(input, Input::Images { .. })).fit(&rows.dataset.all())?;
    monitor.step();
    let labels = rows.dataset.labels();
    let mut support = vec![0; labels.names().len()];
    labels.indices().iter().for_each(|&class| support[class] += 1);
    Model::new(input, labels.names().to_vec(), support, classifier)
}

impl Model {
    /// Fails unless the parts fit together, as those from a file might not.
    fn new(
        input: Input,
        classes: Vec<String>,
        support: Vec<usize>,
        classifier: Box<dyn Classifier>,
    ) -> Result<Self> {
        let (describer, columns) = match &input {
            Input::Images { texture, format, .. } => {
                let describer = Describer::new(texture, *format)?;
                let columns = describer.extractor.width();
                (Some(describer), [columns; 2])
            }
            Input::Table { columns, medians } => {
                (None, [columns.len(), medians.as_ref().map_or(columns.len(), Vec::len)])
            }
        };
        if columns != [classifier.columns(); 2]
            || [classes.len(), support.len()] != [classifier.class_count(); 2]
        {
            return Err(Error::invalid("its classifier does not fit its input or its classes"));
        }
        Ok(Self { input, classes, support, describer, classifier })
    }

    /// The names of the classes, sorted. A prediction's class is an index into them.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The training samples or windows of each class.
    pub fn samples(&self) -> &[usize] {
        &self.support
    }

    /// What it takes.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The columns that it needs, if it was trained on a table.
    pub fn columns(&self) -> Option<&[String]> {
        match &self.input {
            Input::Table { columns, .. } => Some(columns),
            Input::Images { .. } => None,
        }
    }

    /// Whether it fills in missing values.
    pub fn imputes(&self) -> bool {
        matches!(self.input, Input::Table { medians: Some(_), .. })
    }

    /// The bands to pick from a file, as in training. Empty for all.
    pub fn picked_bands(&self) -> &[usize] {
        match &self.input {
            Input::Images { picked_bands, .. } => picked_bands,
            Input::Table { .. } => &[],
        }
    }

    /// Each feature's share of the difference between the classes, if the classifier can tell.
    pub fn importance(&self) -> Option<Vec<f64>> {
        self.classifier.importance()
    }

    pub(crate) fn describer(&self) -> Result<&Describer> {
        self.describer
            .as_ref()
            .ok_or(Error::invalid("the model was trained on a table, not on images; if that came from `features`, describe these images in the same way first"))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Model").field("classes", &self.classes).finish_non_exhaustive()
    }
}
