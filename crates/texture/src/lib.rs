#![doc = include_str!("../README.md")]

mod channels;
mod codes;
mod count;
mod descriptor;
mod encoder;
mod error;
mod extractor;
mod patterns;
mod products;
pub mod pyramid;
mod recipe;
mod settings;
pub mod skimage;
pub mod synthetic;
mod windows;

pub use chromarank_colour::{Image, Range};
pub use chromarank_pattern::{Invariance, Rule};
pub use codes::CodeImage;
pub use count::SERIAL_PIXELS;
pub use descriptor::{Descriptor, Ranking};
pub use error::TextureError;
pub use extractor::Extractor;
pub use settings::Settings;
