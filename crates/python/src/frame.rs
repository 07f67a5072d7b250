//! The package's `Frame`, as the table reader takes it.

use chromarank::io::Frame;
use chromarank::{Data, Reader};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use std::cell::OnceCell;

struct Wrapped<'a, 'py> {
    frame: &'a Bound<'py, PyAny>,
    names: Vec<String>,
    index_levels: usize,
    /// The first exception, which is raised once the reader has returned.
    raised: OnceCell<PyErr>,
}

impl Wrapped<'_, '_> {
    fn or_nothing<T>(&self, values: PyResult<Vec<T>>) -> Vec<T> {
        values.map_err(|error| self.raised.set(error)).unwrap_or_default()
    }
}

impl Frame for Wrapped<'_, '_> {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn index_levels(&self) -> usize {
        self.index_levels
    }

    fn texts(&self, column: usize) -> Vec<String> {
        self.or_nothing(self.frame.call_method1("texts", (column,)).and_then(|all| all.extract()))
    }

    fn numbers(&self, columns: &[usize]) -> Option<Vec<f64>> {
        let values = self.frame.call_method1("numbers", (columns,)).and_then(|values| {
            let values: Option<PyReadonlyArray2<f64>> = values.extract()?;
            Ok(values.map(|values| values.as_array().iter().copied().collect()))
        });
        values.unwrap_or_else(|error| Some(self.or_nothing(Err(error))))
    }
}

pub(crate) fn read(
    frame: &Bound<PyAny>,
    labels: Option<&[String]>,
    groups: Option<&[String]>,
    reader: &Reader,
) -> PyResult<Data<'static>> {
    let names = frame.getattr("names")?.extract()?;
    let index_levels = frame.getattr("index_levels")?.extract()?;
    let wrapped = Wrapped { frame, names, index_levels, raised: OnceCell::new() };
    let data = reader.frame(&wrapped, labels, groups);
    wrapped.raised.into_inner().map_or_else(|| data.map_err(crate::errors::raised), Err)
}
