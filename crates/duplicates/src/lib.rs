#![doc = include_str!("../README.md")]

mod alignment;
mod anchor;
mod fingerprint;
mod grid;
mod search;
mod thumbnail;
mod verify;

pub use fingerprint::Fingerprint;
pub use search::originals;
