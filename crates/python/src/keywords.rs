//! A call's keywords, which come as JSON and fill the library's own options by name.

use crate::errors::invalid;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) struct Keywords(Map<String, Value>);

impl FromPyObject<'_, '_> for Keywords {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        serde_json::from_str(object.extract()?).map(Self).map_err(invalid)
    }
}

/// The fields of some options, with their defaults.
pub(crate) fn fields<T: Default + Serialize>() -> Map<String, Value> {
    match serde_json::to_value(T::default()) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("options are structs of plain values"),
    }
}

impl Keywords {
    /// The default options, but for those that are given.
    pub(crate) fn options<T: Default + Serialize + DeserializeOwned>(&self) -> PyResult<T> {
        let with = |given: Vec<(&String, &Value)>| {
            let mut fields = fields::<T>();
            fields.extend(given.into_iter().map(|(name, value)| (name.clone(), value.clone())));
            serde_json::from_value(fields.into())
        };
        if self.0.is_empty() {
            return Ok(T::default());
        }
        with(self.0.iter().collect()).map_err(|cause| {
            // The parser does not say which keyword it was.
            let wrong = self.0.iter().find(|&one| with(vec![one]).is_err());
            invalid(wrong.map_or(cause.to_string(), |(name, _)| format!("{name}: {cause}")))
        })
    }

    /// Refuses a keyword that is none of these options.
    pub(crate) fn expect_among(&self, options: &[fn() -> Map<String, Value>]) -> PyResult<()> {
        match self.0.keys().find(|name| !options.iter().any(|all| all().contains_key(*name))) {
            Some(name) => Err(PyTypeError::new_err(format!(
                "there is no keyword '{name}'; help() lists them"
            ))),
            None => Ok(()),
        }
    }
}
