//! Which windows of a picture are learned from.
//!
//! They never overlap. Overlapping ones added no accuracy, and a window that is left out while its
//! neighbour trains makes the model too sure of itself.

use crate::source::regions::{self, Labels};
use crate::source::{Annotations, OpenPicture, UNLABELLED};
use crate::{Error, Misuse, Result};
use chromarank_colour::{Image, Rect};
use chromarank_io::Mask;
use std::collections::BTreeMap;

/// All pictures together give about this many at most, and a painted mask this many.
const MAX_WINDOWS: usize = 12_000;

/// A painted class with fewer windows than this is searched on a finer lattice.
const PER_CLASS: usize = 16;

/// A window, and its class if it comes from a painted mask.
pub(super) struct Window {
    pub(super) rect: Rect,
    pub(super) painted: Option<String>,
}

/// Whether at least half of a window's pixels count. Training and maps use no other windows.
pub(crate) fn is_covered(image: &Image, window: Rect) -> bool {
    let counting = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
    image.validity(window, &mut Vec::new()).is_none_or(|flags| 2 * counting(flags) >= flags.len())
}

/// Windows on a lattice that is centred in `area`: at most `limit` of them, evenly spread.
fn lattice(area: Rect, side: usize, stride: usize, limit: usize) -> impl Iterator<Item = Rect> {
    let along = |len: usize| {
        len.checked_sub(side).map_or((0, 0), |room| (room / stride + 1, room % stride / 2))
    };
    let ((columns, left), (rows, top)) = (along(area.width), along(area.height));
    thinned(columns * rows, limit).map(move |i| {
        let (x, y) = (area.x + left + i % columns * stride, area.y + top + i / columns * stride);
        Rect { x, y, width: side, height: side }
    })
}

/// At most `limit` indices under `len`, evenly spread.
fn thinned(len: usize, limit: usize) -> impl Iterator<Item = usize> {
    let count = len.min(limit.max(1));
    (0..count).map(move |i| (2 * i + 1) * len / (2 * count))
}

/// The samples of one out of that many `pictures`: its windows of that side, or else all of it.
pub(super) fn of(
    picture: &OpenPicture,
    annotations: Option<&Annotations>,
    side: Option<usize>,
    pictures: usize,
) -> Result<Vec<Window>> {
    let bounds @ Rect { width, height, .. } = picture.bounds();
    let plain = |rect| Window { rect, painted: None };
    if let Some((annotations, side)) = annotations.zip(side) {
        return annotated(annotations, picture, side, MAX_WINDOWS / pictures);
    }
    match (&picture.regions, side) {
        (Some(mask), Some(side)) => of_regions(mask, bounds, side),
        (Some(_), None) => Err(Misuse::NoWindow.into()),
        (None, Some(side)) if width.min(height) < side => {
            Err(Error::SmallerThanWindow { width, height, side })
        }
        (None, Some(side)) => {
            Ok(lattice(bounds, side, side, MAX_WINDOWS / pictures).map(plain).collect())
        }
        (None, None) => Ok(vec![plain(bounds)]),
    }
}

/// At most `limit` windows that a label mask gives one class. It may give none.
fn annotated(
    annotations: &Annotations,
    picture: &OpenPicture,
    side: usize,
    limit: usize,
) -> Result<Vec<Window>> {
    let label = |class: u8| if class == UNLABELLED { 0 } else { u32::from(class) + 1 };
    let labels = |rect| Ok(annotations.read(picture, rect)?.into_iter().map(label).collect());
    let boxes = regions::boxes(&labels, picture.bounds())?;
    let found = painted(&labels, &boxes, picture.bounds(), side)?;
    Ok(in_order(&found, limit, |label| annotations.classes()[label as usize - 1].name.clone()))
}

/// The windows that lie in one region of a mask. Each region is a class.
fn of_regions(mask: &Mask, bounds: Rect, side: usize) -> Result<Vec<Window>> {
    let labels = |rect| Ok(mask.labels(rect)?);
    let boxes = regions::boxes(&labels, bounds)?;
    if !(1..=MAX_WINDOWS / 2).contains(&boxes.len()) {
        let advice = "paint each class in one flat colour, and save it without loss";
        return Err(Error::invalid(format!("its label mask has {} labels; {advice}", boxes.len())));
    }
    let found = painted(&labels, &boxes, bounds, side)?;
    for (label, rects) in &found {
        check_count(&mask.label_name(*label), rects.len(), side)?;
    }
    Ok(in_order(&found, MAX_WINDOWS, |label| mask.label_name(label)))
}

/// Fails if a painted class has too few windows to learn from.
pub(super) fn check_count(class: &str, windows: usize, side: usize) -> Result<()> {
    if windows >= 2 {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "label {class} fills half of fewer than two windows of {side} pixels; paint more of it or \
         use a smaller window"
    )))
}

/// Each label with its windows. `boxes` has the bounding box of each.
fn painted(
    labels: Labels,
    boxes: &BTreeMap<u32, Rect>,
    bounds: Rect,
    side: usize,
) -> Result<Vec<(u32, Vec<Rect>)>> {
    let search = |(&label, &area): (&u32, &Rect)| {
        // A thin stroke fills half of a window that reaches past it.
        let is_thin = area.width.min(area.height) < side;
        let area = area.grow_within(if is_thin { side / 2 } else { 0 }, bounds);
        let mut rects = of_label(labels, label, lattice(area, side, side, 1 << 22))?;
        if rects.len() < PER_CLASS {
            let finer = of_label(labels, label, lattice(area, side, side.div_ceil(4), 1 << 22))?;
            rects = if finer.len() > rects.len() { finer } else { rects };
        }
        Ok((label, rects))
    };
    boxes.iter().map(search).collect()
}

/// About `limit` of the windows at most, from top to bottom, with the names of their labels.
fn in_order(found: &[(u32, Vec<Rect>)], limit: usize, name: impl Fn(u32) -> String) -> Vec<Window> {
    let mut windows = BTreeMap::new();
    for (label, rects) in found {
        for rect in thinned(rects.len(), (limit / found.len()).max(2)).map(|i| rects[i]) {
            windows.insert((rect.y, rect.x), Window { rect, painted: Some(name(*label)) });
        }
    }
    windows.into_values().collect()
}

/// The candidates, which come row by row, that have this label and overlap no earlier one.
fn of_label(
    labels: Labels,
    label: u32,
    candidates: impl Iterator<Item = Rect>,
) -> Result<Vec<Rect>> {
    let mut taken: Vec<Rect> = Vec::new();
    for rect in candidates {
        let mut near = taken.iter().rev().take_while(|earlier| earlier.rows().end > rect.y);
        if near.all(|earlier| earlier.intersect(rect).area() == 0)
            && regions::sole_label(labels, rect)? == Some(label)
        {
            taken.push(rect);
        }
    }
    Ok(taken)
}
