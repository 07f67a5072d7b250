//! Labels and groups from another file than the numbers.

use crate::draft::Draft;
use crate::formats::{self, Stored};
use crate::number::is_text;
use crate::roles::{Columns, Roles};
use crate::sheet::Sheet;
use crate::{TableOptions, cells, names, variables};
use chromarank_file::{Problem, Result, in_file, refuse};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(crate) struct LabelSheet {
    path: PathBuf,
    /// The columns that may name the samples, the likeliest first. A bare list of labels has none,
    /// and goes by order.
    names: Vec<Vec<String>>,
    listed: HashSet<String>,
    /// The columns to ignore that it has.
    ignored: Vec<String>,
    lines: Vec<u64>,
    draft: Draft,
}

impl LabelSheet {
    pub(crate) fn read(path: &Path, options: &TableOptions) -> Result<Self> {
        let (names, listed, ignored, lines, draft) = Default::default();
        let mut read = Self { path: path.into(), names, listed, ignored, lines, draft };
        in_file(path, || {
            let own = TableOptions {
                samples_in_columns: false,
                columns: None,
                feature_columns: Vec::new(),
                ..options.clone()
            };
            match formats::open(path, None)? {
                Stored::Rows(rows) => read.fill(Sheet::new(rows, &own)?, own)?,
                Stored::Matrices(all) => {
                    read.draft.table.labels = Some(variables::only_vector(&all)?)
                }
            }
            if read.draft.table.labels.is_none() {
                refuse!("has no labels; add a row for each sample");
            }
            if options.shares_label_sheet && read.names.is_empty() {
                refuse!("names no samples, so it cannot serve several tables; add their names");
            }
            Ok(read)
        })
    }

    fn fill(&mut self, mut sheet: Sheet, mut options: TableOptions) -> Result<(), Problem> {
        // These may be columns of the table instead.
        options.ignore_columns.retain(|name| sheet.find(Some(name), "").is_ok());
        options.id_column.take_if(|name| sheet.find(Some(name), "").is_err());
        let (start, width) = (sheet.first_used(), sheet.names.len());
        if sheet.find(options.label_column.as_deref(), "label")?.is_none() {
            let last = &sheet.names[width - 1];
            let is_identifier = names::identifier(last).is_some_and(|(_, proof)| !proof.is_hard());
            if width - start > 2 || is_identifier && !options.is_group(last) {
                return Err(Problem::NoLabelColumn);
            }
            options.label_column = Some(sheet.names[width - 1].clone());
        }
        let roles = Roles::of(&sheet, &options)?;
        let others = (start..width).filter(|&column| {
            ![roles.label, roles.group].contains(&Some(column))
                && !options.is_group(&sheet.names[column])
        });
        let texts = others.clone().filter(|&column| sheet.holds_names(column));
        let names: Vec<_> = match options.id_column {
            Some(_) => roles.name.into_iter().collect(),
            None => roles.name.into_iter().chain(others.take(1)).chain(texts).collect(),
        };
        let (cells, lines, draft) = cells::without_numbers(&mut sheet, roles, &names, &options)?;
        self.names = names.iter().map(|column| cells[column].clone()).collect();
        self.listed = self.names.concat().into_iter().collect();
        (self.lines, self.draft, self.ignored) = (lines, draft, options.ignore_columns);
        Ok(())
    }

    /// The options without the columns that are this sheet's.
    pub(crate) fn options_for_table(&self, options: &TableOptions) -> TableOptions {
        let mut options =
            TableOptions { label_column: None, group_column: None, ..options.clone() };
        options.ignore_columns.retain(|name| !self.ignored.contains(name));
        options
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.listed.contains(name)
    }

    pub(crate) fn join(self, draft: &mut Draft) -> Result<()> {
        let order = in_file(&self.path, || self.order(draft))?;
        let arrange = |texts: &[String]| order.iter().map(|&place| texts[place].clone()).collect();
        let (Draft { table: own, identifiers, .. }, table) = (self.draft, &mut draft.table);
        let labels = own.labels.unwrap_or_default();
        (table.labels, table.groups) = (Some(arrange(&labels)), own.groups.as_deref().map(arrange));
        let used = order.iter().collect::<HashSet<_>>().len();
        for mut identifier in identifiers {
            identifier.values = arrange(&identifier.values);
            if identifier.values == table.rows && used == order.len() {
                continue;
            }
            draft
                .identifiers
                .retain(|other| other.name != identifier.name || other.values != identifier.values);
            draft.identifiers.push(identifier);
        }
        let (sheet, provenance) = ("the label sheet", &mut table.provenance);
        provenance.label =
            Some(own.provenance.label.map_or(sheet.into(), |it| format!("{it} of {sheet}")));
        provenance.groups = own.provenance.groups;
        provenance.notes.extend(own.provenance.notes);
        provenance.set_aside.extend(own.provenance.set_aside);
        if let unused @ 1.. = labels.len() - used
            && !self.names.is_empty()
        {
            provenance.set_aside.push(format!("{unused} row(s) of {sheet} (not in the table)"));
        }
        Ok(())
    }

    /// For each sample of the table, its place here.
    fn order(&self, Draft { table, .. }: &Draft) -> Result<Vec<usize>, Problem> {
        let wanted: HashSet<_> = table.rows.iter().collect();
        let matches = |names: &&Vec<String>| {
            names.iter().filter(|name| wanted.contains(name)).collect::<HashSet<_>>().len()
        };
        let Some(names) = self.names.iter().rev().max_by_key(matches) else {
            let labels = self.draft.table.labels.as_deref().unwrap_or_default();
            let (samples, listed) = (table.count(), labels.len());
            // A heading above text looks like one more label, which no other sample has.
            let is_headed =
                !self.draft.has_header && is_text(&labels[0]) && !labels[1..].contains(&labels[0]);
            return match listed.checked_sub(samples) {
                Some(0) => Ok((0..samples).collect()),
                Some(1) if is_headed => Ok((1..listed).collect()),
                None if listed + 1 == samples => refuse!(
                    "has {listed} labels for {samples} samples; give one each, or if the table's first \
                     row is a header, put a letter before each of its numbers"
                ),
                _ => refuse!(
                    "has {listed} labels for {samples} samples; give one each, under `label`"
                ),
            };
        };
        if table.rows.is_empty() {
            return Err(Problem::UnnamedSamples);
        } else if matches(&names) == 0 {
            let (here, row, column) = (&names[0], &table.rows[0], &table.columns[0]);
            refuse!(
                "none of its names matches the table's: it has `{here}`, and the table has the row \
                 `{row}` and the column `{column}`; spell them alike"
            );
        }
        let mut places = HashMap::new();
        for (place, name) in names.iter().enumerate() {
            if places.insert(name, place).is_some() && wanted.contains(name) {
                refuse!("row {} lists `{name}` again; keep one row a sample", self.lines[place]);
            }
        }
        let place = |name| match places.get(name) {
            Some(&place) => Ok(place),
            None => refuse!("has no row for the table's sample `{name}`; add it"),
        };
        table.rows.iter().map(place).collect()
    }
}
