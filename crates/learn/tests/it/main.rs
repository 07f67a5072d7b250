//! Data sets, splits, scalings, calibration and the numerical kernels.

mod calibration;
#[cfg(feature = "safetensors")]
mod container;
mod data;
mod interop;
mod maths;
mod scaling;
