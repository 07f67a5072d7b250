//! A model on its own as bytes.
//!
//! The document has the keys `classes` and `classifier` of a whole chromarank model, so the
//! classifier of such a file can be read too.

use super::{GramModel, Scorer};
use crate::{Classifier, Result, Stored};

impl<S: Scorer> GramModel<S> {
    /// The model and the names of its classes, as the bytes of a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Stored { header, arrays } = self.store();
        let mut file = Stored { arrays, ..Stored::default() };
        file.set("classes", &self.class_names);
        file.set("classifier", header);
        file.to_bytes(Stored::VERSION)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, checking every shape and value.
    ///
    /// Of a whole chromarank model it reads the classifier, which takes that model's features.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (_, file) = Stored::read(bytes, bytes.len() as u64, Stored::VERSION)?;
        let names: Vec<String> = file.get("classes")?;
        let mut model = Self::restore(Stored { header: file.get("classifier")?, ..file })?;
        Stored::ensure(names.len() == model.class_count(), "its classes do not match their names")?;
        model.class_names = names;
        Ok(model)
    }
}
