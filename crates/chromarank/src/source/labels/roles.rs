//! Which values are classes.

use super::Role;
use super::notation::{Value, is_grey, packed};
use super::usage::{Usage, Usages};
use crate::Unlabelled;
use std::collections::BTreeMap;

const IGNORE: Value = Value::Number(255);

/// Classes that are counted from 1 may skip numbers up to this.
const HIGHEST_COUNTED: u32 = 64;

pub(super) fn judge(
    usages: &Usages,
    unlabelled: Unlabelled,
    for_windows: bool,
) -> BTreeMap<Value, Role> {
    let stated = |value: &Value, usage: &Usage| match (value, unlabelled) {
        (Value::Ignored, _) => Role::Ignored,
        (_, Unlabelled::Value(stated)) if *value == Value::Blank || is(stated, value, usage) => {
            Role::Unlabelled
        }
        _ => Role::Class,
    };
    let mut roles =
        usages.iter().map(|(value, usage)| (value.clone(), stated(value, usage))).collect();
    if unlabelled == Unlabelled::Auto {
        guess(&mut roles, usages, for_windows);
    }
    roles
}

fn guess(roles: &mut BTreeMap<Value, Role>, usages: &Usages, for_windows: bool) {
    let has_ignore = has_ignore(usages);
    if has_ignore {
        roles.insert(IGNORE, Role::Ignored);
    }
    let pixels: u64 = usages.values().map(|usage| usage.pixels.all).sum();
    // A palette that gives 0 a colour shows a class, unless it is the canvas of a few strokes.
    let is_painted = |usage: &Usage| {
        usage.colour.is_some_and(|colour| !is_grey(colour)) && 4 * usage.pixels.all <= 3 * pixels
    };
    let is_canvas =
        |usage: &Usage| usage.is_zero && (for_windows || usage.is_undeclared && !is_painted(usage));
    let zeros = usages.iter().filter(|(_, usage)| is_canvas(usage)).map(|(value, _)| value);
    let canvases = Vec::from_iter(zeros.chain(usages.keys().filter(|it| **it == Value::Blank)));
    roles.extend(canvases.iter().map(|&canvas| (canvas.clone(), Role::Unlabelled)));
    let is_lone = roles.values().filter(|&&role| role == Role::Class).count() == 1;
    if let Some(&canvas) = canvases.first().filter(|_| !for_windows)
        && (is_lone || has_ignore && *canvas != Value::Blank)
    {
        roles.insert(canvas.clone(), Role::Class);
    }
}

/// Whether there is a 255 beside labels that are counted from 1.
fn has_ignore(usages: &Usages) -> bool {
    let highest = HIGHEST_COUNTED.max(usages.len() as u32);
    let is_counted = |value: &Value| match *value {
        Value::Number(number) => number <= highest || number == 255,
        _ => *value == Value::Blank,
    };
    usages.get(&IGNORE).is_some_and(|usage| usage.is_undeclared && !usage.is_zero)
        && usages.contains_key(&Value::Number(1))
        && usages.keys().all(is_counted)
}

/// Whether a stated number or `0xRRGGBB` means this value.
fn is(stated: u32, value: &Value, usage: &Usage) -> bool {
    let colour = match *value {
        Value::Number(number) if number == stated => return true,
        Value::Colour(colour) => return packed(colour) == stated,
        Value::Number(number) => usage.colour.or(u8::try_from(number).ok().map(|grey| [grey; 3])),
        _ => usage.colour,
    };
    // Among numbers, 255 does not mean blue.
    stated > 255 && colour.map(packed) == Some(stated)
}
