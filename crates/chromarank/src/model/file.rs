//! The model file: safetensors, with one JSON document and a checksum. See `docs/model-format.md`.

use super::{Input, Model};
use crate::{ClassifierKind, Error, Result};
use chromarank_io::{Output, Problem};
use chromarank_learn::{Array, Stored, Values};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const VERSION: u32 = 1;

/// The only metadata key: safetensors would write several in random order.
const KEY: &str = "chromarank";

/// The array that holds the CRC-32 of the document and of every other array.
const CHECKSUM: &str = "checksum";

const _: () = assert!(cfg!(target_endian = "little"), "arrays are stored as they lie in memory");

#[derive(Serialize, Deserialize)]
struct Document {
    version: u32,
    classes: Vec<String>,
    samples: Vec<usize>,
    input: Input,
    classifier: serde_json::Map<String, serde_json::Value>,
}

/// What every version of the document has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Model {
    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| chromarank_io::Error {
            path: path.into(),
            problem: Problem::Read(cause),
        })?;
        Self::from_bytes(&bytes).map_err(|error| error.about(path.display()))
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(Output::create(path, None::<&Path>)?)
    }

    /// The same, to an output that is already open.
    pub fn write(&self, mut output: Output) -> Result<()> {
        output.write(self.to_bytes())?;
        Ok(output.finish()?)
    }

    /// The bytes of its file. The same data and seed give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Stored { header, arrays } = self.classifier.store();
        let document = Document {
            version: VERSION,
            classes: self.classes.clone(),
            samples: self.support.clone(),
            input: self.input.clone(),
            classifier: header,
        };
        let document = serde_json::to_string(&document).expect("keys are text");
        let view = |dtype, shape: &[usize], bytes| {
            TensorView::new(dtype, shape.to_vec(), bytes).expect("values fill their shape")
        };
        let mut views: BTreeMap<&str, _> = BTreeMap::new();
        for (name, Array { shape, values }) in &arrays {
            views.insert(
                name,
                match values {
                    Values::F32(values) => view(Dtype::F32, shape, bytemuck::cast_slice(values)),
                    Values::F64(values) => view(Dtype::F64, shape, bytemuck::cast_slice(values)),
                },
            );
        }
        let checksum = checksum(&document, views.values());
        views.insert(CHECKSUM, view(Dtype::U32, &[1], &checksum));
        safetensors::serialize(views, Some([(KEY.to_owned(), document)].into()))
            .expect("the header is small")
    }

    /// The model in the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let foreign =
            || Error::invalid("it is not a chromarank model, or it is cut short or damaged");
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|_| foreign())?;
        let text =
            metadata.metadata().as_ref().and_then(|keys| keys.get(KEY)).ok_or_else(foreign)?;
        let Versioned { version } = serde_json::from_str(text).map_err(|_| foreign())?;
        if version > VERSION {
            return Err(Error::invalid(format!(
                "it is a model of version {version}, and this chromarank reads up to version {VERSION}; upgrade chromarank"
            )));
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(|_| foreign())?;
        let mut views: BTreeMap<_, _> = tensors.tensors().into_iter().collect();
        if views
            .remove(CHECKSUM)
            .is_none_or(|stored| stored.data() != checksum(text, views.values()))
        {
            return Err(Error::invalid(
                "the model is damaged: its checksum does not match; copy or train it again",
            ));
        }
        let mut arrays = BTreeMap::new();
        for (name, view) in views {
            let values = match view.dtype() {
                Dtype::F32 => Values::F32(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::F64 => Values::F64(bytemuck::pod_collect_to_vec(view.data())),
                _ => return Err(foreign()),
            };
            arrays.insert(name, Array { shape: view.shape().to_vec(), values });
        }
        let Document { classes, samples, input, classifier: header, .. } =
            serde_json::from_str(text)
                .map_err(|cause| Error::invalid(format!("the model is damaged: {cause}")))?;
        Self::new(input, classes, samples, ClassifierKind::restore(Stored { header, arrays })?)
    }
}

fn checksum<'a>(document: &str, arrays: impl Iterator<Item = &'a TensorView<'a>>) -> [u8; 4] {
    let mut crc = crc32fast::Hasher::new();
    crc.update(document.as_bytes());
    arrays.for_each(|array| crc.update(array.data()));
    crc.finalize().to_le_bytes()
}
