//! The model file. See `docs/model-format.md`.

use super::{Learned, Model};
use crate::{Class, ClassifierKind, Input, OutputKind, Result};
use chromarank_anomaly::Detector;
use chromarank_io::{Output, Problem};
use chromarank_learn::Stored;
use chromarank_segment::Segmenter;
use chromarank_texture::Descriptor;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fs::File;
use std::io::Read;
use std::path::Path;

#[derive(Serialize, Deserialize)]
struct Document {
    classes: Vec<String>,
    samples: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    legend: Vec<Class>,
    input: Input,
    classifier: Map<String, Value>,
}

impl Model {
    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unreadable = |cause| Problem::Read(cause).at(path);
        let file = File::open(path).map_err(unreadable)?;
        let metadata = file.metadata().map_err(unreadable)?;
        let model = match metadata.is_file() {
            true => Self::read(file, metadata.len()),
            // A pipe does not tell its length.
            false => Self::from_bytes(&std::fs::read(path).map_err(unreadable)?),
        };
        model.map_err(|error| error.about(path.display()))
    }

    /// Writes a model file, whole or not at all. It replaces no file but a model.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(OutputKind::Model.create(path.as_ref(), None::<&Path>, false)?)
    }

    /// The same, to an output that is already open, whatever that replaces.
    pub fn write(&self, output: Output) -> Result<()> {
        Ok(output.finish_with(self.to_bytes())?)
    }

    /// The bytes of its file. The same data and seed give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (Stored { header: classifier, arrays }, legend) = match &self.learned {
            Learned::Samples { classifier, .. } => (classifier.store(), Vec::new()),
            Learned::Parts(detector) => (detector.store(), Vec::new()),
            Learned::Pixels { segmenter, legend } => (segmenter.store(), legend.clone()),
        };
        let (classes, samples, input) =
            (self.classes.clone(), self.samples.clone(), self.input.clone());
        match serde_json::to_value(Document { classes, samples, legend, input, classifier }) {
            Ok(Value::Object(header)) => Stored { header, arrays }.to_bytes(Stored::VERSION),
            _ => unreachable!("a struct of plain values is an object"),
        }
    }

    /// The model in the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, bytes.len() as u64)
    }

    fn read(source: impl Read, length: u64) -> Result<Self> {
        let (version, Stored { header, arrays }) = Stored::read(source, length, Stored::VERSION)?;
        let Document { classes, samples, legend, mut input, classifier: header } =
            serde_json::from_value(header.into())
                .map_err(|cause| chromarank_learn::Error::Damaged(cause.to_string()))?;
        // Version 1 knew one recipe, and did not name it.
        if let (1, Input::Images { texture, .. }) = (version, &mut input)
            && texture.descriptor == Descriptor::Default
        {
            texture.descriptor = Descriptor::Quick;
        }
        let stored = Stored { header, arrays };
        match input {
            Input::Pixels { format, picked_bands } => {
                let segmenter = Segmenter::restore(stored, format.bands)?;
                Self::of_pixels(format, picked_bands, legend, samples, segmenter)
            }
            Input::Parts { format, picked_bands } => Self::of_parts(
                format,
                picked_bands,
                classes,
                samples,
                Detector::restore(stored, format.bands)?,
            ),
            _ => Self::new(input, classes, samples, ClassifierKind::restore(stored)?),
        }
    }
}
