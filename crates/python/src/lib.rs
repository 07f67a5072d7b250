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
    let message = with_keywords(error.to_string());
    match &error {
        chromarank::Error::Io(chromarank::io::Error {
            problem: Problem::Read(cause) | Problem::Write(cause),
            ..
        }) => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        _ => PyValueError::new_err(message),
    }
}

/// Messages name the command's options, which are keywords here.
fn with_keywords(message: String) -> String {
    const OPTIONS: &str = "bands descriptor group-column groups id-column ignore-columns impute \
        invariance kernel label-column label-sheet mask novelty-limit page points radii range sheet \
        test threshold window";
    OPTIONS.split(' ').fold(message, |message, option| {
        let (flag, keyword) = (format!(" --{option}"), format!(" `{}`", option.replace('-', "_")));
        format!(" {message}").replace(&flag, &keyword).split_off(1)
    })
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
        inputs::{is_identifier, is_remark, is_subject},
        job::Job,
        main,
        model::{Model, evaluate, train},
    };

    #[pymodule_export]
    const ENOUGH_PIXELS: usize = chromarank::colour::Extremes::ENOUGH;

    #[pymodule_export]
    const SERIAL_PIXELS: usize = chromarank::texture::SERIAL_PIXELS;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
