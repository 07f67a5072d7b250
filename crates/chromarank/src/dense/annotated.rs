//! Pictures with label masks, of which any subset can train a pixel model.

use super::collection::{Collection, Subset};
use crate::source::{Annotations, UNLABELLED};
use crate::{Account, Data, Error, Lighting, Model, Monitor, Options, Result};
use chromarank_segment::{NO_CLASS, Painting, Paintings, Segmenter, Training};

const _: () = assert!(UNLABELLED == NO_CLASS);

pub(crate) struct Annotated<'a> {
    pub(crate) pictures: Collection<'a>,
    /// Those of the training pictures, which come first.
    pub(crate) annotations: Annotations,
}

impl<'a> Annotated<'a> {
    /// Judges the label masks of the first `training` pictures, and looks at every picture.
    pub(crate) fn new(
        data: &'a Data,
        training: usize,
        options: &'a Options,
        seeks_copies: bool,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let annotations = Annotations::judge(&data.pictures()[..training], options, monitor)?;
        Ok(Self { pictures: Collection::new(data, options, seeks_copies, monitor)?, annotations })
    }

    /// A pixel model of the pictures with these indices.
    pub(crate) fn train(&self, members: &[usize], monitor: &dyn Monitor) -> Result<Model> {
        let Self { pictures, annotations } = self;
        let members = members.iter().copied().filter(|&at| annotations.is_labelled(at)).collect();
        let painted = Painted { subset: pictures.subset(members, monitor), annotations };
        let (format, Options { lighting, seed, .. }) = (painted.subset.format, pictures.options);
        let training = Training {
            bands: format.bands,
            has_varied_light: *lighting == Lighting::Varied,
            seed: *seed,
        };
        let segmenter = Segmenter::train(&painted, training)?;
        let samples = painted.counts().into_iter().map(|count| count as usize).collect();
        Model::of_pixels(
            format,
            pictures.picked_bands(),
            annotations.classes().to_vec(),
            samples,
            segmenter,
        )
    }

    /// Call it after training.
    pub(crate) fn account(self) -> Account {
        let mut account = self.pictures.account(self.annotations.classes().len());
        account.notes.extend(self.annotations.notes());
        Account { meanings: self.annotations.meanings(), ..account }
    }
}

struct Painted<'a> {
    subset: Subset<'a>,
    annotations: &'a Annotations,
}

impl Paintings for Painted<'_> {
    type Error = Error;

    fn map<T: Send>(&self, work: impl Fn(&Painting) -> T + Sync) -> Result<Vec<T>> {
        let results = self.subset.map(|picture, open, rect, tile| {
            let labels = self.annotations.read(open, rect)?;
            if labels.iter().all(|&label| label == UNLABELLED) {
                return Ok(None);
            }
            Ok(Some(work(&Painting { picture, tile: tile()?, labels })))
        });
        Ok(results?.into_iter().flatten().flatten().collect())
    }

    fn counts(&self) -> Vec<u64> {
        let counts = self.subset.members.iter().map(|&at| self.annotations.counts(at));
        let of = |class: usize| counts.clone().map(|counts| counts[class]).sum();
        (0..self.annotations.classes().len()).map(of).collect()
    }

    fn area(&self) -> u64 {
        self.subset.area()
    }
}
