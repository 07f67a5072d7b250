use super::notation::{Notation, Value};
use super::tally::Tally;
use super::usage::{Usage, Usages};
use chromarank_io::Label;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What a value of the label masks was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// The class of that name.
    Class,
    /// Pixels that nobody labelled.
    Unlabelled,
    /// Pixels that were marked to be left out.
    Ignored,
    /// The soft edges of a brush, which are left out too.
    Blend,
}

/// A value of the label masks, and what it means.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Meaning {
    /// A number, `#rrggbb` or a name; if it is a class, that is the class's name. All blends are
    /// counted together, as `34 other values`.
    pub value: String,
    /// What it was taken for.
    pub role: Role,
    /// Its pixels in all masks, but for those that an ordinary mask leaves out.
    pub pixels: u64,
    /// Its share of those of all values, from 0 to 1.
    pub share: f64,
    /// Whether it is a class that may be no more than the canvas of the others' strokes.
    #[serde(skip)]
    pub may_be_canvas: bool,
}

/// A background seldom has a greater share than this beside two other classes.
const CANVAS: f64 = 0.95;

/// Labels that have no value are blends.
pub(super) fn of(
    tallies: &[Tally],
    values: &BTreeMap<&Label, Value>,
    usages: &Usages,
    roles: &BTreeMap<Value, Role>,
    notation: Notation,
) -> Vec<Meaning> {
    let labels = || tallies.iter().flat_map(|tally| &tally.pixels);
    let all: u64 = labels().map(|(_, pixels)| pixels.kept).sum();
    let meaning = |value, role, pixels| Meaning {
        value,
        role,
        pixels,
        share: pixels as f64 / all as f64,
        may_be_canvas: false,
    };
    let classes = usages.keys().filter(|value| roles[value] == Role::Class).count();
    let of_value = |(value, usage): (&Value, &Usage)| {
        let name = match (value, roles[value]) {
            (Value::Blank, Role::Unlabelled) => "blank".into(),
            _ => notation.name(value),
        };
        let meaning = meaning(name, roles[value], usage.pixels.kept);
        let is_unpainted = meaning.role == Role::Class && usage.is_zero;
        Meaning { may_be_canvas: is_unpainted && classes > 2 && meaning.share > CANVAS, ..meaning }
    };
    let mut meanings = Vec::from_iter(usages.iter().map(of_value));
    let blends = labels().map(|(label, _)| label).filter(|label| !values.contains_key(label));
    let name = format!("{} other values", BTreeSet::from_iter(blends).len());
    let rest = all - meanings.iter().map(|meaning| meaning.pixels).sum::<u64>();
    meanings.push(meaning(name, Role::Blend, rest));
    meanings.retain(|meaning| meaning.pixels > 0);
    meanings
}
