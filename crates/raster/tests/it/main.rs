//! Images as users bring them. Each test builds its own small input.

mod calibration;
mod damage;
mod images;
mod labels;
mod marks;
mod masks;
mod microscopy;
mod scenes;
mod support;
mod tiffs;
mod writing;
