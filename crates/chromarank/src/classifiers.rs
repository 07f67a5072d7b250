//! The classifiers by name, and the settings that each starts from.

use crate::{Error, Options, Result};
use chromarank_baselines::{Fisher, FisherModel, Grid, Nearest, NearestModel, Svm, SvmModel};
use chromarank_conic::tuned::Cell;
use chromarank_conic::{Conic, ConicModel, ConicPaper, PaperModel};
use chromarank_learn::{Classifier, Kernel, Learner, Scaling, Stored};
use chromarank_texture::Descriptor;
use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

/// A classifier, by name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, Serialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum ClassifierKind {
    /// The nearest training sample, by L1 distance.
    Nearest,
    /// The self-tuning conic section classifier.
    #[default]
    #[strum(to_string = "conic", serialize = "default")]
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

    /// Rebuilds a stored classifier of any kind.
    pub(crate) fn restore(stored: Stored) -> Result<Box<dyn Classifier>> {
        let name = stored.classifier()?;
        Ok(
            match name
                .parse()
                .map_err(|_| Error::invalid(format!("there is no classifier `{name}`")))?
            {
                Self::Nearest => Box::new(NearestModel::restore(stored)?),
                Self::Conic => Box::new(ConicModel::restore(stored)?),
                Self::ConicPaper => Box::new(PaperModel::restore(stored)?),
                Self::Fisher | Self::KernelFisher => Box::new(FisherModel::restore(stored)?),
                Self::Svm => Box::new(SvmModel::restore(stored)?),
            },
        )
    }
}

impl Options {
    /// The learner, for features of images or for a table.
    pub fn learner(&self, of_images: bool) -> Box<dyn Learner> {
        let is_recipe = of_images && !matches!(self.texture.descriptor, Descriptor::Pattern(..));
        let scaling = self.scale.unwrap_or(match self.classifier {
            ClassifierKind::ConicPaper => Scaling::None,
            ClassifierKind::Nearest if of_images => Scaling::None,
            // A recipe's blocks are weighted already.
            _ if is_recipe => Scaling::Centre,
            _ => Scaling::Auto,
        });
        let (seed, grid) = (self.seed, self.kernel.map_or_else(Grid::default, Grid::of_kind));
        match self.classifier {
            ClassifierKind::Nearest => Box::new(Nearest { scaling }),
            ClassifierKind::Conic => {
                // The recipe's features have little noise, and its classes are gently curved.
                let curved =
                    Cell::new(Kernel::Rbf { gamma: 0.2 }, 3e-4, 0.0).expect("within the limits");
                Box::new(Conic {
                    scaling,
                    kernel: self.kernel,
                    start: is_recipe.then_some(curved),
                    cell: None,
                    seed,
                })
            }
            ClassifierKind::ConicPaper => {
                Box::new(ConicPaper { scaling, seed, ..ConicPaper::default() })
            }
            ClassifierKind::Fisher => Box::new(Fisher { scaling, seed, ..Fisher::linear() }),
            ClassifierKind::KernelFisher => Box::new(Fisher { scaling, grid, seed }),
            ClassifierKind::Svm => Box::new(Svm { scaling, grid, seed }),
        }
    }
}
