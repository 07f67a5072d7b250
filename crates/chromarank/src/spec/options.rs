use super::{ClassifierKind, Unlabelled};
use crate::Data;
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
    /// Much as in the training images. Very different light makes an image `unknown`.
    #[default]
    Fixed,
    /// Exposure, gamma and white balance may differ.
    Varied,
}

/// How to learn. The default suits most data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// How images are described.
    #[serde(flatten)]
    pub texture: Settings,
    /// What learns from the features.
    pub classifier: ClassifierKind,
    /// The kernel of `conic`, `kernel-fisher` and `svm`. `None` tunes it, but gives RBF to `conic`
    /// on the default recipe.
    pub kernel: Option<KernelKind>,
    /// How columns are scaled. `None` takes what suits the classifier and the features.
    pub scale: Option<Scaling>,
    /// The light that the model will meet.
    pub lighting: Lighting,
    /// Learn from square windows of this side instead of whole images or single pixels.
    pub window: Option<usize>,
    /// The value of the label masks that is no class.
    pub unlabelled: Unlabelled,
    /// Fill a table's missing values with the medians of the training rows.
    pub impute: bool,
    /// Treat near copies of a picture as unrelated, so that a split may divide them.
    pub split_copies: bool,
    /// The share of good parts that an inspection model may reject. `None` is 0.05.
    pub false_rejects: Option<f64>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Options {
    /// The one class of the data, if training on it gives an inspection model: it is pictures, and
    /// no window, descriptor, classifier, kernel or scaling is named.
    pub fn good_class<'a>(&self, data: &'a Data) -> Option<&'a str> {
        let (first, rest) = data.labels.as_ref()?.split_first()?;
        let is_plain = self.window.is_none()
            && self.texture.descriptor == Descriptor::Default
            && self.classifier == ClassifierKind::default()
            && self.kernel.is_none()
            && self.scale.is_none();
        let is_one_class = data.table().is_none()
            && !data.is_annotated()
            && rest.iter().all(|label| label == first);
        (is_plain && is_one_class).then_some(first)
    }

    /// Whether training on that data gives a pixel model.
    pub(crate) fn learns_pixels(&self, data: &Data) -> bool {
        data.is_annotated() && self.window.is_none()
    }
}
