//! What a label mask marks.

use crate::Result;
use chromarank_colour::Rect;
use std::collections::BTreeMap;

/// Pixels of a mask that are read at a time.
const PART: usize = 1024;

/// Reads one label a pixel of a rectangle, with 0 for none.
pub(crate) type Labels<'a> = &'a dyn Fn(Rect) -> Result<Vec<u32>>;

/// The bounding box of each label but 0, the background.
pub(crate) fn boxes(labels: Labels, bounds: Rect) -> Result<BTreeMap<u32, Rect>> {
    let mut boxes = BTreeMap::new();
    for part in bounds.tiles(PART, PART) {
        for (row, y) in labels(part)?.chunks(part.width).zip(part.rows()) {
            let mut x = part.x;
            for run in row.chunk_by(|a, b| a == b) {
                let rect = Rect { x, y, width: run.len(), height: 1 };
                x += run.len();
                if run[0] != 0 {
                    boxes
                        .entry(run[0])
                        .and_modify(|all: &mut Rect| *all = all.hull(rect))
                        .or_insert(rect);
                }
            }
        }
    }
    Ok(boxes)
}

/// The label that covers at least half of a window, if no other label touches it.
pub(crate) fn sole_label(labels: Labels, window: Rect) -> Result<Option<u32>> {
    let mut painted = labels(window)?;
    painted.retain(|&label| label != 0);
    let is_sole =
        2 * painted.len() >= window.area() && painted.iter().all(|&label| label == painted[0]);
    Ok(is_sole.then(|| painted[0]))
}
