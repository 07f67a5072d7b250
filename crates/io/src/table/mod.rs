//! From a file to a [`Table`].
//!
//! `formats` gives rows of cells or a ready matrix. A `Sheet` finds the header among the rows,
//! `roles` says what each column is for, `cells` gathers them, and `join` adds outside labels.

mod cells;
mod formats;
mod join;
mod matrix;
mod number;
mod options;
mod roles;
mod row;
mod sheet;

use crate::error::{in_file, refuse};
use crate::{Problem, Result};
pub(crate) use formats::Source;
use join::LabelSheet;
pub(crate) use number::is_number;
pub use options::TableOptions;
pub use roles::{is_identifier, is_remark, is_subject};
pub(crate) use sheet::Sheet;
use std::collections::{HashMap, VecDeque};
use std::path::Path;

/// Samples in rows, however the file had them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The name of each numeric column; `1`, `2` and so on if the file has no header.
    pub columns: Vec<String>,
    /// The name of each sample; `1`, `2` and so on if the file has no ID column.
    pub rows: Vec<String>,
    /// The class of each sample, as text.
    pub labels: Option<Vec<String>>,
    /// The group of each sample.
    pub groups: Option<Vec<String>>,
    /// The numbers, row by row. All are finite, but for NaN where missing values are allowed.
    pub values: Vec<f64>,
}

impl Table {
    /// Reads CSV, TSV, xlsx, npy or MATLAB. The content tells the format, not the extension.
    pub fn read(path: impl AsRef<Path>, options: &TableOptions) -> Result<Self> {
        let path = path.as_ref();
        Self::from_source(in_file(path, || Source::open(path, options))?, path, options)
    }

    pub(crate) fn from_source(source: Source, path: &Path, options: &TableOptions) -> Result<Self> {
        let sheet = options.label_sheet.as_deref().map(|path| LabelSheet::read(path, options));
        let label_sheet = sheet.transpose()?;
        // With a sheet of labels, the named columns are that sheet's.
        let own = match label_sheet {
            Some(_) => &TableOptions { label_column: None, group_column: None, ..options.clone() },
            None => options,
        };
        let (mut table, has_header) = in_file(path, || match source {
            Source::Sheet(sheet) => {
                let has_header = sheet.has_header;
                Ok((cells::read(*sheet, own, label_sheet.as_ref())?, has_header))
            }
            Source::Matrices(matrices) => Ok((matrix::read(matrices, own)?, false)),
        })?;
        in_file(path, || {
            if let Some(wanted) = &options.columns {
                table.select(wanted, has_header)?;
            }
            if table.values.is_empty() {
                refuse!("has no numbers; a table needs a row a sample and a numeric column");
            }
            Ok(())
        })?;
        if let Some(label_sheet) = label_sheet {
            label_sheet.join(&mut table)?;
        }
        if table.rows.is_empty() {
            table.rows = numbered(table.values.len() / table.columns.len().max(1));
        }
        Ok(table)
    }

    /// Keeps the `wanted` columns, in that order.
    fn select(&mut self, wanted: &[String], has_header: bool) -> Result<(), Problem> {
        let width = self.columns.len();
        if self.columns == wanted || (!has_header && width == wanted.len()) {
            self.columns = wanted.to_vec();
            return Ok(());
        }
        if !has_header {
            refuse!(
                "has {width} unnamed columns, but the model has {}; add a header",
                wanted.len()
            );
        }
        let order = column_places(&self.columns, wanted)?;
        let (rows, mut row) = (self.values.len() / width.max(1), Vec::new());
        for index in 0..rows {
            row.clear();
            row.extend(order.iter().map(|place| self.values[index * width + place]));
            self.values[index * order.len()..][..order.len()].copy_from_slice(&row);
        }
        self.values.truncate(rows * order.len());
        self.columns = wanted.to_vec();
        Ok(())
    }
}

/// Where each `wanted` column is among those `found`. Repeated names are matched in turn.
pub fn column_places(found: &[String], wanted: &[String]) -> Result<Vec<usize>, Problem> {
    let mut places = HashMap::<_, VecDeque<_>>::new();
    for (place, name) in found.iter().enumerate() {
        places.entry(name).or_default().push_back(place);
    }
    let mut order = Vec::new();
    for name in wanted {
        match places.get_mut(name).and_then(VecDeque::pop_front) {
            Some(place) => order.push(place),
            None => refuse!("has no column `{name}`, which the model needs; add it"),
        }
    }
    if let Some(name) = wanted.iter().find(|name| !places[name].is_empty()) {
        refuse!("has more columns called `{name}` than the model; remove the extra ones");
    }
    Ok(order)
}

fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

/// The columns of a row-major matrix, as rows.
fn transposed(values: &[f64], width: usize) -> Vec<f64> {
    let mut turned = Vec::with_capacity(values.len());
    (0..width).for_each(|column| turned.extend(values.iter().skip(column).step_by(width)));
    turned
}

/// Whether all samples have a `what`. That only some do is an error.
pub(crate) fn all_or_none(
    mut present: impl Iterator<Item = bool> + Clone,
    what: &str,
    place: impl Fn(usize) -> String,
) -> Result<bool, Problem> {
    let any = present.clone().any(|present| present);
    match present.position(|present| !present) {
        Some(index) if any => refuse!("{} has no {what}; fill it in, or remove it", place(index)),
        _ => Ok(any),
    }
}
