//! Finds the header among the first rows of a sheet.

use crate::TableOptions;
use crate::matching::{Wanted, counts_from};
use crate::names::{self};
use crate::number::{self, Cell, is_number, is_text};
use crate::row::Row;
use std::collections::VecDeque;

/// The greatest width that two rows share, so that neither a title nor one bad row decides.
pub(crate) fn usual_width(rows: &VecDeque<Row>) -> usize {
    let mut extents: Vec<_> = rows.iter().map(Row::extent).collect();
    extents.sort_unstable();
    let widest = extents.last().copied().unwrap_or(0);
    let shared = extents.windows(2).rfind(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    shared.filter(|shared| shared * 2 > widest).unwrap_or(widest)
}

pub(crate) fn count_titles(rows: &VecDeque<Row>, width: usize, options: &TableOptions) -> usize {
    let names_label = |row: &Row| {
        (0..row.len()).any(|at| str::from_utf8(row.cell(at)).is_ok_and(|s| options.is_label(s)))
    };
    let narrow = rows.iter().take_while(|row| row.extent() < width).count();
    // A title with commas may be nearly as wide as a narrow table; then the header is the proof.
    match rows.iter().take(narrow + 1).position(|row| row.extent() + 1 >= width && names_label(row))
    {
        Some(header) if header < narrow || is_text(rows[header].cell(width - 1)) => header,
        _ => rows.iter().take_while(|row| row.extent() * 2 <= width).count(),
    }
}

/// Numbers may be names too: wavelengths, or the 0, 1, 2 of pandas. But a row of numbers that is
/// taken for a header loses a sample, so it needs some sign.
pub(crate) fn is_header(cells: &[String], rows: &VecDeque<Row>, options: &TableOptions) -> bool {
    let is_role = |name: &String| {
        is_text(name)
            && (options.sets_aside(name)
                || names::identifier(name).is_some_and(|(_, proof)| !proof.is_hard()))
    };
    let heads_numbers = |(column, name): (usize, &String)| {
        is_text(name) && rows.iter().skip(1).any(|row| is_number(row.cell(column)))
    };
    let counts_up = cells.len() > 2 && counts_from(0, cells);
    let heads_row_names =
        cells[0].is_empty() && rows.iter().skip(1).all(|row| !row.cell(0).is_empty());
    let texts = cells.iter().filter(|cell| is_text(cell)).count();
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    options.samples_in_columns
        || cells.iter().any(is_role)
        || (texts > numbers && cells.iter().enumerate().any(heads_numbers))
        || (numbers == 0 && texts > 1)
        || counts_up
        || heads_row_names
        || is_axis(rows)
        || options.columns.as_ref().is_some_and(|wanted| {
            wanted.len() > 1
                && !counts_from(1, wanted)
                && !counts_from(0, wanted)
                && Wanted::new(wanted).are_mostly_in(cells)
        })
}

/// Whether the first row is a scale such as wavelengths: its numbers are in order, and either
/// evenly spaced or far from all values below them, as the next row's are not.
fn is_axis(rows: &VecDeque<Row>) -> bool {
    let numbers = |row: &Row| -> Vec<f64> {
        let cells = (0..row.len()).map(|column| number::read(row.cell(column)));
        cells
            .filter_map(|cell| if let Cell::Number(value, _) = cell { Some(value) } else { None })
            .collect()
    };
    let is_ordered = |row: &[f64]| row.is_sorted_by(|a, b| a < b) || row.is_sorted_by(|a, b| a > b);
    let is_even = |row: &[f64]| {
        let step = |pair: &[f64]| pair[1] - pair[0];
        row.len() > 2
            && is_ordered(row)
            && row.windows(2).all(|pair| (step(pair) / step(row) - 1.0).abs() < 0.05)
    };
    let top = numbers(&rows[0]);
    if top.len() < 4 || !is_ordered(&top) || rows.len() < 2 {
        return false;
    }
    let below = rows.iter().skip(1).flat_map(numbers);
    let (least, most) = below.fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it), b.max(it)));
    let near = least - (most - least)..=most + (most - least);
    let is_far = 2 * top.iter().filter(|value| !near.contains(value)).count() > top.len();
    let next = numbers(&rows[1]);
    is_far && !is_ordered(&next) || is_even(&top) && !is_even(&next) && (is_far || top.len() >= 8)
}
