//! The learner and the stored model of each kind of classifier.

use super::capped::Capped;
use super::{ClassifierKind, Lighting, Options};
use crate::{Error, Result};
use chromarank_baselines::{Fisher, FisherModel, Grid, Nearest, NearestModel, Svm, SvmModel};
use chromarank_conic::compact::CompactScorer;
use chromarank_conic::tuned::Hyperparameters;
use chromarank_conic::{Compact, CompactModel, Conic, ConicModel, ConicPaper, PaperModel};
use chromarank_learn::{Classifier, Kernel, Learner, Scaling, Stored};
use chromarank_texture::Descriptor;

/// Weights of colour, appearance and structure. Colour tells near twins apart, but misleads about
/// another sample of a material.
const WEIGHTINGS: [[f64; 3]; 4] = [[0.04, 0.35, 1.0], [1.0; 3], [3.0, 3.0, 1.0], [12.0, 7.0, 1.0]];

impl ClassifierKind {
    /// Its learner for rows that may have [sections](chromarank_texture::Extractor::sections).
    pub(crate) fn learner_of(
        self,
        options: &Options,
        descriptor: Option<Descriptor>,
        sections: Option<[usize; 3]>,
    ) -> Box<dyn Learner> {
        let Options { kernel, seed, lighting, scale, .. } = *options;
        match (self, sections, scale) {
            (Self::Conic, Some(sections), None | Some(Scaling::None | Scaling::Centre)) => {
                Box::new(Compact {
                    blocks: sections.into(),
                    weightings: WEIGHTINGS.map(Vec::from).into(),
                    expects_changes: lighting == Lighting::Varied,
                    kernel,
                    seed,
                })
            }
            _ => self.learner(options, descriptor),
        }
    }

    /// Its learner, for the features of a descriptor or else for a table. It knows nothing of a
    /// recipe's sections, for which `conic` is trained as a [`Compact`].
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
            Self::ConicPaper => {
                Box::new(Capped(ConicPaper { scaling, seed, ..ConicPaper::default() }))
            }
            Self::Fisher => Box::new(Capped(Fisher { scaling, seed, ..Fisher::linear() })),
            Self::KernelFisher => Box::new(Capped(Fisher { scaling, grid, seed })),
            Self::Svm => Box::new(Capped(Svm { scaling, grid, seed })),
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
                Self::Conic if stored.header.contains_key(CompactScorer::KEY) => {
                    Box::new(CompactModel::restore(stored)?)
                }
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
        Descriptor::Quick | Descriptor::CrossScale => {
            Hyperparameters::new(Kernel::Rbf { gamma: 0.2 }, 3e-4, 0.0).ok()
        }
        Descriptor::Default | Descriptor::Pattern(..) => None,
    }
}
