//! The data sets at hand, as the papers used them.

use super::SEED;
use super::cell::{Measured, Value};
use crate::catalogue::{Catalogue, Set, members};
use anyhow::{Context, Result};
use chromarank::{Content, Data};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::path::Path;

pub(super) struct DataSets<'c> {
    pub(super) catalogue: &'c Catalogue,
    pub(super) loaded: Vec<Loaded<'c>>,
}

pub(super) struct Loaded<'c> {
    pub(super) set: &'c Set,
    pub(super) data: Data<'static>,
    /// Why results on it are only indicative.
    pub(super) caveat: Option<String>,
}

impl<'c> DataSets<'c> {
    /// Opens each set that the folder has, or else its stand-in.
    pub(super) fn open(catalogue: &'c Catalogue, folder: &Path) -> Result<Self> {
        let at_hand = catalogue.originals().filter_map(|original| {
            let stand_ins = catalogue
                .sets
                .iter()
                .filter(|set| set.stands_in_for.as_ref() == Some(&original.name));
            std::iter::once(original).chain(stand_ins).find(|set| set.path(folder).exists())
        });
        let load = |set: &'c Set| {
            Loaded::open(set, folder).with_context(|| format!("cannot open {}", set.title))
        };
        Ok(Self { catalogue, loaded: at_hand.map(load).collect::<Result<_>>()? })
    }

    /// The set of that name, or its stand-in.
    pub(super) fn get(&self, name: &str) -> Option<&Loaded<'c>> {
        self.loaded
            .iter()
            .find(|Loaded { set, .. }| set.stands_in_for.as_ref().unwrap_or(&set.name) == name)
    }

    /// The sets that are not at hand, though a stand-in may be.
    pub(super) fn missing(&self) -> impl Iterator<Item = &'c Set> {
        self.catalogue
            .originals()
            .filter(|set| self.loaded.iter().all(|loaded| loaded.set.name != set.name))
    }
}

impl<'c> Loaded<'c> {
    fn open(set: &'c Set, folder: &Path) -> Result<Self> {
        let mut data = Data::labelled(set.path(folder))?;
        let miscount = set.verify(&data).err().map(|error| error.to_string());
        if let Some(prefix) = &set.against_the_rest {
            for label in data.labels.iter_mut().flatten() {
                *label = if label.starts_with(prefix) { prefix } else { "rest" }.into();
            }
        }
        if let Some(size) = set.per_class {
            data = balanced(&data, size);
        }
        Ok(Self { set, data, caveat: miscount.or(set.caveat.clone()) })
    }

    pub(super) fn measured(&self, value: Value) -> Measured {
        Measured { value, caveat: self.caveat.clone(), setting: None }
    }
}

/// At most `size` pictures of each class.
fn balanced(data: &Data<'static>, size: usize) -> Data<'static> {
    let Content::Pictures(pictures) = &data.content else { return data.clone() };
    let (mut random, mut kept, mut labels) = (ChaCha8Rng::seed_from_u64(SEED), vec![], vec![]);
    for (class, samples) in members(data) {
        for &sample in samples.sample(&mut random, size) {
            kept.push(pictures[sample].clone());
            labels.push(class.to_owned());
        }
    }
    Data::from(kept).with_labels(labels)
}
