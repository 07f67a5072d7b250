//! Kernels on rows whose total variance is 1.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::{Error, Result};

const MAX_DEGREE: u8 = 6;

/// A family of kernels, within which a learner tunes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum KernelKind {
    /// See [`Kernel::Linear`].
    Linear,
    /// See [`Kernel::Polynomial`].
    Polynomial,
    /// See [`Kernel::Rbf`].
    Rbf,
}

/// A kernel. Rows are scaled to a total variance of 1 first, so no setting depends on units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// `x·y`.
    Linear,
    /// `(1 + x·y)^degree`.
    Polynomial {
        /// From 1 to 6.
        degree: u8,
    },
    /// `exp(-gamma |x - y|²)`.
    Rbf {
        /// Positive. On standardised columns it is scikit-learn's `gamma` times their number.
        gamma: f64,
    },
}

impl Kernel {
    /// The family.
    pub fn kind(self) -> KernelKind {
        match self {
            Self::Linear => KernelKind::Linear,
            Self::Polynomial { .. } => KernelKind::Polynomial,
            Self::Rbf { .. } => KernelKind::Rbf,
        }
    }

    /// Fails if the parameter is out of range.
    pub fn validated(self) -> Result<Self> {
        match self {
            Self::Polynomial { degree } if !(1..=MAX_DEGREE).contains(&degree) => {
                Err(Error::Setting(format!("the degree must be 1 to {MAX_DEGREE}, not {degree}")))
            }
            Self::Rbf { gamma } if !(gamma.is_finite() && gamma > 0.0) => {
                Err(Error::Setting(format!("gamma must be positive, not {gamma}")))
            }
            _ => Ok(self),
        }
    }

    /// The kernel of two rows, from their inner product and the sum of their squared norms.
    pub(super) fn of(self, product: f64, norms: f64) -> f64 {
        match self {
            Self::Linear => product,
            Self::Polynomial { degree } => (1.0 + product).powi(degree.into()),
            Self::Rbf { gamma } => (-gamma * (norms - 2.0 * product).max(0.0)).exp(),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Linear => write!(f, "linear"),
            Self::Polynomial { degree } => write!(f, "polynomial of degree {degree}"),
            Self::Rbf { gamma } => write!(f, "rbf with gamma {gamma}"),
        }
    }
}
