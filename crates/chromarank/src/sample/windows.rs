//! Which windows of a picture are learned from.
//!
//! They never overlap. Overlapping ones added no accuracy, and a window that is left out while its
//! neighbour trains makes the model too sure of itself.

use crate::source::{OpenPicture, regions};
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
    side: Option<usize>,
    pictures: usize,
) -> Result<Vec<Window>> {
    let bounds @ Rect { width, height, .. } = picture.bounds();
    let plain = |rect| Window { rect, painted: None };
    match (&picture.regions, side) {
        (Some(mask), Some(side)) => painted(mask, bounds, side),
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

/// The windows that a label mask gives one class, from top to bottom.
fn painted(mask: &Mask, bounds: Rect, side: usize) -> Result<Vec<Window>> {
    let boxes = regions::boxes(mask, bounds)?;
    if !(1..=MAX_WINDOWS / 2).contains(&boxes.len()) {
        let advice = "paint each class in one flat colour, and save it without loss";
        return Err(Error::invalid(format!("its label mask has {} labels; {advice}", boxes.len())));
    }
    let mut windows = BTreeMap::new();
    for (&label, &area) in &boxes {
        // A thin stroke fills half of a window that reaches past it.
        let is_thin = area.width.min(area.height) < side;
        let area = area.grow_within(if is_thin { side / 2 } else { 0 }, bounds);
        let mut rects = of_label(mask, label, lattice(area, side, side, 1 << 22))?;
        if rects.len() < PER_CLASS {
            let finer = of_label(mask, label, lattice(area, side, side.div_ceil(4), 1 << 22))?;
            rects = if finer.len() > rects.len() { finer } else { rects };
        }
        let name = mask.label_name(label);
        if rects.len() < 2 {
            let advice = "paint more of it or use a smaller window; if you did not paint that label, use a brush with hard edges";
            return Err(Error::invalid(format!(
                "label {name} of its mask fills half of fewer than two windows of {side} pixels; {advice}"
            )));
        }
        for rect in thinned(rects.len(), MAX_WINDOWS / boxes.len()).map(|i| rects[i]) {
            windows.insert((rect.y, rect.x), Window { rect, painted: Some(name.clone()) });
        }
    }
    Ok(windows.into_values().collect())
}

/// The candidates, which come row by row, that have this label and overlap no earlier one.
fn of_label(mask: &Mask, label: u32, candidates: impl Iterator<Item = Rect>) -> Result<Vec<Rect>> {
    let mut taken: Vec<Rect> = Vec::new();
    for rect in candidates {
        let mut near = taken.iter().rev().take_while(|earlier| earlier.rows().end > rect.y);
        if near.all(|earlier| earlier.intersect(rect).area() == 0)
            && regions::sole_label(mask, rect)? == Some(label)
        {
            taken.push(rect);
        }
    }
    Ok(taken)
}
