//! The learner and the stored model of each kind of classifier.

use super::{ClassifierKind, Options};
use crate::{Error, Result};
use chromarank_baselines::{Fisher, FisherModel, Grid, Nearest, NearestModel, Svm, SvmModel};
use chromarank_conic::tuned::Hyperparameters;
use chromarank_conic::{Conic, ConicModel, ConicPaper, PaperModel};
use chromarank_learn::{Classifier, Kernel, Learner, Scaling, Stored};
use chromarank_texture::Descriptor;

impl ClassifierKind {
    /// Its learner, for the features of a descriptor or else for a table.
    pub fn learner(self, options: &Options, descriptor: Option<Descriptor>) -> Box<dyn Learner> {
        let scaling = options.scale.unwrap_or(match self {
            Self::ConicPaper => Scaling::None,
            Self::Nearest if descriptor.is_some() => Scaling::None,
            // A recipe's blocks are weighted already.
            _ if descriptor.is_some_and(Descriptor::is_recipe) => Scaling::Centre,
            _ => Scaling::Auto,
        });
        let Options { kernel, seed, .. } = *options;
        let grid = kernel.map_or_else(Grid::default, Grid::of_kind);
        match self {
            Self::Nearest => Box::new(Nearest { scaling }),
            Self::Conic => {
                let start = descriptor.and_then(first_trial);
                Box::new(Conic { scaling, kernel, start, seed, ..Conic::default() })
            }
            Self::ConicPaper => Box::new(ConicPaper { scaling, seed, ..ConicPaper::default() }),
            Self::Fisher => Box::new(Fisher { scaling, seed, ..Fisher::linear() }),
            Self::KernelFisher => Box::new(Fisher { scaling, grid, seed }),
            Self::Svm => Box::new(Svm { scaling, grid, seed }),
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

/// Where `conic` starts its search on a recipe's features.
fn first_trial(descriptor: Descriptor) -> Option<Hyperparameters> {
    match descriptor.resolved() {
        // Its features have little noise, and its classes are gently curved.
        Descriptor::Quick => Hyperparameters::new(Kernel::Rbf { gamma: 0.2 }, 3e-4, 0.0).ok(),
        Descriptor::Default | Descriptor::Pattern(..) => None,
    }
}
