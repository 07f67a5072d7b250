//! The regions that reach the last row, as a union-find forest that is renumbered for each row.

use crate::Region;
use std::mem::take;

#[derive(Debug, Default)]
pub(crate) struct OpenRegions {
    regions: Vec<Region>,
    parents: Vec<usize>,
}

impl OpenRegions {
    pub(crate) fn add(&mut self, region: Region) -> usize {
        self.parents.push(self.regions.len());
        self.regions.push(region);
        self.regions.len() - 1
    }

    pub(crate) fn get(&mut self, id: usize) -> &mut Region {
        let root = self.root(id);
        &mut self.regions[root]
    }

    pub(crate) fn unite(&mut self, kept: usize, other: usize) {
        let (kept, other) = (self.root(kept), self.root(other));
        if kept != other {
            let part = take(&mut self.regions[other]);
            self.regions[kept].absorb(part);
            self.parents[other] = kept;
        }
    }

    /// Keeps the regions of `ids`, which it renumbers, and gives up the others.
    pub(crate) fn retain<'a>(&mut self, ids: impl Iterator<Item = &'a mut usize>) -> Vec<Region> {
        let mut old = take(self);
        let mut new_ids = vec![None; old.regions.len()];
        for id in ids {
            let root = old.root(*id);
            *id = *new_ids[root].get_or_insert_with(|| self.add(take(&mut old.regions[root])));
        }
        old.regions.retain(|region| region.area > 0);
        old.regions
    }

    fn root(&mut self, mut id: usize) -> usize {
        while self.parents[id] != id {
            self.parents[id] = self.parents[self.parents[id]];
            id = self.parents[id];
        }
        id
    }
}
