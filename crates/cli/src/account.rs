//! What was read, as a few lines of text.

use crate::summary::percent;
use chromarank::{Account, Meaning};

/// Past this many items, a line only counts the rest.
const LISTED: usize = 8;

fn listing(items: &[String]) -> String {
    match items.len().checked_sub(LISTED) {
        Some(more @ 1..) => format!("{}; and {more} more", items[..LISTED].join("; ")),
        _ => items.join("; "),
    }
}

/// A line for each value of the label masks.
fn meanings(meanings: &[Meaning]) -> String {
    let width = meanings.iter().map(|meaning| meaning.value.chars().count()).max().unwrap_or(0);
    let line = |Meaning { value, role, pixels, share, .. }: &Meaning| {
        let share = if *share < 0.001 { "<0.1%".into() } else { percent(*share) };
        format!("\n    {value:width$}  {role:10}  {share:>6}  {pixels} px")
    };
    meanings.iter().map(line).collect()
}

pub(crate) fn text(account: &Account) -> String {
    let Account { samples, classes, grouped_by, copies, set_aside, .. } = account;
    let read = match (account.features, account.bands) {
        (Some(features), _) => format!("{samples} samples of {features} feature(s)"),
        (None, bands) => format!("{samples} image(s) of {} band(s)", bands.unwrap_or(0)),
    };
    let label = account.label.as_deref().unwrap_or("the label mask");
    let groups = account
        .groups
        .map_or("none".into(), |groups| format!("{groups}, from {}", grouped_by.join(" and ")));
    let mut values = meanings(&account.meanings);
    if !account.test_meanings.is_empty() {
        values += &format!("\n  in the test masks:{}", meanings(&account.test_meanings));
    }
    let canvases = account.meanings.iter().filter(|meaning| meaning.may_be_canvas);
    let doubts = canvases.map(|Meaning { value, .. }| {
        format!(
            "class `{value}` covers nearly every pixel, so if it is only the canvas of your strokes, \
             give --unlabelled '{value}'"
        )
    });
    let notes = Vec::from_iter(doubts.chain(account.notes.iter().cloned()));
    let mut text = format!(
        "read {read}\n  label: {classes} class(es), from {label}{values}\n  groups: {groups}"
    );
    if let Some(first) = copies.first() {
        let (images, sets) = (copies.concat().len(), copies.len());
        text += &format!(
            "\n  near copies: {images} images in {sets} set(s), such as {} and {}",
            first[0], first[1]
        );
    }
    for (title, items) in [("set aside", set_aside), ("notes", &notes)] {
        text.extend(items.first().map(|_| format!("\n  {title}: {}", listing(items))));
    }
    text
}
