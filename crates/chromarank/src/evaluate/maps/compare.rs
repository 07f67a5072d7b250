//! One picture's map against its label mask.

use crate::evaluate::thinned::Thinned;
use crate::source::{Annotations, UNLABELLED};
use crate::{Class, MapOptions, Model, Monitor, Picture, Result, Survey, Wanted};
use chromarank_colour::Image;
use chromarank_eval::Overlap;

/// What a preview shows where a pixel has no class.
const BLANK: [u8; 3] = [128; 3];

/// Small 8-bit RGB copies of a picture and of its classes.
#[derive(Debug)]
pub struct Preview {
    /// The picture.
    pub image: Image<'static>,
    /// Its label mask, in the colours of the classes. Unlabelled pixels are mid-grey.
    pub truth: Image<'static>,
    /// Its map, in the same way.
    pub result: Image<'static>,
}

pub(super) struct Truth(Annotations);

impl Truth {
    pub(super) fn new(annotations: Annotations) -> Self {
        Self(annotations)
    }

    pub(super) fn classes(&self) -> &[Class] {
        self.0.classes()
    }

    /// Every pixel that has a label and a class is counted.
    pub(super) fn compare(
        &self,
        model: &Model,
        picture: &Picture,
        monitor: &dyn Monitor,
    ) -> Result<(Overlap, Preview)> {
        let options = MapOptions { stride: None, novelty_limit: f64::INFINITY };
        let map = model.map(picture, options, monitor)?;
        let (open, bounds) = (&map.picture, map.bounds());
        let range = Survey::of_one(open)?.format(None).range;
        let index = |name: &String| self.classes().iter().position(|class| class.name == *name);
        let indices: Vec<_> = model.classes().iter().map(index).collect();
        let colour =
            |class: u8| self.classes().get(usize::from(class)).map_or(BLANK, |it| it.colour);

        let (mut overlap, mut views) = (Overlap::new(self.classes().len()), Thinned::new(bounds));
        let compared = map.walk(Wanted::default(), monitor, |rows| {
            let own = |&class: &u16| indices.get(usize::from(class)).copied().flatten();
            let found =
                rows.classes.iter().map(|class| own(class).map_or(UNLABELLED, |it| it as u8));
            let (truth, found) = (self.0.read(open, rows.rect)?, found.collect::<Vec<_>>());
            overlap.add(&truth, &found);
            let rgb = open.read(rows.rect)?.to_rgb8(range);
            views.push(rows.rect, |at| {
                [rgb.as_chunks().0[at], colour(truth[at]), colour(found[at])]
            });
            Ok(())
        });
        compared.map_err(|error| error.about(picture.name()))?;
        let [image, truth, result] = views.finish();
        Ok((overlap, Preview { image, truth, result }))
    }
}
