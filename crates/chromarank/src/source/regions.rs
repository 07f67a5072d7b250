//! What a label mask marks.

use crate::Result;
use chromarank_colour::Rect;
use chromarank_io::Mask;
use std::collections::BTreeMap;

/// Pixels of a mask that are read at a time.
const PART: usize = 1024;

/// The bounding box of each label but 0, the background.
pub(crate) fn boxes(mask: &Mask, bounds: Rect) -> Result<BTreeMap<u32, Rect>> {
    let mut boxes = BTreeMap::new();
    for part in bounds.tiles(PART, PART) {
        for (row, y) in mask.labels(part)?.chunks(part.width).zip(part.rows()) {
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
pub(crate) fn sole_label(mask: &Mask, window: Rect) -> Result<Option<u32>> {
    let mut painted = mask.labels(window)?;
    painted.retain(|&label| label != 0);
    let is_sole =
        2 * painted.len() >= window.area() && painted.iter().all(|&label| label == painted[0]);
    Ok(is_sole.then(|| painted[0]))
}
