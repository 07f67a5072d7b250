//! The number and the colour of each class: the user's own where there is one.

use super::notation::{Notation, Value};
use super::usage::Usage;
use crate::{Class, class_colour};

/// The classes of the `new` values, in order of their numbers. They share no number or colour with
/// one another, or with the `known` classes.
pub(super) fn of(
    new: &[(&Value, &Usage)],
    known: &[Class],
    notation: Notation,
) -> Vec<(Value, Class)> {
    let own_number = |&(value, usage): &(&Value, &Usage)| match *value {
        Value::Number(number) => number.try_into().ok(),
        Value::Blank | Value::Colour([0, 0, 0]) => usage.number.or(Some(0)),
        _ => usage.number,
    };
    // The background yields its 0 to a class that has that number.
    let mut new = new.to_vec();
    new.sort_by_key(|(value, _)| **value == Value::Blank);
    let taken = known.iter().map(|class| class.value);
    let numbers = distinct(new.iter().map(own_number), taken, 1..=u16::MAX);
    let mut new = Vec::from_iter(numbers.into_iter().zip(new));
    new.sort_by_key(|(number, _)| *number);
    let own_colours = new.iter().map(|(_, (_, usage))| usage.colour);
    let colours =
        distinct(own_colours, known.iter().map(|class| class.colour), (1..).map(class_colour));
    let class = |((number, (value, _)), colour): ((_, (&Value, _)), _)| {
        (value.clone(), Class { name: notation.name(value), value: number, colour })
    };
    new.into_iter().zip(colours).map(class).collect()
}

/// Each wish, if it is free, or else the first `spare` that is.
fn distinct<T: Copy + Default + PartialEq>(
    wishes: impl Iterator<Item = Option<T>>,
    taken: impl Iterator<Item = T>,
    spare: impl Iterator<Item = T>,
) -> Vec<T> {
    let mut taken = Vec::from_iter(taken);
    let mut take = |item: &T| {
        !taken.contains(item) && {
            taken.push(*item);
            true
        }
    };
    let granted = Vec::from_iter(wishes.map(|wish| wish.filter(&mut take)));
    let mut spare = spare.filter(take);
    granted.into_iter().map(|own| own.or_else(|| spare.next()).unwrap_or_default()).collect()
}
