#![doc = include_str!("../README.md")]

mod detector;
mod grid;
mod mixture;
mod train;
mod view;

pub use detector::Detector;
pub use train::{Calibration, Parts, Training};
pub(crate) fn knob(name: &str, usual: f32) -> f32 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}
