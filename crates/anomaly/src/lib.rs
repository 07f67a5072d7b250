#![doc = include_str!("../README.md")]

mod detector;
mod grid;
mod mixture;
mod train;
mod view;

pub use detector::Detector;
pub use train::{Calibration, Parts, Training};
