//! Files as users bring them. Each test builds its own small input.

mod damage;
mod data;
mod formats;
mod images;
mod masks;
mod matrices;
mod output;
mod support;
mod tables;
mod tiffs;
