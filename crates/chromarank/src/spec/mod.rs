//! What to learn and how: the options are declared here, and validated here.

mod capped;
mod classifier;
mod learner;
mod options;
mod unlabelled;

pub use classifier::ClassifierKind;
pub use options::{Lighting, Options};
pub use unlabelled::Unlabelled;

use crate::{Data, Misuse, Result};
use chromarank_texture::{Descriptor, Extractor, Settings};

/// Options that are known to suit some data, with the methods to try on it.
pub(crate) struct Spec<'a> {
    pub(crate) options: &'a Options,
    /// At least one. For a table it is the default, and means nothing.
    pub(crate) descriptors: Vec<Settings>,
    /// At least one.
    pub(crate) classifiers: Vec<ClassifierKind>,
}

impl<'a> Spec<'a> {
    /// Refuses any option that would be ignored. An empty list takes the method in the options.
    pub(crate) fn new(
        data: &Data,
        options: &'a Options,
        descriptors: &[Descriptor],
        classifiers: &[ClassifierKind],
    ) -> Result<Self> {
        data.check()?;
        let with = |descriptor| Settings { descriptor, ..options.texture.clone() };
        let descriptors: Vec<_> =
            or_one(descriptors, options.texture.descriptor).into_iter().map(with).collect();
        let classifiers = or_one(classifiers, options.classifier);
        let is_for_images = descriptors.iter().any(|settings| *settings != Settings::default())
            || options.window.is_some()
            || options.split_copies
            || options.lighting == Lighting::Varied;
        match data.table() {
            Some(_) if is_for_images => Err(Misuse::ImageOptionsOnTable)?,
            Some(_) => {}
            None if options.impute => Err(Misuse::ImputingImages)?,
            None => check_descriptors(&descriptors, options.window)?,
        }
        if options.unlabelled != Unlabelled::Auto && !data.is_annotated() {
            Err(Misuse::UnlabelledWithoutMasks)?;
        }
        let is_usual = |one: &Settings| one.descriptor.resolved() == Descriptor::Default.resolved();
        let has_method = !descriptors.iter().all(is_usual)
            || classifiers != [ClassifierKind::default()]
            || options.kernel.is_some()
            || options.scale.is_some();
        match options.false_rejects {
            Some(_) if options.good_class(data).is_none() => Err(Misuse::FalseRejectsWithoutParts)?,
            Some(share) if !(share > 0.0 && share < 1.0) => Err(Misuse::FalseRejects)?,
            _ => {}
        }
        if has_method && options.learns_pixels(data) {
            Err(Misuse::MethodForPixels)?;
        }
        if options.kernel.is_some() && !classifiers.iter().any(|kind| kind.takes_a_kernel()) {
            Err(Misuse::NeedlessKernel)?;
        }
        Ok(Self { options, descriptors, classifiers })
    }
}

pub(crate) fn check_descriptors(descriptors: &[Settings], window: Option<usize>) -> Result<()> {
    if descriptors.iter().all(|one| one.shapes_patterns() && one.descriptor.is_recipe()) {
        Err(Misuse::PatternsForRecipe)?;
    }
    for settings in descriptors {
        let least = Extractor::new(settings, 3).map_err(Misuse::Descriptor)?.least_side();
        if window.is_some_and(|side| side < least) {
            Err(Misuse::SmallWindow { least })?;
        }
    }
    Ok(())
}

fn or_one<T: Copy>(list: &[T], one: T) -> Vec<T> {
    if list.is_empty() { vec![one] } else { list.to_vec() }
}
