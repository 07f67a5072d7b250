//! Images as users bring them. Each test builds its own small input.

mod damage;
mod images;
mod masks;
mod support;
mod tiffs;
mod writing;
