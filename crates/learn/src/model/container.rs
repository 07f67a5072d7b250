//! A stored model as bytes: safetensors, with one JSON document and a checksum.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo, TensorView};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Array, Error, Result, Stored, Values};

/// The only metadata key: safetensors would write several in random order.
const KEY: &str = "chromarank";

/// The document's key for the version of its format.
const VERSION_KEY: &str = "version";

/// The array that holds the CRC-32 of the document and of every other array.
const CHECKSUM: &str = "checksum";

const _: () = assert!(cfg!(target_endian = "little"), "arrays are stored as they lie in memory");

impl Stored {
    /// The version of the format that chromarank writes, and the newest that it reads.
    pub const VERSION: u32 = 2;

    /// The bytes of a file whose document is the header, with `version` added.
    ///
    /// The key `version` and the array `checksum` are the file's own. Panics if an array's values
    /// do not fill its shape.
    pub fn to_bytes(&self, version: u32) -> Vec<u8> {
        let mut document = self.header.clone();
        document.insert(VERSION_KEY.into(), version.into());
        let document = Value::Object(document).to_string();
        let view = |dtype, shape: &[usize], bytes| {
            TensorView::new(dtype, shape.to_vec(), bytes).expect("values fill their shape")
        };
        let mut views: BTreeMap<&str, _> = BTreeMap::new();
        for (name, Array { shape, values }) in &self.arrays {
            let (dtype, bytes) = type_and_bytes(values);
            views.insert(name, view(dtype, shape, bytes));
        }
        let checksum = checksum(&document, &self.arrays);
        views.insert(CHECKSUM, view(Dtype::U32, &[1], &checksum));
        safetensors::serialize(views, Some([(KEY.to_owned(), document)].into()))
            .expect("the header is small")
    }

    /// The version and the contents of a file of `length` bytes, if it is no newer than `newest`.
    ///
    /// Each array is read straight into its place, which halves the time and the memory.
    pub fn read(mut source: impl Read, length: u64, newest: u32) -> Result<(u32, Self)> {
        let metadata = read_metadata(&mut source, length)?;
        let text = metadata.metadata().as_ref().and_then(|keys| keys.get(KEY));
        let text = text.ok_or(Error::NotAModel)?;
        let mut header: Map<String, Value> = serde_json::from_str(text).map_err(not_a_model)?;
        let version = header.remove(VERSION_KEY).ok_or(Error::NotAModel)?;
        let version = u32::deserialize(version).map_err(not_a_model)?;
        // A newer format may have other arrays, or another checksum.
        if version > newest {
            return Err(Error::NewerModel { version, newest });
        }
        let (mut arrays, mut stated) = (BTreeMap::new(), [0; 4]);
        let mut infos: Vec<_> = metadata.tensors().into_iter().collect();
        infos.sort_by_key(|(_, info)| info.data_offsets);
        for (name, TensorInfo { dtype, shape, data_offsets: (start, end) }) in infos {
            let values = match (dtype, end - start) {
                (Dtype::F32, bytes) => Values::F32(read_values(&mut source, bytes)?),
                (Dtype::F64, bytes) => Values::F64(read_values(&mut source, bytes)?),
                (Dtype::U32, 4) if name == CHECKSUM => {
                    source.read_exact(&mut stated).map_err(not_a_model)?;
                    continue;
                }
                _ => return Err(Error::NotAModel),
            };
            arrays.insert(name, Array { shape: shape.clone(), values });
        }
        let intact = stated == checksum(text, &arrays);
        Self::ensure(intact, "its checksum does not match; copy or train it again")?;
        Ok((version, Self { header, arrays }))
    }
}

/// The length must be what the metadata implies, so no array can ask for more memory than that.
fn read_metadata(source: &mut impl Read, length: u64) -> Result<Metadata> {
    let mut size = [0; 8];
    source.read_exact(&mut size).map_err(not_a_model)?;
    let size = u64::from_le_bytes(size);
    let text = BufReader::new(source.take(size));
    let metadata: Metadata = serde_json::from_reader(text).map_err(not_a_model)?;
    let implied = size.checked_add(8).and_then(|sum| sum.checked_add(metadata.data_len() as u64));
    if implied == Some(length) { Ok(metadata) } else { Err(Error::NotAModel) }
}

fn read_values<T: bytemuck::Pod>(source: &mut impl Read, bytes: usize) -> Result<Vec<T>> {
    let mut values = bytemuck::try_zeroed_vec(bytes / size_of::<T>()).map_err(not_a_model)?;
    source.read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(not_a_model)?;
    Ok(values)
}

fn not_a_model<E>(_: E) -> Error {
    Error::NotAModel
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
