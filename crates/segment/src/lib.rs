#![doc = include_str!("../README.md")]

mod features;
mod network;
mod novelty;
#[cfg(test)]
mod reference;
mod segmenter;
mod smooth;
mod sweep;
mod train;

pub use chromarank_texture::pyramid::Tile;
pub use segmenter::{Segmentation, Segmenter};
pub use train::{Painting, Paintings, Training};

/// In place of a class: an unlabelled pixel in training, and one that does not count in a result.
pub const NO_CLASS: u8 = u8::MAX;
