//! From what masks store to the values that their author meant, however each file was saved.

use super::tally::Tally;
use chromarank_io::Label;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Blank,
    Number(u32),
    Colour([u8; 3]),
    Name(String),
    Ignored,
}

/// How a set of masks writes its values.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// Whether palette entries go by their indices, and not by their colours.
    by_index: bool,
    /// Whether all colours are greys, and so stand for numbers.
    is_grey: bool,
    /// Whether such numbers are named as colours, as window models have always named them.
    spells_greys: bool,
    /// Whether any shape has a class. Those without one are then ignored.
    has_names: bool,
}

/// The colour that a label was given.
pub(super) fn colour(label: &Label) -> Option<[u8; 3]> {
    match label {
        Label::Entry { colour: [rgb @ .., _], .. } | Label::Colour([rgb @ .., _]) => Some(*rgb),
        Label::Shape(class) => class.colour,
        _ => None,
    }
}

pub(super) fn is_grey([red, green, blue]: [u8; 3]) -> bool {
    red == green && green == blue
}

pub(super) fn packed([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

impl Notation {
    pub(super) fn of(tallies: &[Tally], blends: &BTreeSet<Label>, for_windows: bool) -> Self {
        let solid = |tally| Vec::from_iter(labels(tally).filter(|label| !blends.contains(label)));
        let masks = Vec::from_iter(tallies.iter().map(solid));
        let all = || masks.iter().flatten().copied();
        let painted = || all().filter(|label| matches!(label, Label::Colour(_)));
        let entries = all().filter(|label| matches!(label, Label::Entry { .. }));
        let is_painted_grey = painted().filter_map(colour).all(is_grey);
        let by_index = is_painted_grey && palettes_agree(&masks);
        Self {
            by_index,
            is_grey: by_index || is_painted_grey && entries.filter_map(colour).all(is_grey),
            spells_greys: for_windows && painted().next().is_some(),
            has_names: all().any(|label| matches!(label, Label::Shape(it) if it.name.is_some())),
        }
    }

    pub(super) fn value(self, label: &Label) -> Value {
        match label {
            Label::Blank => Value::Blank,
            Label::Ignored => Value::Ignored,
            &Label::Number(number) => self.of_number(number),
            &Label::Entry { index, .. } if self.by_index => Value::Number(index),
            &Label::Entry { colour: [rgb @ .., _], .. } | &Label::Colour([rgb @ .., _]) => {
                self.of_colour(rgb)
            }
            Label::Shape(class) => match &class.name {
                Some(name) => self.of_name(name),
                None if self.has_names => Value::Ignored,
                None => Value::Name("object".into()),
            },
        }
    }

    /// Whether it is what an empty mask is filled with.
    pub(super) fn is_zero(self, label: &Label) -> bool {
        match *label {
            Label::Entry { is_background, .. } if self.by_index => is_background,
            Label::Shape(_) => false,
            _ => matches!(self.value(label), Value::Number(0) | Value::Colour([0, 0, 0])),
        }
    }

    pub(super) fn name(self, value: &Value) -> String {
        match *value {
            Value::Blank => "background".into(),
            Value::Number(grey @ ..256) if self.spells_greys => format!("#{:06x}", grey * 0x010101),
            Value::Number(number) => number.to_string(),
            Value::Colour(colour) => format!("#{:06x}", packed(colour)),
            Value::Name(ref name) => name.clone(),
            Value::Ignored => "other shapes".into(),
        }
    }

    fn of_number(self, number: u32) -> Value {
        u8::try_from(number).map_or(Value::Number(number), |grey| self.of_colour([grey; 3]))
    }

    fn of_colour(self, rgb: [u8; 3]) -> Value {
        if self.is_grey && is_grey(rgb) { Value::Number(rgb[0].into()) } else { Value::Colour(rgb) }
    }

    /// Shapes that are named after a number or a colour are of the same class as pixels that have it.
    fn of_name(self, name: &str) -> Value {
        let hex = name.strip_prefix('#').and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let colour = hex.map(u32::to_be_bytes).map(|[_, rgb @ ..]| Value::Colour(rgb));
        let value = name.parse().ok().map(Value::Number).or(colour);
        value.filter(|value| self.name(value) == name).unwrap_or_else(|| Value::Name(name.into()))
    }
}

fn labels(tally: &Tally) -> impl Iterator<Item = &Label> {
    tally.pixels.keys()
}

/// Programs that reduce each picture to a palette of its own number the colours as they come.
fn palettes_agree(masks: &[Vec<&Label>]) -> bool {
    let entry = |label: &&Label| match **label {
        Label::Entry { index, colour: [rgb @ .., _], .. } => Some((index, rgb)),
        _ => None,
    };
    let spare_indices =
        |entries: BTreeMap<_, _>| entries.len() - BTreeSet::from_iter(entries.values()).len();
    let all = BTreeSet::from_iter(masks.iter().flatten().filter_map(entry));
    let by_index = BTreeMap::from_iter(all.iter().copied());
    let repeats = |mask: &Vec<_>| spare_indices(mask.iter().filter_map(entry).collect()) > 0;
    by_index.len() == all.len() && (spare_indices(by_index) == 0 || masks.iter().any(repeats))
}
