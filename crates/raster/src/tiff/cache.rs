use lru::LruCache;
use std::sync::{Arc, Mutex};

/// A chunk's plane, column and row.
pub(super) type Key = (usize, usize, usize);
/// Empty until some thread decodes the chunk, which it does while holding the lock.
pub(super) type Slot = Arc<Mutex<Option<Arc<Vec<u8>>>>>;

/// Decoded chunks within a budget of bytes. The one unused for longest goes first.
pub(super) struct Cache {
    budget: usize,
    bytes: usize,
    slots: LruCache<Key, (Slot, usize)>,
}

impl Cache {
    pub(super) fn new(budget: usize) -> Self {
        Self { budget, bytes: 0, slots: LruCache::unbounded() }
    }

    /// The place of a chunk of that size. The newest always stays, whatever the budget.
    pub(super) fn slot(&mut self, key: Key, bytes: usize) -> Slot {
        let empty = || {
            self.bytes += bytes;
            (Slot::default(), bytes)
        };
        let slot = self.slots.get_or_insert(key, empty).0.clone();
        while self.bytes > self.budget && self.slots.len() > 1 {
            self.bytes -= self.slots.pop_lru().map_or(0, |(_, (_, bytes))| bytes);
        }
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
