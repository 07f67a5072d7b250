use super::{Learned, Model};
use crate::{Class, Input};
use chromarank_anomaly::Detector;
use chromarank_segment::Segmenter;
use serde::Serialize;
use std::collections::BTreeMap;

const MOST_IMPORTANT: usize = 20;

/// What a model is and what it has learned, for people to read.
#[derive(Debug, Serialize)]
pub struct Overview<'a> {
    /// The names of the classes.
    pub classes: &'a [String],
    /// The training samples of each. Empty for a pixel model.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub samples: &'a [usize],
    /// The labelled pixels of each, if it is a pixel model.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub pixels: &'a [usize],
    /// The value and colour of each, if it is a pixel model.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub legend: &'a [Class],
    /// What it takes.
    pub input: &'a Input,
    /// The kind of classifier.
    pub classifier: &'static str,
    /// The number of features.
    pub features: usize,
    /// What training chose.
    pub fit: BTreeMap<&'static str, String>,
    /// The columns or histograms that tell the classes apart best, each with its share of the
    /// difference. Empty if the classifier cannot say.
    pub importance: Vec<(String, f64)>,
}

impl Model {
    /// What it is and what it has learned.
    pub fn overview(&self) -> Overview<'_> {
        let histogram = |feature: String| {
            feature.rsplit_once('_').map_or(feature.clone(), |(histogram, _)| histogram.into())
        };
        let names: Vec<String> = match &self.input {
            Input::Table { columns, .. } => columns.clone(),
            _ => self
                .describer()
                .iter()
                .flat_map(|describer| describer.extractor.feature_names())
                .map(histogram)
                .collect(),
        };
        let mut shares = BTreeMap::new();
        for (name, share) in names.into_iter().zip(self.importance().unwrap_or_default()) {
            *shares.entry(name).or_insert(0.0) += share;
        }
        let mut importance: Vec<(String, f64)> = shares.into_iter().collect();
        importance.sort_by(|a, b| b.1.total_cmp(&a.1));
        importance.truncate(MOST_IMPORTANT);
        let (classifier, features, fit) = match &self.learned {
            Learned::Samples { classifier, .. } => {
                (classifier.name(), classifier.columns(), classifier.summary())
            }
            Learned::Parts(detector) => (Detector::NAME, detector.feature_count(), Vec::new()),
            Learned::Pixels { segmenter, .. } => {
                (Segmenter::NAME, segmenter.feature_count(), Vec::new())
            }
        };
        let (samples, pixels, legend): (&[_], &[_], &[_]) = match &self.learned {
            Learned::Pixels { legend, .. } => (&[], &self.samples, legend),
            _ => (&self.samples, &[], &[]),
        };
        Overview {
            classes: &self.classes,
            samples,
            pixels,
            legend,
            input: &self.input,
            classifier,
            features,
            fit: fit.into_iter().collect(),
            importance,
        }
    }
}
