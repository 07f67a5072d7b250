//! Sheets with a sample in each column, as genes are published.

use crate::TableOptions;
use crate::cells::gather;
use crate::draft::Draft;
use crate::groups::Identifier;
use crate::label_sheet::LabelSheet;
use crate::matching::{Wanted, counts_from};
use crate::names;
use crate::number::{is_number, is_text};
use crate::roles::{Columns, Roles, identifies};
use crate::row::Row;
use crate::sheet::Sheet;
use crate::table::{all_or_none, transposed};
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
                    .columns
                    .as_deref()
                    .filter(|all| !counts_from(1, all))
                    .map(Wanted::new)
                    .is_some_and(|all| only_in(&side, header, &|name| all.contains(name))))
}

pub(crate) fn read(
    mut sheet: Sheet,
    options: &TableOptions,
    label_sheet: Option<&LabelSheet>,
) -> Result<Draft, Problem> {
    let roles = roles(&sheet, options, label_sheet)?;
    let (side, wanted) = (roles.name.unwrap_or(0), options.columns.as_deref().map(Wanted::new));
    let mut draft = roles.draft(&sheet, |_| Vec::new(), |_| String::new())?;
    let Draft { table, identifiers, .. } = &mut draft;
    let (mut labels, mut groups) = (Vec::new(), Vec::new());
    if options.is_label(&sheet.names[side]) {
        labels = std::mem::take(&mut table.columns);
        table.provenance.label = Some("the header".into());
    }
    table.rows = std::mem::take(&mut table.columns);
    let values = gather(&mut sheet, &roles, options, |row| {
        let name = row.text(side)?;
        let texts = || roles.features.iter().map(|&at| row.text(at)).collect::<Result<Vec<_>, _>>();
        let is_wanted = wanted.as_ref().map(|wanted| wanted.contains(&name));
        if options.is_label(&name) {
            (labels, table.provenance.label) = (texts()?, Some(format!("row `{name}`")));
        } else if options.group_column.is_some() && options.is_group(&name) {
            (groups, table.provenance.groups) = (texts()?, vec![format!("row `{name}`")]);
        } else if options.ignore_columns.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
            table.provenance.set_aside_column(&name, "as asked");
        } else if is_wanted != Some(true)
            && !options.keeps(&name)
            && let Some(kind) = identifies(&name, || texts().unwrap_or_default())
        {
            identifiers.push(Identifier { name, kind, values: texts()? });
        } else if is_wanted.unwrap_or(!options.sets_aside(&name)) {
            table.columns.push(name);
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
    table.labels = all_or_none(labels, "label", place)?;
    table.groups = all_or_none(groups, "group", place)?;
    table.values = transposed(&values, roles.features.len());
    Ok(draft)
}

/// The samples stand where the features would. Columns of text describe the features, as do
/// positions and lengths before the first sample.
fn roles(
    sheet: &Sheet,
    options: &TableOptions,
    label_sheet: Option<&LabelSheet>,
) -> Result<Roles, Problem> {
    let name = match &options.id_column {
        Some(name) if label_sheet.is_some() => sheet.find(Some(name), "").ok().flatten(),
        Some(name) => sheet.find(Some(name), "")?,
        None => None,
    };
    let name = name.unwrap_or(sheet.first_used());
    let title_of = |row: &Row| row.text(name).unwrap_or_default();
    let is_feature = |row: &&Row| {
        !options.sets_aside(&title_of(row)) && names::identifier(&title_of(row)).is_none()
    };
    let features: Vec<_> = sheet.first_rows().filter(is_feature).collect();
    let labels = sheet.first_rows().find(|row| options.is_label(&title_of(row)));
    let mut roles = Roles { name: Some(name), ..Roles::default() };
    for (column, title) in sheet.names.iter().enumerate().filter(|&(column, _)| column != name) {
        let mut cells = features.iter().map(|row| row.cell(column));
        let is_note =
            (names::is_note(title) || cells.clone().any(is_text)) && !cells.any(is_number);
        let has_label = label_sheet.is_some_and(|sheet| sheet.lists(title))
            || labels.is_some_and(|row| !row.cell(column).is_empty());
        if is_note || roles.features.is_empty() && !has_label && names::is_annotation(title) {
            roles.unused.push((column, "it describes the features"));
        } else if title.is_empty() {
            roles.blank.push(column);
        } else if options.ignore_columns.contains(title) {
            roles.unused.push((column, "as asked"));
        } else {
            roles.features.push(column);
        }
    }
    if roles.features.is_empty() {
        refuse!("has no columns of numbers; check that its samples are in columns");
    }
    Ok(roles)
}
