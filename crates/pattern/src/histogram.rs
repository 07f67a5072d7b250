//! Counting keys into histograms.

use std::sync::Arc;

/// Tables have a slot for every `u16`, so that indexing needs no check. The slots that no key
/// reaches are never touched, and so take no memory.
type Slots<T> = [T; 1 << 16];

fn zeroed<T: Copy + Default + std::fmt::Debug>() -> Box<Slots<T>> {
    vec![T::default(); 1 << 16].try_into().expect("the lengths are equal")
}

/// The key of a pixel that is not counted.
pub const NO_KEY: u16 = u16::MAX;

/// The most bins in one histogram.
pub(crate) const MAX_BINS: usize = NO_KEY as usize;

/// The bin of each key.
#[derive(Clone, Debug)]
pub struct BinMap {
    /// `None` if every key is its own bin.
    #[expect(
        clippy::redundant_allocation,
        reason = "moving out of the box would touch every slot"
    )]
    bin_of: Option<Arc<Box<Slots<u16>>>>,
    keys: usize,
    bins: usize,
}

impl BinMap {
    /// From the bins of keys 0, 1, 2 and so on, each under `bins`.
    ///
    /// # Panics
    /// If there are more than 65,535 keys.
    pub fn new(bin_of_key: impl ExactSizeIterator<Item = u16>, bins: usize) -> Self {
        let (keys, mut bin_of) = (bin_of_key.len(), zeroed());
        bin_of[MAX_BINS] = NO_KEY;
        bin_of[..MAX_BINS][..keys].iter_mut().zip(bin_of_key).for_each(|(slot, bin)| *slot = bin);
        Self { bin_of: Some(bin_of.into()), keys, bins }
    }

    /// Each of up to 65,535 keys is its own bin.
    pub fn identity(bins: usize) -> Self {
        assert!(bins <= MAX_BINS);
        Self { bin_of: None, keys: bins, bins }
    }

    /// The number of bins.
    pub fn bins(&self) -> usize {
        self.bins
    }

    /// Counts a few keys, for which a [`Histogram`] would not pay. `counts` has one more slot than
    /// there are bins, for [`NO_KEY`].
    pub fn count<'a>(&self, rows: impl Iterator<Item = &'a [u16]>, counts: &mut [u64]) {
        let (counts, last) = (&mut counts[..=self.bins], self.bins);
        let mut count = |bin: u16| counts[usize::from(bin).min(last)] += 1;
        match &self.bin_of {
            Some(bin_of) => {
                let bin_of: &Slots<u16> = bin_of;
                rows.for_each(|row| row.iter().for_each(|&key| count(bin_of[usize::from(key)])))
            }
            None => rows.for_each(|row| row.iter().copied().for_each(&mut count)),
        }
    }
}

/// A histogram in the making. It holds under 2³² pixels between drains.
///
/// Odd and even pixels have their own counters, so that a run of one key does not wait on itself.
pub struct Histogram {
    counters: Box<Slots<[u32; 2]>>,
    by_key: bool,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { counters: zeroed(), by_key: false }
    }
}

impl Histogram {
    /// Says, while it is empty, how many pixels come before each drain. Only speed depends on it.
    pub fn prepare(&mut self, bin_map: &BinMap, pixels: usize) {
        // Moving a key's count to its bin costs about as much as looking up the bins of six pixels.
        self.by_key = pixels > 6 * bin_map.keys;
    }

    /// Counts rows of keys.
    pub fn add<'a>(&mut self, bin_map: &BinMap, rows: impl Iterator<Item = &'a [u16]>) {
        match &bin_map.bin_of {
            Some(bin_of) if !self.by_key => {
                let bin_of: &Slots<u16> = bin_of;
                rows.for_each(|row| self.count(row, |key| bin_of[usize::from(key)]))
            }
            _ => rows.for_each(|row| self.count(row, |key| key)),
        }
    }

    #[inline(always)]
    fn count(&mut self, keys: &[u16], counter: impl Fn(u16) -> u16) {
        let counters = &mut *self.counters;
        let (eights, rest) = keys.as_chunks::<8>();
        for eight in eights {
            for (i, &key) in eight.iter().enumerate() {
                counters[usize::from(counter(key))][i % 2] += 1;
            }
        }
        rest.iter().for_each(|&key| counters[usize::from(counter(key))][0] += 1);
    }

    /// Adds what was counted to `counts`, one number a bin, and starts again.
    pub fn drain(&mut self, bin_map: &BinMap, counts: &mut [u64]) {
        let total =
            |counter: &mut [u32; 2]| std::mem::take(counter).map(u64::from).iter().sum::<u64>();
        match &bin_map.bin_of {
            Some(bin_of) if self.by_key => {
                for (counter, &bin) in self.counters[..bin_map.keys].iter_mut().zip(bin_of.iter()) {
                    counts[usize::from(bin)] += total(counter);
                }
            }
            _ => {
                for (counter, count) in self.counters[..bin_map.bins].iter_mut().zip(counts) {
                    *count += total(counter);
                }
            }
        }
        self.counters[usize::from(NO_KEY)] = [0; 2];
    }
}
