//! What each column of a sheet is for.

use super::join::LabelSheet;
use super::number::{is_number, is_text};
use super::row::Row;
use super::sheet::Sheet;
use crate::error::refuse;
use crate::{Problem, Result, TableOptions};
use std::collections::HashSet;

/// Names of columns that identify a sample, and must not be learnt from even if they are numbers.
const IDENTIFIERS: &str = "path|id|name|sample|samplename|sample_name|sample name|sampleid|file|\
    filename|row|index|patient|patientid|subject|no.|#|unnamed: 0|...1";
/// What several rows may have been measured on.
const SUBJECTS: &str = "patient|subject|donor|animal";
/// Columns that say which part of the image at `path` a row describes.
const PARTS: &str = "mask|region|cell|x|y|width|height";
/// Columns of free text. Any other text may be a category, which the user must decide about.
const NOTES: &str = "note|notes|remark|remarks|comment|comments|description";

fn is_among(name: &str, list: &str) -> bool {
    list.split('|').any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a column of that name identifies samples, and so is never a feature.
pub fn is_identifier(name: &str) -> bool {
    is_among(name, IDENTIFIERS)
        || name.rsplit_once(['_', ' ', '.', '-']).is_some_and(|(_, end)| is_among(end, "id"))
}

/// Whether rows that agree in a column of that name, such as `patient_id`, are related.
pub fn is_subject(name: &str) -> bool {
    let stem =
        |name: &str| name.trim_end_matches("id").trim_end_matches(['_', ' ', '.', '-']).to_owned();
    is_identifier(name) && is_among(&stem(&name.to_ascii_lowercase()), SUBJECTS)
}

/// Whether a column holds notes or, beside a column `path`, says which part of an image is meant.
pub fn is_remark(name: &str, has_paths: bool, has_numbers: impl FnOnce() -> bool) -> bool {
    has_paths && is_among(name, PARTS) || is_among(name, NOTES) && !has_numbers()
}

/// Columns, by their place in the sheet.
#[derive(Default)]
pub(super) struct Roles {
    pub numbers: Vec<usize>,
    /// Those without a name, which must stay empty.
    pub blank: Vec<usize>,
    pub name: Option<usize>,
    pub label: Option<usize>,
    pub group: Option<usize>,
    /// Stands in for a missing column of groups.
    pub subject: Option<usize>,
}

impl Roles {
    /// For a sheet with a sample in each row.
    pub(super) fn of_features(sheet: &Sheet, options: &TableOptions) -> Result<Self, Problem> {
        let label = sheet.find(options.label_column.as_deref(), "label")?;
        let group = sheet.find(options.group_column.as_deref(), "group")?;
        let wanted = wanted(options).filter(|_| sheet.has_header);
        let has_paths = sheet.find(None, "path")?.is_some();
        let mut roles = Self {
            label,
            group,
            subject: options.subject(&sheet.names).filter(|_| group.is_none()),
            ..Self::default()
        };
        let mut identifiers = Vec::new();
        let start = first_used(sheet);
        for (column, name) in sheet.names.iter().enumerate() {
            let is_wanted = wanted.as_ref().map(|wanted| wanted.contains(name.as_str()));
            let has_numbers = || sheet.first_cells(column).any(is_number);
            if options.sets_aside(name) {
                continue;
            } else if is_wanted == Some(true) {
                roles.numbers.push(column);
            } else if is_identifier(name)
                || (column == start && (name.is_empty() || holds_names(sheet, column)))
                || (column == start && sheet.has_header && counts_rows(sheet, column))
            {
                identifiers.push(column);
            } else if name.is_empty() {
                roles.blank.push(column);
            } else if is_wanted.is_none() && !is_remark(name, has_paths, has_numbers) {
                roles.numbers.push(column);
            }
        }
        for name in &options.ignore_columns {
            sheet.find(Some(name), "")?;
        }
        // Names say more than the row numbers that R and pandas put before them.
        let named = identifiers.iter().find(|&&column| holds_names(sheet, column));
        let titled = identifiers.iter().find(|&&column| !sheet.names[column].is_empty());
        roles.name = match &options.id_column {
            Some(name) => sheet.find(Some(name), "")?,
            None => named.or(titled).or(identifiers.first()).copied(),
        };
        Ok(roles)
    }

    /// For a sheet with a sample in each column. Columns of text describe the features.
    pub(super) fn of_samples(sheet: &Sheet, options: &TableOptions) -> Result<Self, Problem> {
        let name = match &options.id_column {
            Some(name) => sheet.find(Some(name), "")?.unwrap_or(0),
            None => first_used(sheet),
        };
        let is_feature = |row: &&Row| row.text(name).is_ok_and(|name| !options.sets_aside(&name));
        let mut roles = Self { name: Some(name), ..Self::default() };
        for (column, title) in sheet.names.iter().enumerate().filter(|&(column, _)| column != name)
        {
            let mut cells = sheet.first_rows().filter(is_feature).map(|row| row.cell(column));
            let is_note = cells.clone().any(is_text) && !cells.any(is_number);
            if title.is_empty() {
                roles.blank.push(column);
            } else if !is_note && !options.ignore_columns.contains(title) {
                roles.numbers.push(column);
            }
        }
        if roles.numbers.is_empty() {
            refuse!("has no columns of numbers; check that its samples are in columns");
        }
        Ok(roles)
    }
}

/// Whether the options, or else the names in the header and down the side, put samples in columns.
pub(super) fn has_samples_in_columns(
    sheet: &Sheet,
    options: &TableOptions,
    label_sheet: Option<&LabelSheet>,
) -> bool {
    let start = first_used(sheet);
    let side: Vec<_> = sheet.first_rows().filter_map(|row| row.text(start).ok()).collect();
    let only_in = |here: &[String], there: &[String], is_sign: &dyn Fn(&str) -> bool| {
        here.iter().any(|name| is_sign(name)) && !there.iter().any(|name| is_sign(name))
    };
    let header = &sheet.names[start..];
    // A header of classes repeats itself, while the names of features down the side do not.
    let header_is_labels = header.first().is_some_and(|corner| options.is_label(corner))
        && holds_names(sheet, start)
        && header.iter().collect::<HashSet<_>>().len() * 2 <= header.len() + 2
        && header.len() > 3;
    options.samples_in_columns
        || header_is_labels
        || sheet.has_header
            && (only_in(&side, header, &|name| options.is_label(name))
                || label_sheet.is_some_and(|all| only_in(header, &side, &|name| all.lists(name)))
                || wanted(options)
                    .is_some_and(|all| only_in(&side, header, &|name| all.contains(name))))
}

pub(super) fn wanted(options: &TableOptions) -> Option<HashSet<&str>> {
    Some(options.columns.as_ref()?.iter().map(String::as_str).collect())
}

/// Spreadsheets often leave a margin of empty columns.
pub(super) fn first_used(sheet: &Sheet) -> usize {
    let is_used = |&column: &usize| {
        !sheet.names[column].is_empty() || sheet.first_cells(column).any(|cell| !cell.is_empty())
    };
    (0..sheet.names.len()).find(is_used).unwrap_or(0)
}

/// Text that never repeats.
fn holds_names(sheet: &Sheet, column: usize) -> bool {
    let mut seen = HashSet::new();
    sheet.first_cells(column).all(|cell| is_text(cell) && seen.insert(cell))
}

/// 1, 2, 3 and so on. In a sheet that is sorted by class, that would give the class away.
fn counts_rows(sheet: &Sheet, column: usize) -> bool {
    const CONVINCING: usize = 8;
    let mut rows = sheet.first_rows().zip(1..);
    sheet.first_rows().count() >= CONVINCING
        && rows.all(|(row, number): (_, u64)| {
            row.text(column).is_ok_and(|text| text == number.to_string())
        })
}
