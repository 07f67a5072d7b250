//! Tables as users bring them. Each test builds its own small input.

mod damage;
mod matrices;
mod support;
mod tables;
