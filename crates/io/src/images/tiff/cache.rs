use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

/// A chunk's plane, column and row.
pub(super) type Key = (usize, usize, usize);
/// Empty until some thread decodes the chunk, which it does while holding the lock.
pub(super) type Slot = Arc<Mutex<Option<Arc<Vec<u8>>>>>;

/// Decoded chunks within a budget of bytes. The one unused for longest goes first.
#[derive(Default)]
pub(super) struct Cache {
    budget: usize,
    bytes: usize,
    clock: u64,
    entries: HashMap<Key, Entry>,
    by_last_use: BTreeMap<u64, Key>,
}

struct Entry {
    slot: Slot,
    bytes: usize,
    last_use: u64,
}

impl Cache {
    pub(super) fn new(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }

    /// The place of a chunk of that size. The newest always stays, whatever the budget.
    pub(super) fn slot(&mut self, key: Key, bytes: usize) -> Slot {
        self.clock += 1;
        let entry = self.entries.entry(key).or_insert_with(|| {
            self.bytes += bytes;
            Entry { slot: Slot::default(), bytes, last_use: 0 }
        });
        self.by_last_use.remove(&entry.last_use);
        entry.last_use = self.clock;
        let slot = entry.slot.clone();
        while self.bytes > self.budget
            && let Some((_, oldest)) = self.by_last_use.pop_first()
        {
            self.bytes -= self.entries.remove(&oldest).map_or(0, |entry| entry.bytes);
        }
        self.by_last_use.insert(self.clock, key);
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_chunk_goes_first() {
        let mut cache = Cache::new(20);
        let (first, second) = (cache.slot((0, 0, 0), 10), cache.slot((0, 0, 1), 10));
        cache.slot((0, 0, 0), 10);
        cache.slot((0, 0, 2), 10);
        assert!(Arc::ptr_eq(&first, &cache.slot((0, 0, 0), 10)));
        assert!(!Arc::ptr_eq(&second, &cache.slot((0, 0, 1), 10)));
        assert_eq!(cache.bytes, 20);
    }

    #[test]
    fn a_chunk_past_the_budget_stays_until_the_next() {
        let mut cache = Cache::new(5);
        let only = cache.slot((0, 0, 0), 10);
        assert!(Arc::ptr_eq(&only, &cache.slot((0, 0, 0), 10)));
    }
}
