//! The model file: safetensors, with one JSON document and a checksum. See `docs/model-format.md`.

use super::{Input, Model};
use crate::{ClassifierKind, Error, Result};
use chromarank_io::{Output, Problem};
use chromarank_learn::{Array, Stored, Values};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo, TensorView};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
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
        let unreadable =
            |cause| chromarank_io::Error { path: path.into(), problem: Problem::Read(cause) };
        let file = File::open(path).map_err(unreadable)?;
        let metadata = file.metadata().map_err(unreadable)?;
        let model = match metadata.is_file() {
            true => Self::read(file, metadata.len()),
            // A pipe does not tell its length.
            false => Self::from_bytes(&std::fs::read(path).map_err(unreadable)?),
        };
        model.map_err(|error| error.about(path.display()))
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(Output::create(path, None::<&Path>)?)
    }

    /// The same, to an output that is already open.
    pub fn write(&self, output: Output) -> Result<()> {
        Ok(output.finish_with(self.to_bytes())?)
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
            let (dtype, bytes) = type_and_bytes(values);
            views.insert(name, view(dtype, shape, bytes));
        }
        let checksum = checksum(&document, &arrays);
        views.insert(CHECKSUM, view(Dtype::U32, &[1], &checksum));
        safetensors::serialize(views, Some([(KEY.to_owned(), document)].into()))
            .expect("the header is small")
    }

    /// The model in the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes, bytes.len() as u64)
    }

    /// Reads each array straight into its place, which halves the time and the memory.
    fn read(mut source: impl Read, length: u64) -> Result<Self> {
        let mut size = [0; 8];
        source.read_exact(&mut size).map_err(foreign)?;
        let size = u64::from_le_bytes(size);
        let header = BufReader::new(source.by_ref().take(size));
        let metadata: Metadata = serde_json::from_reader(header).map_err(foreign)?;
        if length.checked_sub(size) != (metadata.data_len() as u64).checked_add(8) {
            return Err(foreign(()));
        }
        let text = metadata
            .metadata()
            .as_ref()
            .and_then(|keys| keys.get(KEY))
            .ok_or_else(|| foreign(()))?;
        let Versioned { version } = serde_json::from_str(text).map_err(foreign)?;
        if version > VERSION {
            return Err(Error::invalid(format!(
                "it is a model of version {version}, and this chromarank reads up to version {VERSION}; upgrade chromarank"
            )));
        }
        let (mut arrays, mut stated) = (BTreeMap::new(), [0; 4]);
        let mut infos: Vec<_> = metadata.tensors().into_iter().collect();
        infos.sort_by_key(|(_, info)| info.data_offsets);
        for (name, TensorInfo { dtype, shape, data_offsets: (start, end) }) in infos {
            let values = match (dtype, end - start) {
                (Dtype::F32, bytes) => Values::F32(read_values(&mut source, bytes)?),
                (Dtype::F64, bytes) => Values::F64(read_values(&mut source, bytes)?),
                (Dtype::U32, 4) if name == CHECKSUM => {
                    source.read_exact(&mut stated).map_err(foreign)?;
                    continue;
                }
                _ => return Err(foreign(())),
            };
            arrays.insert(name, Array { shape: shape.clone(), values });
        }
        if stated != checksum(text, &arrays) {
            return Err(Error::invalid(
                "the model is damaged: its checksum does not match; copy or train it again",
            ));
        }
        let Document { classes, samples, input, classifier: header, .. } =
            serde_json::from_str(text)
                .map_err(|cause| Error::invalid(format!("the model is damaged: {cause}")))?;
        Self::new(input, classes, samples, ClassifierKind::restore(Stored { header, arrays })?)
    }
}

fn foreign<E>(_: E) -> Error {
    Error::invalid("it is not a chromarank model, or it is cut short or damaged")
}

fn read_values<T: bytemuck::Pod>(source: &mut impl Read, bytes: usize) -> Result<Vec<T>> {
    let mut values = bytemuck::try_zeroed_vec(bytes / size_of::<T>()).map_err(foreign)?;
    source.read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(foreign)?;
    Ok(values)
}

fn type_and_bytes(values: &Values) -> (Dtype, &[u8]) {
    match values {
        Values::F32(values) => (Dtype::F32, bytemuck::cast_slice(values)),
        Values::F64(values) => (Dtype::F64, bytemuck::cast_slice(values)),
    }
}

fn checksum(document: &str, arrays: &BTreeMap<String, Array>) -> [u8; 4] {
    let mut crc = crc32fast::Hasher::new();
    crc.update(document.as_bytes());
    arrays.values().for_each(|array| crc.update(type_and_bytes(&array.values).1));
    crc.finalize().to_le_bytes()
}
