//! `chromarank._native`: the private half of the Python package. It converts and calls; the
//! package around it tidies arguments, and `_native.pyi` has its types.

mod errors;
mod extractor;
mod frame;
mod inputs;
mod job;
mod keywords;
mod model;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| chromarank_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        extractor::{Extractor, codes, describe, fit, lattice, local_binary_pattern, survey},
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
