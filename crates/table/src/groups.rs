//! Which identifiers keep rows together.

use crate::Provenance;
use crate::names::Kind;
use crate::number::is_missing;
use std::collections::{HashMap, HashSet};

/// A batch or a site with fewer values than the usual folds gives way to the subjects within it.
const FOLDS: usize = 5;

/// A column that says which thing each row is of.
pub(crate) struct Identifier {
    pub name: String,
    pub kind: Kind,
    pub values: Vec<String>,
}

/// For each row, the first row that it belongs with.
#[derive(PartialEq)]
struct Partition(Vec<usize>);

impl Partition {
    /// Rows without a value are unrelated.
    fn of(values: &[String], is_missing: fn(&String) -> bool) -> Self {
        let mut first = HashMap::new();
        let rows = values.iter().enumerate();
        Self(
            rows.map(
                |(row, it)| if is_missing(it) { row } else { *first.entry(it).or_insert(row) },
            )
            .collect(),
        )
    }

    fn parts(&self) -> usize {
        self.0.iter().enumerate().filter(|(row, first)| row == *first).count()
    }

    fn runs(&self) -> usize {
        self.0.chunk_by(|a, b| a == b).count()
    }

    /// Rows belong together if they do in either, directly or through other rows.
    fn joined(&self, other: &Self) -> Self {
        fn root(parents: &mut [usize], mut row: usize) -> usize {
            while parents[row] != row {
                parents[row] = parents[parents[row]];
                row = parents[row];
            }
            row
        }
        let mut parents = self.0.clone();
        for (row, &first) in other.0.iter().enumerate() {
            let (a, b) = (root(&mut parents, row), root(&mut parents, first));
            parents[a.max(b)] = a.min(b);
        }
        Self((0..parents.len()).map(|row| root(&mut parents, row)).collect())
    }

    /// Whether one is numbered anew within the other, which would link nearly all rows.
    fn crosses(&self, other: &Self) -> bool {
        2 * self.joined(other).parts() <= self.parts().min(other.parts())
    }
}

/// The group of each row, from the identifiers that repeat. Those that do not count are set aside.
pub(crate) fn of(
    identifiers: Vec<Identifier>,
    labels: Option<&[String]>,
    provenance: &mut Provenance,
) -> Option<Vec<String>> {
    let classes = labels.map(|labels| Partition::of(labels, |_| false));
    let partition = |mut it: Identifier| {
        fill_down(&mut it.values);
        (Partition::of(&it.values, |value| is_missing(value)), it)
    };
    let mut all: Vec<_> = identifiers.into_iter().map(partition).collect();
    let is_unit = |it: &Identifier| {
        matches!(it.kind, Kind::Named | Kind::Subject) || it.name.eq_ignore_ascii_case("group")
    };
    let has_units = all.iter().any(|(own, it)| is_unit(it) && own.parts() >= FOLDS);
    // Of two that cross, the first stays. One whose rows share a label is what would leak.
    all.sort_by_cached_key(|(own, it)| {
        let spans_classes = classes.as_ref().is_some_and(|all| own.joined(all) != *all);
        let kind = [
            it.kind != Kind::Named,
            spans_classes,
            it.kind == Kind::Part,
            it.kind != Kind::Subject,
        ];
        (own.parts() == own.0.len(), kind, own.runs())
    });
    let mut groups: Option<(Partition, Vec<String>)> = None;
    for (own, identifier) in all {
        let (is_unit, Identifier { name, kind, values }) = (is_unit(&identifier), identifier);
        let crosses = |other: Option<&Partition>| other.is_some_and(|other| own.crosses(other));
        let starts_low =
            || values.iter().any(|value| !value.parse().is_ok_and(|number: f64| number > 1.0));
        let repeats = own.parts() < values.len();
        // One patient a row is no group here, but shows whether a test set has the same patients.
        let may_recur = groups.is_none() && is_unit && kind != Kind::Named;
        let reason = if !(may_recur || repeats && own.parts() > 1) {
            "an identifier"
        } else if classes.as_ref() == Some(&own) {
            "another name for the label"
        } else if crosses(groups.as_ref().map(|(together, _)| together))
            || kind == Kind::Part
                && crosses(classes.as_ref())
                && own.runs() > own.parts()
                && starts_low()
        {
            "an identifier that recurs across groups or classes"
        } else if has_units && own.parts() < FOLDS && !matches!(kind, Kind::Named | Kind::Subject) {
            "too few values to split by"
        } else {
            let named =
                |(value, row)| if is_missing(&value) { format!("row {row}") } else { value };
            groups = Some(match groups {
                Some((together, names)) => (together.joined(&own), names),
                None => (own, values.into_iter().zip(1..).map(named).collect()),
            });
            if repeats {
                provenance.groups.push(format!("column `{name}`"));
                continue;
            }
            "an identifier"
        };
        provenance.set_aside_column(&name, reason);
    }
    groups.map(|(together, names)| together.0.iter().map(|&first| names[first].clone()).collect())
}

/// Merged cells that were saved as text have each value only in its first row.
fn fill_down(values: &mut [String]) {
    let written: Vec<_> = values.iter().filter(|value| !value.is_empty()).collect();
    let was_merged = values.first().is_some_and(|first| !first.is_empty())
        && 2 * written.len() <= values.len()
        && HashSet::<_>::from_iter(&written).len() == written.len();
    for row in (1..values.len()).filter(|_| was_merged) {
        if values[row].is_empty() {
            values[row] = values[row - 1].clone();
        }
    }
}
