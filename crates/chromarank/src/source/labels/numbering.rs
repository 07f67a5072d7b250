//! Test masks that are numbered in another way than the training masks, and would score falsely.

use super::notation::Value;
use std::collections::BTreeSet;

/// Whether the values `found` are the `classes`, but counted from 0 instead of 1 or the reverse.
pub(super) fn is_shifted(found: &BTreeSet<Value>, classes: &[Value]) -> bool {
    // 255 is ignored however the rest are counted.
    let number = |value: &Value| match *value {
        Value::Number(number) if number != 255 => Some(u64::from(number)),
        _ => None,
    };
    let found = BTreeSet::from_iter(found.iter().filter_map(number));
    let classes = BTreeSet::from_iter(classes.iter().filter_map(number));
    let is_one_less = |low: &BTreeSet<u64>, high: &BTreeSet<u64>| {
        low.contains(&0) && low.iter().map(|number| number + 1).eq(high.iter().copied())
    };
    classes.len() > 1 && (is_one_less(&found, &classes) || is_one_less(&classes, &found))
}
