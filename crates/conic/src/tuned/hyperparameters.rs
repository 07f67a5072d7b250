//! One setting of the classifier.

use chromarank_learn::{Error, Kernel, Result};
use serde::{Deserialize, Serialize};

/// A kernel, a ridge and a weight for each class's own shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hyperparameters {
    pub(super) kernel: Kernel,
    pub(super) ridge: f64,
    pub(super) alpha: f64,
}

impl Hyperparameters {
    /// A good setting for most data, which tuning leaves only for a clear gain.
    pub(super) const PLAIN: Self = Self { kernel: Kernel::Linear, ridge: 0.3, alpha: 0.0 };

    /// `ridge`, from 1e-4 to 1e4, is `λ` over the rows' total variance in the kernel's space.
    /// `alpha`, from 0 to 100, is 0 for one metric that all classes share.
    pub fn new(kernel: Kernel, ridge: f64, alpha: f64) -> Result<Self> {
        if !(1e-4..=1e4).contains(&ridge) {
            return Err(Error::Setting(format!("the ridge must be 1e-4 to 1e4, not {ridge}")));
        }
        if !(0.0..=100.0).contains(&alpha) {
            return Err(Error::Setting(format!("alpha must be 0 to 100, not {alpha}")));
        }
        Ok(Self { kernel: kernel.validated()?, ridge, alpha })
    }

    /// The kernel.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The weight of each class's own scatter.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }
}
