//! Finds a model's columns by name.

use crate::number::{self, Cell};
use chromarank_file::{Problem, refuse};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};
use unicode_normalization::UnicodeNormalization;

/// What two spellings of one name share: `900` is `900.0`, and NumPy puts `# ` before a header.
fn key(name: &str) -> Cow<'_, str> {
    let name = name.trim_start_matches(['#', '%', ' ']);
    match name.starts_with(char::is_alphabetic) {
        false if let Cell::Number(value, _) = number::read(name.as_bytes()) => {
            value.to_string().into()
        }
        _ if name.is_ascii() => name.into(),
        _ => name.nfc().collect(),
    }
}

/// Whether the names count up from `first`, as those of columns without names do.
pub(crate) fn counts_from(first: usize, names: &[String]) -> bool {
    names.iter().zip(first..).all(|(name, number)| name.parse() == Ok(number))
}

/// The names of a model's columns.
pub(crate) struct Wanted<'a>(HashSet<Cow<'a, str>>);

impl<'a> Wanted<'a> {
    pub(crate) fn new(names: &'a [String]) -> Self {
        Self(names.iter().map(|name| key(name)).collect())
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.contains(&key(name))
    }

    /// Whether most of them are among `names`.
    pub(crate) fn are_mostly_in(&self, names: &[String]) -> bool {
        2 * Wanted::new(names).0.intersection(&self.0).count() > self.0.len()
    }
}

/// Whether a model was trained on columns without names, and `names` are not its numbers.
pub(crate) fn goes_by_position(wanted: &[String], names: &[String]) -> bool {
    let shares_names = || {
        let wanted = Wanted::new(wanted);
        // pandas numbers its columns from 0.
        names.iter().any(|name| wanted.contains(name)) && !names.iter().any(|name| name == "0")
    };
    counts_from(1, wanted) && !shares_names()
}

/// Where each `wanted` column is among that many without names. A model that was trained on such
/// columns, but for a running number among them, knows theirs by their numbers.
pub fn unnamed_places(width: usize, wanted: &[String]) -> Option<Vec<usize>> {
    if width == wanted.len() {
        return Some((0..width).collect());
    }
    let place = |name: &String| name.parse::<usize>().ok()?.checked_sub(1);
    let places: Vec<_> = wanted.iter().map(place).collect::<Option<_>>()?;
    (places.is_sorted_by(|a, b| a < b) && places.last()? + 1 == width).then_some(places)
}

/// Where each `wanted` column is among those `found`.
pub fn column_places(found: &[String], wanted: &[String]) -> Result<Vec<usize>, Problem> {
    if found.len() == wanted.len() && goes_by_position(wanted, found) {
        let mut order: Vec<_> = (0..found.len()).collect();
        if found.iter().any(|name| name == "0") {
            order.sort_by_key(|&place| found[place].parse::<usize>().ok());
        }
        return Ok(order);
    }
    let (mut exact, mut alike) = (HashMap::<_, VecDeque<_>>::new(), HashMap::new());
    for (place, name) in found.iter().enumerate() {
        exact.entry(&name[..]).or_default().push_back(place);
        alike.entry(key(name)).or_insert(&name[..]);
    }
    let (mut order, mut used) = (Vec::new(), Vec::new());
    for name in wanted {
        let spelt =
            exact.get_key_value(&name[..]).map(|(name, _)| name).or(alike.get(&key(name))).copied();
        match spelt.and_then(|spelt| exact.get_mut(spelt)?.pop_front()) {
            Some(place) => order.push(place),
            None => refuse!("has no column `{name}`, which the model needs; add it"),
        }
        used.extend(spelt);
    }
    if let Some(name) = used.iter().find(|&name| !exact[name].is_empty()) {
        refuse!("has more columns called `{name}` than the model; remove the extra ones");
    }
    let mut seen = HashSet::new();
    if let Some(name) = used.iter().find(|&name| !seen.insert(name)).filter(|_| !order.is_sorted())
    {
        refuse!(
            "has several features called `{name}`, and another order than the training table, so \
             they cannot be told apart; restore the order, or give each its own name in both"
        );
    }
    Ok(order)
}
