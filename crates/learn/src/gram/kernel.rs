//! Kernels on rows whose total variance is 1.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::maths::decay;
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

    /// Turns one row's inner products with others into kernel values, given their squared norms.
    pub(super) fn apply(self, products: &mut [f64], norm: f64, others: &[f64]) {
        match self {
            Self::Linear => {}
            Self::Polynomial { degree } => {
                products.iter_mut().for_each(|value| *value = (1.0 + *value).powi(degree.into()))
            }
            Self::Rbf { gamma } => {
                dispatch!(Level::new(), simd => radial(simd, gamma, products, norm, others))
            }
        }
    }
}

#[simd]
fn radial<S: Simd>(_: S, gamma: f64, products: &mut [f64], norm: f64, others: &[f64]) {
    for (value, other) in products.iter_mut().zip(others) {
        *value = decay(gamma * (other + norm - 2.0 * *value));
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
