//! `chromarank._native`: the private half of the Python package. It converts and calls; the
//! package around it tidies arguments, and `_native.pyi` has its types.

mod extractor;
mod inputs;
mod job;
mod model;
mod options;

use chromarank::io::Problem;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

/// The Python exception for an error: an `OSError` if the system refused, else a `ValueError`.
fn raised(error: impl Into<chromarank::Error>) -> PyErr {
    let error = error.into();
    match &error {
        chromarank::Error::Io(chromarank::io::Error {
            problem: Problem::Read(cause) | Problem::Write(cause),
            ..
        }) => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, error.to_string())),
            None => PyOSError::new_err(error.to_string()),
        },
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| chromarank_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        extractor::{
            Extractor, codes, describe, estimate_range, lattice, local_binary_pattern, survey,
        },
        job::Job,
        main,
        model::{Model, evaluate, train},
    };

    #[pymodule_export]
    const ENOUGH_PIXELS: usize = chromarank::colour::Extremes::ENOUGH;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
