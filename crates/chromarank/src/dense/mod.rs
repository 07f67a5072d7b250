//! Models that answer for every pixel: pictures as tiles of cues, to learn from and to map.

mod annotated;
mod collection;
mod parts;
mod scorer;
mod tiles;

pub(crate) use annotated::Annotated;
pub(crate) use collection::Collection;
pub(crate) use parts::train_on_parts;
pub(crate) use scorer::DenseScorer;
pub(crate) use tiles::{Tiles, map_tiles};
