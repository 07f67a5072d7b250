//! Pixel models: pictures as tiles, to learn from and to map.

mod annotated;
mod scorer;
mod tiles;

pub(crate) use annotated::Annotated;
pub(crate) use scorer::PixelScorer;
