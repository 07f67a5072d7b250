//! One test part against the mask of its faults.

use crate::dense::{Tiles, map_tiles};
use crate::evaluate::thinned::Thinned;
use crate::map::heated;
use crate::model::Learned;
use crate::source::OpenPicture;
use crate::{Finding, Model, Monitor, Picture, Result, Survey, Wanted};
use chromarank_colour::Image;
use chromarank_eval::RocCounts;

/// The outline of a mask in a preview.
const OUTLINE: [u8; 3] = [0, 200, 255];

/// Its worst place, and its pixels' scores if it is known which are faulty.
pub(super) fn examine(
    model: &Model,
    open: &OpenPicture,
    is_good: bool,
    monitor: &dyn Monitor,
) -> Result<(Finding, Option<RocCounts>)> {
    let Learned::Parts(detector) = &model.learned else { unreachable!("it was trained on parts") };
    let tiles = Tiles::new(open, model.expected()?.0)?;
    let results = map_tiles(open.bounds(), monitor, |rect| {
        let novelty = detector.novelty(&tiles.read(open, rect)?);
        let faults = if is_good { Some(vec![false; rect.area()]) } else { open.marked(rect)? };
        Ok((Finding::within(rect, &novelty), faults.map(|faults| RocCounts::of(&novelty, &faults))))
    })?;
    let counts = results.iter().flat_map(|it| it.1.clone()).reduce(|mut all, more| {
        all += &more;
        all
    });
    Ok((Finding::worst(results.into_iter().map(|it| it.0))?, counts))
}

pub(super) fn preview(
    model: &Model,
    picture: &Picture,
    monitor: &dyn Monitor,
) -> Result<[Image<'static>; 2]> {
    let map = model.map(picture, model.map_options(), monitor)?;
    let (open, width) = (&map.picture, map.bounds().width);
    let (range, mut views) = (Survey::of_one(open)?.format(None).range, Thinned::new(map.bounds()));
    let step = views.step;
    map.walk(Wanted { confidence: false, novelty: true }, monitor, |rows| {
        let (rgb, faults) =
            (open.read(rows.rect)?.to_rgb8(range), open.marked(rows.rect)?.unwrap_or_default());
        views.push(rows.rect, |at| {
            let plain = rgb.as_chunks().0[at];
            let around = [step, step * width].map(|gap| [at.wrapping_sub(gap), at + gap]);
            let is_outline = faults.get(at) == Some(&false)
                && around.as_flattened().iter().any(|&it| faults.get(it) == Some(&true));
            [
                plain,
                if is_outline {
                    OUTLINE
                } else {
                    heated(plain, rows.classes[at], rows.novelty[at])
                },
            ]
        });
        Ok(())
    })?;
    Ok(views.finish())
}
