//! Which codes share a bin.

use crate::error::MAX_POINTS;
use crate::histogram::MAX_BINS;
use crate::{BinMap, Invariance, PatternError};
use chromarank_colour::{Level, simd};
use std::sync::{Arc, OnceLock};

/// The most codes that are listed one by one.
const MAX_LISTED: u32 = 1 << 20;

/// The bin of every code.
///
/// Necklaces and bracelets are ordered by the smallest code among them.
///
/// ```
/// # use chromarank_pattern::{Invariance, CodeTable};
/// let necklaces = CodeTable::new(2, 8, Invariance::Rotation).unwrap();
/// assert_eq!(necklaces.bins(), 36);
/// assert_eq!(necklaces.bin(0b0110_0000), necklaces.bin(0b0000_0011));
/// ```
#[derive(Debug)]
pub struct CodeTable {
    points: u32,
    invariance: Invariance,
    /// Empty for the uniform tables, whose bins are worked out from the bits.
    listed: Vec<u16>,
    labels: Vec<u32>,
    bin_map: BinMap,
}

impl CodeTable {
    /// The table for `points` symbols of that `base`.
    pub fn new(base: u8, points: usize, invariance: Invariance) -> Result<Arc<Self>, PatternError> {
        static OF_EIGHT: [[OnceLock<Arc<CodeTable>>; 5]; 2] =
            [const { [const { OnceLock::new() }; 5] }; 2];
        if !(1..=MAX_POINTS).contains(&points) {
            return Err(PatternError::Points(points));
        }
        let cached = OF_EIGHT.get(usize::from(base).wrapping_sub(2)).filter(|_| points == 8);
        let cached = cached.map(|tables| &tables[invariance as usize]);
        if let Some(table) = cached.and_then(OnceLock::get) {
            return Ok(table.clone());
        }
        let table = Arc::new(Self::build(base.into(), points as u32, invariance)?);
        Ok(cached.map_or(&table, |cached| cached.get_or_init(|| table.clone())).clone())
    }

    fn build(base: u32, points: u32, invariance: Invariance) -> Result<Self, PatternError> {
        let too_large = PatternError::TableSize { points: points as usize, invariance };
        let codes = base.checked_pow(points);
        let (listed, labels) = match invariance {
            Invariance::Riu2 | Invariance::U2 if base != 2 => {
                return Err(PatternError::NotBinary(invariance));
            }
            Invariance::Riu2 => (Vec::new(), (0..points + 2).collect()),
            Invariance::U2 => (Vec::new(), (0..points * (points - 1) + 3).collect()),
            _ if codes.is_none_or(|codes| codes > MAX_LISTED) => return Err(too_large),
            _ => orbits(base, points, invariance).ok_or(too_large)?,
        };
        let mut table = Self { points, invariance, listed, labels, bin_map: BinMap::identity(0) };
        table.bin_map = match codes.filter(|_| points <= 8) {
            Some(codes) => BinMap::new((0..codes).map(|code| table.bin(code)), table.bins()),
            None => BinMap::identity(table.bins()),
        };
        Ok(table)
    }

    /// The number of bins.
    pub fn bins(&self) -> usize {
        self.labels.len()
    }

    /// A number that names each bin: its smallest code, or its index in a uniform table.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The bin of one code.
    ///
    /// # Panics
    /// May, if there is no such code.
    pub fn bin(&self, code: u32) -> u16 {
        match self.invariance {
            Invariance::Riu2 => riu2(code, self.points),
            Invariance::U2 => u2(code, self.points),
            _ => self.listed[code as usize],
        }
    }

    /// The bin of each of a pattern's keys.
    pub fn bin_map(&self) -> &BinMap {
        &self.bin_map
    }

    /// The [bin](Self::bin) of each code, with SIMD.
    pub fn bins_of(&self, level: Level, codes: &[u32], bins: &mut [u16]) {
        let points = self.points;
        match self.invariance {
            Invariance::Riu2 => simd::map(level, codes, bins, move |code| riu2(code, points)),
            Invariance::U2 => simd::map(level, codes, bins, move |code| u2(code, points)),
            _ => bins
                .iter_mut()
                .zip(codes)
                .for_each(|(bin, &code)| *bin = self.listed[code as usize]),
        }
    }

    /// Up to eight points, a key is the code itself. Codes of more do not fit, so it is the bin.
    pub(crate) fn keys(&self, level: Level, codes: &[u32], keys: &mut [u16]) {
        if self.points > 8 {
            return self.bins_of(level, codes, keys);
        }
        simd::map(level, codes, keys, |code| code as u16);
    }
}

/// The bin of each code and the smallest code of each bin, unless there are too many bins.
fn orbits(base: u32, points: u32, invariance: Invariance) -> Option<(Vec<u16>, Vec<u32>)> {
    const UNSEEN: u16 = u16::MAX;
    let top = base.pow(points - 1);
    let turn = |code: &u32| Some(code / base + code % base * top);
    let mirror =
        |code: u32| (0..points).fold(0, |mirrored, i| mirrored * base + code / base.pow(i) % base);
    let turns = if invariance == Invariance::None { 1 } else { points as usize };
    let (mut bins, mut smallest) = (vec![UNSEEN; (top * base) as usize], Vec::new());
    for code in 0..top * base {
        if bins[code as usize] != UNSEEN {
            continue;
        }
        if smallest.len() == MAX_BINS {
            return None;
        }
        for start in [code, if invariance == Invariance::Dihedral { mirror(code) } else { code }] {
            for member in std::iter::successors(Some(start), turn).take(turns) {
                bins[member as usize] = smallest.len() as u16;
            }
        }
        smallest.push(code);
    }
    Some((bins, smallest))
}

/// The bits at which a run of ones starts, going round the circle.
#[inline(always)]
fn run_starts(code: u32, points: u32) -> u32 {
    code & !(code << 1 | code >> (points - 1))
}

#[inline(always)]
fn riu2(code: u32, points: u32) -> u16 {
    let starts = run_starts(code, points);
    (if starts & starts.wrapping_sub(1) == 0 { code.count_ones() } else { points + 1 }) as u16
}

#[inline(always)]
fn u2(code: u32, points: u32) -> u16 {
    let (starts, ones) = (run_starts(code, points), code.count_ones());
    let start = starts.wrapping_sub(1).count_ones();
    (if starts & starts.wrapping_sub(1) != 0 {
        points * (points - 1) + 2
    } else if ones == 0 {
        0
    } else {
        1 + (ones - 1) * points + if start == 0 || starts == 0 { 0 } else { points - start }
    }) as u16
}
