//! What the kernels of the square and the circle share.

use crate::Rule;
use chromarank_colour::{Level, Planes};
use chromarank_order::Order;

/// A rule and an order on some planes, from the centre at `start` on.
pub(crate) struct Kernel<'a, T> {
    pub(crate) level: Level,
    pub(crate) rule: Rule,
    pub(crate) order: Order,
    pub(crate) planes: &'a Planes<T>,
    pub(crate) start: usize,
}

/// The first `len` elements of a buffer that only ever grows.
pub(crate) fn sized<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}
