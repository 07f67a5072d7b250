//! Whether whole numbers number things rather than measure them.

use crate::names::Proof;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Fewer values than this could run 1, 2, 3 by chance, in a table of many columns.
const CONVINCING: usize = 8;
/// The same for being all different and close together, in any order.
const CONVINCING_SHUFFLED: usize = 24;

/// A count of the rows, which gives the class away in a table that was ever sorted by it. Rows may
/// have been deleted or shuffled since, and the count may start again once or twice.
pub(crate) fn is_running(values: impl ExactSizeIterator<Item = f64> + Clone) -> bool {
    let count = values.len();
    let (mut ones, mut rises, mut falls) = (0, 0, 0);
    let (mut least, mut greatest) = (f64::MAX, f64::MIN);
    for (before, value) in values.clone().zip(values.clone().skip(1)) {
        if before.fract() != 0.0 || value.fract() != 0.0 {
            return false;
        }
        ones += usize::from((value - before).abs() == 1.0);
        rises += usize::from(value - before == 1.0);
        falls += usize::from(value <= before);
        (least, greatest) = (least.min(value).min(before), greatest.max(value).max(before));
    }
    let steps = count.saturating_sub(1);
    let is_distinct = || frequencies(values.clone()).len() == count;
    let is_sorted = || falls == 0 || falls == steps && is_distinct();
    let is_dense = (steps as f64..=1.25 * count as f64).contains(&(greatest - least));
    count >= CONVINCING
        && (5 * rises >= 4 * steps && falls <= 2 || 2 * ones >= steps && is_sorted())
        || count >= CONVINCING_SHUFFLED && is_dense && is_distinct()
}

/// Whether the numbers prove what the name suggests, that they were given to things. A thing's rows
/// come in runs, or count up from the least again and again, or are equally many, or share a label.
/// Counts do none of these.
pub(crate) fn is_numbering(values: &[f64], proof: Proof, labels: Option<&[String]>) -> bool {
    let frequencies = frequencies(values.iter().copied());
    let (rows, things) = (values.len(), frequencies.len());
    let (least, most) =
        values.iter().fold((f64::MAX, f64::MIN), |(a, b), &it| (a.min(it), b.max(it)));
    let counts_up =
        values.windows(2).all(|pair| [pair[0], pair[0] + 1.0, least].contains(&pair[1]));
    let is_even = frequencies.values().all(|&count| count * things == rows);
    let tells_label = labels.is_some_and(|labels| {
        let mut first = HashMap::new();
        let agrees =
            |(value, label): (&f64, _)| *first.entry(value.to_bits()).or_insert(label) == label;
        things >= CONVINCING && values.iter().zip(labels).all(agrees)
    });
    let runs = values.chunk_by(|a, b| a == b).count();
    // Levels such as 100, 1000 and 5000 lie further apart than the numbers of things.
    let repeats = 2 * things <= rows && most - least <= 100.0 * things as f64;
    let is_serial = proof == Proof::Serial
        && things == rows
        && (rows >= CONVINCING_SHUFFLED || rows >= CONVINCING && values.is_sorted());
    values.iter().all(|value| value.fract() == 0.0)
        && things >= 3
        && (counts_up || is_serial || repeats && (runs == things || is_even || tells_label))
}

/// Consecutive numbers of several rows each, whose rows share a label that jumps about from one
/// number to the next. No measurement does that, so it needs no name to prove it.
pub(crate) fn numbers_subjects(
    values: impl ExactSizeIterator<Item = f64> + Clone,
    labels: &[String],
) -> bool {
    let (most, mut classes) = (values.len() / 2, BTreeMap::new());
    let first = values.clone().next().unwrap_or(0.0);
    let is_pure = values.zip(labels).all(|(value, label)| {
        value.fract() == 0.0
            && (value - first).abs() < most as f64
            && *classes.entry(value as i64).or_insert(label) == label
    });
    let span = classes
        .keys()
        .next_back()
        .zip(classes.keys().next())
        .map_or(0, |(last, first)| last - first);
    let labels: Vec<_> = classes.into_values().collect();
    let (things, runs) = (labels.len(), labels.chunk_by(|a, b| a == b).count());
    is_pure
        && (2 * CONVINCING..=most).contains(&things)
        && span as f64 <= 1.25 * things as f64
        && runs > (things / 4).max(2 * HashSet::<_>::from_iter(&labels).len())
}

fn frequencies(values: impl Iterator<Item = f64>) -> HashMap<u64, usize> {
    let mut frequencies = HashMap::new();
    values.for_each(|value| *frequencies.entry(value.to_bits()).or_insert(0) += 1);
    frequencies
}
