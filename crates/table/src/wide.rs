//! Sheets with a sample in each column, as genes are published.

use crate::cells::gather;
use crate::label_sheet::LabelSheet;
use crate::number::{is_number, is_text};
use crate::roles::{Columns, Roles};
use crate::row::Row;
use crate::sheet::Sheet;
use crate::table::{all_or_none, transposed};
use crate::{Table, TableOptions};
use chromarank_file::{Problem, refuse};
use std::collections::HashSet;

/// Whether the options, or else the names in the header and down the side, put samples in columns.
pub(crate) fn is_wide(
    sheet: &Sheet,
    options: &TableOptions,
    label_sheet: Option<&LabelSheet>,
) -> bool {
    let start = sheet.first_used();
    let side: Vec<_> = sheet.first_rows().filter_map(|row| row.text(start).ok()).collect();
    let only_in = |here: &[String], there: &[String], is_sign: &dyn Fn(&str) -> bool| {
        here.iter().any(|name| is_sign(name)) && !there.iter().any(|name| is_sign(name))
    };
    let header = &sheet.names[start..];
    // A header of classes repeats itself, while the names of features down the side do not.
    let header_is_labels = header.first().is_some_and(|corner| options.is_label(corner))
        && sheet.holds_names(start)
        && header.iter().collect::<HashSet<_>>().len() * 2 <= header.len() + 2
        && header.len() > 3;
    options.samples_in_columns
        || header_is_labels
        || sheet.has_header
            && (only_in(&side, header, &|name| options.is_label(name))
                || label_sheet.is_some_and(|all| only_in(header, &side, &|name| all.lists(name)))
                || options
                    .wanted()
                    .is_some_and(|all| only_in(&side, header, &|name| all.contains(name))))
}

pub(crate) fn read(mut sheet: Sheet, options: &TableOptions) -> Result<Table, Problem> {
    let roles = roles(&sheet, options)?;
    let (side, wanted) = (roles.name.unwrap_or(0), options.wanted());
    let header: Vec<_> = roles.features.iter().map(|&column| sheet.names[column].clone()).collect();
    let (mut rows, mut labels, mut groups, mut columns) = (header, vec![], vec![], vec![]);
    if options.is_label(&sheet.names[side]) {
        labels = std::mem::take(&mut rows);
    }
    let values = gather(&mut sheet, &roles, options, |row| {
        let name = row.text(side)?;
        let texts =
            || roles.features.iter().map(|&column| row.text(column)).collect::<Result<_, _>>();
        if options.is_label(&name) {
            labels = texts()?;
        } else if options.is_group(&name) {
            groups = texts()?;
        } else if !options.sets_aside(&name)
            && wanted.as_ref().is_none_or(|all| all.contains(&*name))
        {
            columns.push(name);
            return Ok(true);
        }
        Ok(false)
    })?;
    for (named, found) in [(&options.label_column, &labels), (&options.group_column, &groups)] {
        if let Some(name) = named.as_ref().filter(|_| found.is_empty()) {
            refuse!("has samples in columns, but no row `{name}`; check the name");
        }
    }
    let place = |index: usize| format!("column {}", roles.features[index] + 1);
    Ok(Table {
        columns,
        rows,
        labels: all_or_none(labels, "label", place)?,
        groups: all_or_none(groups, "group", place)?,
        values: transposed(&values, roles.features.len()),
    })
}

/// The samples stand where the features would. Columns of text describe the features.
fn roles(sheet: &Sheet, options: &TableOptions) -> Result<Roles, Problem> {
    let name = match &options.id_column {
        Some(name) => sheet.find(Some(name), "")?.unwrap_or(0),
        None => sheet.first_used(),
    };
    let is_feature = |row: &&Row| row.text(name).is_ok_and(|name| !options.sets_aside(&name));
    let mut roles = Roles { name: Some(name), ..Roles::default() };
    for (column, title) in sheet.names.iter().enumerate().filter(|&(column, _)| column != name) {
        let mut cells = sheet.first_rows().filter(is_feature).map(|row| row.cell(column));
        let is_note = cells.clone().any(is_text) && !cells.any(is_number);
        if title.is_empty() {
            roles.blank.push(column);
        } else if !is_note && !options.ignore_columns.contains(title) {
            roles.features.push(column);
        }
    }
    if roles.features.is_empty() {
        refuse!("has no columns of numbers; check that its samples are in columns");
    }
    Ok(roles)
}
