use super::notation::{self, Notation, Value};
use super::tally::{Count, Tally};
use chromarank_io::Label;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// What all masks together show of a value.
#[derive(Clone, Default)]
pub(super) struct Usage {
    pub pixels: Count,
    /// Whether it is 0, black, or the background of a palette.
    pub is_zero: bool,
    /// Whether it is in a mask that has no way of its own to leave pixels unlabelled.
    pub is_undeclared: bool,
    /// The colour that the user gave it.
    pub colour: Option<[u8; 3]>,
    /// The number that the user gave it beside its name.
    pub number: Option<u16>,
}

pub(super) type Usages = BTreeMap<Value, Usage>;

/// `values` has the value of each label that is no blend.
pub(super) fn of(
    tallies: &[Tally],
    values: &BTreeMap<&Label, Value>,
    notation: Notation,
) -> Usages {
    let mut usages = Usages::new();
    for tally in tallies {
        // A shape whose class was edited keeps its old number, so the commonest label comes first.
        let mut labels = Vec::from_iter(&tally.pixels);
        labels.sort_by_key(|(_, pixels)| Reverse(pixels.all));
        for (label, &pixels) in labels {
            let Some(value) = values.get(label) else { continue };
            let usage = usages.entry(value.clone()).or_default();
            usage.pixels += pixels;
            usage.is_zero |= notation.is_zero(label);
            usage.is_undeclared |= !tally.declares_blanks;
            usage.colour = usage.colour.or(match (value, label) {
                (Value::Colour(colour), _) => Some(*colour),
                // A number that was saved as a grey has no colour of its own.
                (_, Label::Colour(_)) => None,
                _ => notation::colour(label),
            });
            if let Label::Shape(class) = label {
                usage.number = usage.number.or(class.value);
            }
        }
    }
    usages
}
