//! The stage that is fitted on the training samples before any feature is made: the depth, bands
//! and range of pictures, or the medians of a table. Every later sample is brought to it.

mod format;
mod medians;
mod survey;

pub(crate) use format::Conversion;
pub use format::Format;
pub(crate) use medians::{filled, medians};
pub use survey::Survey;

use crate::Lighting;
use chromarank_texture::Settings;
use serde::{Deserialize, Serialize};

/// What a model takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Input {
    /// Images.
    Images {
        /// How they are described.
        texture: Settings,
        /// Their depth, bands and range.
        format: Format,
        /// The bands that were picked from the training files, counted from 1. Empty if all were.
        picked_bands: Vec<usize>,
        /// The light that it was trained for.
        lighting: Lighting,
        /// The side of the training windows, or the median side of the training images.
        window: usize,
    },
    /// Images, of which each pixel gets a class.
    Pixels {
        /// Their depth, bands and range.
        format: Format,
        /// The bands that were picked from the training files, counted from 1. Empty if all were.
        picked_bands: Vec<usize>,
    },
    /// Images of parts, to inspect for faults.
    Parts {
        /// Their depth, bands and range.
        format: Format,
        /// The bands that were picked from the training files, counted from 1. Empty if all were.
        picked_bands: Vec<usize>,
    },
    /// Rows of a table.
    Table {
        /// The names of the columns, in order.
        columns: Vec<String>,
        /// What replaces a missing value in each, if imputation was asked for.
        medians: Option<Vec<f64>>,
    },
}

impl Input {
    /// That of its images, unless it is a table.
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Images { format, .. }
            | Self::Pixels { format, .. }
            | Self::Parts { format, .. } => Some(*format),
            Self::Table { .. } => None,
        }
    }
}
