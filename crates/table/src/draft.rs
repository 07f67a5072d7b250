//! A table whose cells are read, and the decisions that need whole columns.

use crate::groups::{self, Identifier};
use crate::matching::{column_places, unnamed_places};
use crate::names::{self, Kind};
use crate::numbering::{is_numbering, is_running, numbers_subjects};
use crate::{Table, TableOptions};
use chromarank_file::{Problem, refuse};
use rayon::prelude::*;
use std::collections::HashSet;

#[derive(Default)]
pub(crate) struct Draft {
    /// It has groups only if the user named their column.
    pub table: Table,
    pub identifiers: Vec<Identifier>,
    pub has_header: bool,
}

impl Draft {
    /// Keeps the columns that a model needs, or else those that are no identifiers.
    pub(crate) fn choose_features(&mut self, options: &TableOptions) -> Result<(), Problem> {
        match &options.columns {
            Some(wanted) if self.table.columns == *wanted => {}
            Some(wanted) => self.select(wanted, options)?,
            None => self.take_out_identifiers(options),
        }
        if let (true, Some(last)) = (self.table.values.is_empty(), self.identifiers.last())
            && !last.values.is_empty()
        {
            refuse!(
                "has no numbers but those of identifiers, such as `{}`; add a feature, or list image files with their extensions",
                last.name
            );
        } else if self.table.values.is_empty() {
            refuse!("has no numbers; a table needs a row a sample and a numeric column");
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Table {
        let Self { mut table, identifiers, .. } = self;
        if table.groups.is_some() {
            let names = identifiers.iter().map(|identifier| &identifier.name);
            names.for_each(|name| table.provenance.set_aside_column(name, "an identifier"));
        } else {
            table.groups = groups::of(identifiers, table.labels.as_deref(), &mut table.provenance);
        }
        table
    }

    fn select(&mut self, wanted: &[String], options: &TableOptions) -> Result<(), Problem> {
        let unnamed = |table: &Table| unnamed_places(table.columns.len(), wanted);
        if !self.has_header && unnamed(&self.table).is_none() {
            self.take_out_identifiers(options);
        }
        let (width, needed) = (self.table.columns.len(), wanted.len());
        let order = match unnamed(&self.table) {
            _ if self.has_header => column_places(&self.table.columns, wanted)?,
            Some(order) => order,
            None => {
                refuse!("has {width} unnamed columns, but the model has {needed}; add a header")
            }
        };
        self.table.keep(&order);
        self.table.columns = wanted.to_vec();
        Ok(())
    }

    fn take_out_identifiers(&mut self, options: &TableOptions) {
        let table = &self.table;
        let kind = |(column, name): (usize, &String)| {
            let proves = |proof| {
                is_numbering(&Vec::from_iter(table.column(column)), proof, table.labels.as_deref())
            };
            let named =
                names::identifier(name).filter(|&(_, proof)| proof.is_hard() && proves(proof));
            let counts_rows = || is_running(table.column(column));
            let is_subject = || {
                table
                    .labels
                    .as_ref()
                    .is_some_and(|labels| numbers_subjects(table.column(column), labels))
            };
            let unnamed = || {
                (counts_rows().then_some(Kind::Part))
                    .or_else(|| is_subject().then_some(Kind::Source))
            };
            let kind = named
                .map(|(kind, _)| kind)
                .or_else(|| unnamed().filter(|_| !names::is_measure(name)));
            kind.filter(|_| !options.keeps(name))
        };
        let kinds: Vec<_> = table.columns.par_iter().enumerate().map(kind).collect();
        let (mut features, before) = (Vec::new(), self.identifiers.len());
        for (column, kind) in kinds.into_iter().enumerate() {
            let Some(kind) = kind else {
                features.push(column);
                continue;
            };
            let values = table.column(column).map(|value| value.to_string()).collect();
            self.identifiers.push(Identifier { name: table.columns[column].clone(), kind, values });
        }
        let is_distinct =
            |it: &&Identifier| HashSet::<_>::from_iter(&it.values).len() == it.values.len();
        if let Some(numbers) = self.identifiers[before..].iter().find(is_distinct)
            && self.table.rows.is_empty()
        {
            self.table.rows = numbers.values.clone();
        }
        self.table.keep(&features);
    }
}
