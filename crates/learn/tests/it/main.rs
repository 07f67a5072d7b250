//! Data sets, splits, scalings, calibration and the numerical kernels.

mod calibration;
mod data;
mod maths;
mod scaling;
