//! Tables as users bring them. Each test builds its own small input.

mod damage;
mod identifiers;
mod matrices;
mod misreadings;
mod support;
mod tables;
