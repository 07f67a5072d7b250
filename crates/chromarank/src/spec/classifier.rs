use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// A classifier, by name.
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
pub enum ClassifierKind {
    /// The nearest training sample, by L1 distance.
    Nearest,
    /// The self-tuning conic section classifier.
    #[default]
    #[strum(to_string = "conic", serialize = "default")]
    #[serde(alias = "default")]
    Conic,
    /// The conic paper's Algorithm 1.
    ConicPaper,
    /// Fisher's linear discriminant.
    Fisher,
    /// Fisher's discriminant with a kernel.
    KernelFisher,
    /// A support vector machine.
    Svm,
}

impl ClassifierKind {
    pub(crate) fn takes_a_kernel(self) -> bool {
        match self {
            Self::Conic | Self::KernelFisher | Self::Svm => true,
            Self::Nearest | Self::ConicPaper | Self::Fisher => false,
        }
    }
}
