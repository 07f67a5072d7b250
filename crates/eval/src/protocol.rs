//! The ways to divide a data set for testing.

use chromarank_learn::{Dataset, Error, Result, Split};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

const FOLDS: usize = 5;

/// The name of a protocol that needs no test set of its own.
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
pub enum ProtocolKind {
    /// See [`Protocol::Half`].
    Half,
    /// See [`Protocol::Kfold`].
    #[default]
    Kfold,
    /// See [`Protocol::Loo`].
    Loo,
}

impl ProtocolKind {
    /// The protocol with those counts: by default 100 halves, or 5 folds once.
    ///
    /// Fails on a count that does not apply to it.
    pub fn with(self, folds: Option<usize>, repeats: Option<usize>) -> Result<Protocol> {
        match (self, folds, repeats) {
            (Self::Kfold, ..) => {
                Ok(Protocol::Kfold { folds: folds.unwrap_or(FOLDS), repeats: repeats.unwrap_or(1) })
            }
            (_, Some(_), _) => Err(Error::Setting("folds apply to the protocol kfold".into())),
            (Self::Half, ..) => Ok(Protocol::Half { repeats: repeats.unwrap_or(100) }),
            (Self::Loo, _, None) => Ok(Protocol::Loo),
            (Self::Loo, ..) => {
                Err(Error::Setting("repeats apply to the protocols kfold and half".into()))
            }
        }
    }
}

/// Which rows are tested, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "kebab-case")]
pub enum Protocol {
    /// Trains on a stratified half and tests on the other, as in the texture paper.
    Half {
        /// The number of random halves.
        repeats: usize,
    },
    /// Tests each stratified fold with a model of the others.
    Kfold {
        /// The number of folds.
        folds: usize,
        /// The number of random divisions.
        repeats: usize,
    },
    /// Leaves out each group, or each sample with its duplicates.
    Loo,
    /// Tests the rows at the end of the data set.
    Fixed {
        /// The number of rows before them.
        training_rows: usize,
    },
}

impl Default for Protocol {
    fn default() -> Self {
        Self::Kfold { folds: FOLDS, repeats: 1 }
    }
}

impl Protocol {
    /// The splits. Make them once, and give the same to every evaluation that is to be compared.
    pub fn splits(self, data: &Dataset, seed: u64) -> Result<Vec<Split>> {
        match self {
            Self::Half { repeats } => Split::halves(data, repeats, seed),
            Self::Kfold { folds, repeats } => Split::folds(data, folds, repeats, seed),
            Self::Loo => Split::leave_one_out(data),
            Self::Fixed { training_rows } => {
                Ok(vec![Split::fixed(data, training_rows..data.rows())?])
            }
        }
    }
}
