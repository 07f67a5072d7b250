use crate::formats::{self, Stored};
use crate::names::is_identifier;
use crate::roles::{Columns, subjects};
use crate::sheet::Sheet;
use crate::table::all_or_none;
use crate::{Table, TableOptions, variables};
use chromarank_file::{Problem, Result, in_file, refuse};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Labels and groups from another file than the numbers.
pub(crate) struct LabelSheet {
    path: PathBuf,
    /// The place of each sample, by name. A bare list of labels has none, and goes by order.
    places: HashMap<String, usize>,
    labels: Vec<String>,
    groups: Option<Vec<String>>,
}

impl LabelSheet {
    pub(crate) fn read(path: &Path, options: &TableOptions) -> Result<Self> {
        let options = TableOptions {
            label_column: options.label_column.clone(),
            group_column: options.group_column.clone(),
            id_column: options.id_column.clone(),
            ignore_columns: options.ignore_columns.clone(),
            ..TableOptions::default()
        };
        let mut read =
            Self { path: path.into(), places: HashMap::new(), labels: vec![], groups: None };
        in_file(path, || {
            match formats::open(path, None)? {
                Stored::Rows(rows) => read.fill(Sheet::new(rows, &options)?, &options)?,
                Stored::Matrices(matrices) => read.labels = variables::only_vector(&matrices)?,
            }
            Ok(read)
        })
    }

    fn fill(&mut self, mut sheet: Sheet, options: &TableOptions) -> Result<(), Problem> {
        let group = sheet.find(options.group_column.as_deref(), "group")?;
        let (start, width) = (sheet.first_used(), sheet.names.len());
        let label = match sheet.find(options.label_column.as_deref(), "label")? {
            Some(column) => column,
            None if width - start <= 2 => width - 1,
            None => return Err(Problem::NoLabelColumn),
        };
        let others = (start..width).filter(|&column| column != label && Some(column) != group);
        let chosen = |&column: &usize| options.id_column.as_ref() == Some(&sheet.names[column]);
        let name = (others.clone().find(chosen))
            .or_else(|| others.clone().find(|&column| is_identifier(&sheet.names[column])))
            .or_else(|| others.clone().next());

        let subject = options
            .subject(&sheet.names)
            .filter(|&column| group.is_none() && column != label && Some(column) != name);
        let (mut labels, mut groups, mut lines) = (vec![], vec![], vec![]);
        while let Some(row) = sheet.next_row()? {
            if let Some(name) = name.map(|column| row.text(column)).transpose()?
                && self.places.insert(name.clone(), labels.len()).is_some()
            {
                refuse!("row {} lists `{name}` again; keep one row a sample", row.number);
            }
            labels.push(row.text(label)?);
            groups.extend(group.or(subject).map(|column| row.text(column)).transpose()?);
            lines.push(row.number);
        }
        let groups = if subject.is_some() { subjects(groups) } else { groups };
        let place = |index: usize| format!("row {}", lines[index]);
        self.labels = all_or_none(labels, "label", place)?.unwrap_or_default();
        self.groups = all_or_none(groups, "group", place)?;
        if self.labels.is_empty() {
            refuse!("has no labels; add a row for each sample");
        }
        Ok(())
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub(crate) fn join(self, table: &mut Table) -> Result<()> {
        let order = in_file(&self.path, || self.order(table))?;
        let arrange = |texts: &[String]| order.iter().map(|&place| texts[place].clone()).collect();
        table.labels = Some(arrange(&self.labels));
        table.groups = self.groups.as_deref().map(arrange).or(table.groups.take());
        Ok(())
    }

    /// For each sample of `table`, its place here.
    fn order(&self, table: &Table) -> Result<Vec<usize>, Problem> {
        let (samples, listed) =
            (table.values.len() / table.columns.len().max(1), self.labels.len());
        if self.places.is_empty() {
            if samples != listed {
                refuse!("has {listed} labels for {samples} samples; give one each, under `label`");
            }
            return Ok((0..samples).collect());
        }
        if table.rows.is_empty() {
            return Err(Problem::UnnamedSamples);
        }
        let mut order = Vec::new();
        for name in &table.rows {
            match self.places.get(name) {
                Some(&place) => order.push(place),
                None => refuse!("has no row for the table's sample `{name}`; add it"),
            }
        }
        let used: HashSet<_> = order.iter().collect();
        let unused = self.places.iter().filter(|(_, place)| !used.contains(place));
        if let Some((name, _)) = unused.min_by_key(|(_, place)| **place) {
            refuse!("lists `{name}`, which is not in the table; correct or remove its row");
        }
        Ok(order)
    }
}
