use crate::{ClassifierKind, Content, Data, Error, Result};
use chromarank_learn::{KernelKind, Scaling};
use chromarank_texture::{Descriptor, Settings};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// The light that a model will meet.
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
pub enum Lighting {
    /// The same as in the training images. Other light makes an image `unknown`.
    #[default]
    Fixed,
    /// Exposure, gamma and white balance may differ.
    Varied,
}

/// How to learn. The default suits most data.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How images are described.
    pub texture: Settings,
    /// What learns from the features.
    pub classifier: ClassifierKind,
    /// The kernel of `conic`, `kernel-fisher` and `svm`. `None` tunes it.
    pub kernel: Option<KernelKind>,
    /// How columns are scaled. `None` takes what suits the classifier and the features.
    pub scale: Option<Scaling>,
    /// The light that the model will meet.
    pub lighting: Lighting,
    /// Learn from square windows of this side instead of whole images, as maps need.
    pub window: Option<usize>,
    /// Fill a table's missing values with the medians of the training rows.
    pub impute: bool,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Options {
    /// Refuses any option that these methods would ignore on this data.
    pub(crate) fn check(
        &self,
        data: &Data,
        descriptors: &[Descriptor],
        classifiers: &[ClassifierKind],
    ) -> Result<()> {
        let is_named = descriptors.iter().any(|&descriptor| descriptor != Descriptor::Default);
        let is_for_images = is_named
            || self.texture != Settings::default()
            || self.window.is_some()
            || self.lighting == Lighting::Varied;
        Err(Error::Usage(match data.content {
            Content::Table(_) if is_for_images => {
                "a descriptor, a range, a window and varied lighting apply to images, not to a table"
            }
            Content::Pictures(_) if self.impute => "--impute applies to a table, not to images",
            _ if self.texture.shapes_patterns() && !is_named => {
                "--radii, --points, --invariance and --threshold need a named --descriptor, such as pots-rgb"
            }
            _ if self.kernel.is_some() && !classifiers.iter().any(|kind| kind.takes_a_kernel()) => {
                "--kernel applies to conic, kernel-fisher and svm"
            }
            _ => return Ok(()),
        }))
    }
}
