//! Which values are classes.

use super::Role;
use super::notation::{Value, is_grey};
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
        (Value::Blank, Unlabelled::Value(_) | Unlabelled::Colour(_)) => Role::Unlabelled,
        _ if is(unlabelled, value, usage) => Role::Unlabelled,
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
    let is_most = |usage: &Usage| 4 * usage.pixels.all > 3 * pixels;
    // A palette that gives 0 a colour shows a class, unless it is the canvas of a few strokes.
    let is_painted =
        |usage: &Usage| usage.colour.is_some_and(|colour| !is_grey(colour)) && !is_most(usage);
    // Paint programs start with white, on which black is a stroke like any other.
    let is_paper =
        |usage: &Usage| usage.colour == Some([255; 3]) && usage.is_undeclared && is_most(usage);
    let values = usages.keys().filter(|it| !matches!(it, Value::Blank | Value::Ignored)).count();
    let is_on_paper = values > 2 && !has_ignore && usages.values().any(is_paper);
    let is_canvas = |usage: &Usage| match is_on_paper {
        _ if usage.is_zero && for_windows => true,
        true => is_paper(usage),
        false => usage.is_zero && usage.is_undeclared && !is_painted(usage),
    };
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

/// Whether a stated number or colour means this value.
pub(super) fn is(stated: Unlabelled, value: &Value, usage: &Usage) -> bool {
    let grey = |number: u32| u8::try_from(number).ok().map(|grey| [grey; 3]);
    match (stated, value) {
        (Unlabelled::Value(stated), &Value::Number(number)) => number == stated,
        (Unlabelled::Value(stated), &Value::Colour(colour)) => grey(stated) == Some(colour),
        (Unlabelled::Colour(stated), &Value::Number(number)) => {
            usage.colour.or(grey(number)) == Some(stated)
        }
        (Unlabelled::Colour(stated), _) => usage.colour == Some(stated),
        _ => false,
    }
}
