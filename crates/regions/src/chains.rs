//! Outlines that are not yet closed, as linked lists of corners that grow at both ends.

use crate::Point;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug)]
struct Corner {
    point: Point,
    /// Whether the same label lies diagonally across it, so that a ring may come by twice.
    is_saddle: bool,
    next: u32,
    /// At either end of a chain, the other end.
    far_end: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Chains {
    corners: Vec<Corner>,
    unused: Vec<u32>,
}

impl Chains {
    /// Starts a chain of one corner.
    pub(crate) fn start(&mut self, point: Point, is_saddle: bool) -> u32 {
        let id = self.unused.pop().unwrap_or(self.corners.len() as u32);
        let corner = Corner { point, is_saddle, next: id, far_end: id };
        match self.corners.get_mut(id as usize) {
            Some(unused) => *unused = corner,
            None => self.corners.push(corner),
        }
        id
    }

    /// Leads the `last` corner of a chain to the `first` of one, and gives the rings that close.
    pub(crate) fn join(&mut self, last: u32, first: u32) -> Vec<Vec<Point>> {
        let [start, end] = [last, first].map(|id| self.corners[id as usize].far_end);
        if start == first {
            return self.close(first, last);
        }
        self.corners[last as usize].next = first;
        self.corners[start as usize].far_end = end;
        self.corners[end as usize].far_end = start;
        Vec::new()
    }

    /// A valid ring may not touch itself, so each loop between two visits to a point is cut off.
    fn close(&mut self, first: u32, last: u32) -> Vec<Vec<Point>> {
        let (mut rings, mut ring, mut saddles) = (Vec::new(), Vec::new(), HashMap::new());
        let next = |&id: &u32| (id != last).then(|| self.corners[id as usize].next);
        for id in std::iter::successors(Some(first), next) {
            let Corner { point, is_saddle, .. } = self.corners[id as usize];
            if is_saddle && let Some(earlier) = saddles.insert(point, ring.len()) {
                rings.push(ring.split_off(earlier));
            }
            ring.push(point);
            self.unused.push(id);
        }
        rings.push(ring);
        rings
    }
}
