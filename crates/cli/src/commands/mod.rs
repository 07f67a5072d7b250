//! One module a command: its arguments, and how it runs.

pub(crate) mod demo;
pub(crate) mod evaluate;
pub(crate) mod features;
pub(crate) mod inspect;
pub(crate) mod map;
pub(crate) mod predict;
pub(crate) mod train;

use anyhow::{Result, anyhow};
use chromarank::{Input, Model};
use std::path::Path;

fn load(path: &Path) -> Result<Model> {
    Model::load(path)
        .map_err(|error| anyhow!("{error}\nThe first argument is the file that `train` wrote."))
}

/// Why so much may be unknown, and what to do about it.
fn unlike(model: &Model) -> String {
    let change = "a large change of light or magnification, or another sample of the material,";
    let causes = match model.input() {
        Input::Table { .. } => "Another batch, unit or normalisation".into(),
        Input::Images { window, .. } => format!("A size far from {window} pixels, or {change}"),
        Input::Parts { .. } => format!("Another product, {change}"),
        Input::Pixels { .. } => format!("A class that was not labelled, {change}"),
    };
    format!("unlike the training data. {causes} can cause that; add such samples to it")
}
