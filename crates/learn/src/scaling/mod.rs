//! How columns are scaled before a learner sees them.

mod choice;
mod scaler;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

pub use scaler::Scaler;

/// A way to scale columns. Whatever it needs to know, it learns from the training rows alone.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Display,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// The one of `centre`, `standardise` and `tame` that predicts left-out training rows best.
    #[default]
    Auto,
    /// The values as they are.
    None,
    /// Subtracts each column's mean.
    #[strum(to_string = "centre", serialize = "center")]
    #[serde(alias = "center")]
    Centre,
    /// Subtracts each column's mean and divides by its standard deviation.
    #[strum(to_string = "standardise", serialize = "standardize")]
    #[serde(alias = "standardize")]
    Standardise,
    /// Takes `asinh(x / w)`, with `w` half the column's mean magnitude, and then standardises.
    /// It acts as a logarithm on large values, and accepts zeros and negative ones.
    Tame,
}

impl Scaling {
    /// `centre` in place of `none`. A learner that ignores shifts loses less to rounding that way.
    pub fn at_least_centre(self) -> Self {
        if self == Self::None { Self::Centre } else { self }
    }
}
