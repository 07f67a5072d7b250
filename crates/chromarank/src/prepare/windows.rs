//! Which windows of a picture are learned from.

use crate::input::regions;
use crate::{Error, Result};
use chromarank_colour::Rect;
use chromarank_io::Mask;
use std::collections::BTreeMap;

/// Windows overlap by half while all pictures together give no more than this.
const FEW: usize = 4000;

/// All pictures together give about this many at most, and a painted mask this many.
const MANY: usize = 12_000;

/// A painted class with fewer windows than this gets them closer together.
const PER_CLASS: usize = 16;

/// A window, and if it comes from a painted mask, its class and what it must not be split from.
pub(super) struct Window {
    pub(super) rect: Rect,
    pub(super) painted: Option<(String, String)>,
}

/// Windows on a lattice that is centred in `area`.
fn lattice(area: Rect, side: usize, stride: usize) -> Vec<Rect> {
    let starts = |span: std::ops::Range<usize>| {
        let room = span.len().checked_sub(side);
        room.into_iter().flat_map(move |room| {
            (span.start + room % stride / 2..=span.start + room).step_by(stride)
        })
    };
    starts(area.rows())
        .flat_map(|y| starts(area.columns()).map(move |x| Rect { x, y, width: side, height: side }))
        .collect()
}

/// At most `limit` items, evenly spread.
fn thinned<T: Copy>(items: &[T], limit: usize) -> impl Iterator<Item = T> {
    let count = items.len().min(limit.max(1));
    (0..count).map(move |i| items[(2 * i + 1) * items.len() / (2 * count)])
}

/// The windows of one out of that many `pictures`.
pub(super) fn spread(bounds: Rect, side: usize, pictures: usize) -> Result<Vec<Window>> {
    let mut rects = lattice(bounds, side, side);
    if rects.is_empty() {
        let Rect { width, height, .. } = bounds;
        return Err(Error::invalid(format!(
            "it is {width} x {height} pixels, smaller than the window of {side}"
        )));
    }
    if rects.len() * pictures <= FEW {
        let closer = lattice(bounds, side, side.div_ceil(2));
        rects = if closer.len() * pictures <= FEW { closer } else { rects };
    }
    Ok(thinned(&rects, MANY / pictures).map(|rect| Window { rect, painted: None }).collect())
}

/// The windows that a label mask gives one class, from top to bottom.
pub(super) fn painted(mask: &Mask, bounds: Rect, side: usize) -> Result<Vec<Window>> {
    let boxes = regions::boxes(mask, bounds)?;
    if !(1..=MANY / 2).contains(&boxes.len()) {
        return Err(Error::invalid(format!(
            "its label mask has {} labels; paint each class in one flat colour, and save it without loss",
            boxes.len()
        )));
    }
    let mut windows = BTreeMap::new();
    for (&label, area) in &boxes {
        let (name, mut rects) = (mask.label_name(label), Vec::new());
        for stride in [side, side.div_ceil(2), side.div_ceil(4)] {
            if rects.len() < PER_CLASS {
                rects.clear();
                // A thin stroke fills half of a window that reaches past it.
                let thin = area.width.min(area.height) < side;
                for rect in
                    lattice(area.grow_within(if thin { side / 2 } else { 0 }, bounds), side, stride)
                {
                    rects.extend((regions::sole_label(mask, rect)? == Some(label)).then_some(rect));
                }
            }
        }
        if rects.len() < 2 {
            return Err(Error::invalid(format!(
                "label {name} of its mask fills half of fewer than two windows of {side} pixels; paint more of it, or use a smaller window"
            )));
        }
        for rect in thinned(&rects, MANY / boxes.len()) {
            let group = format!("{name} {} {}", rect.x / side, rect.y / side);
            windows.insert(
                (rect.y, rect.x, label),
                Window { rect, painted: Some((name.clone(), group)) },
            );
        }
    }
    Ok(windows.into_values().collect())
}
