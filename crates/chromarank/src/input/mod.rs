//! What users bring: pictures or a table, with labels and groups.

mod picture;
pub(crate) mod regions;

pub(crate) use picture::Opened;
pub use picture::Picture;

use crate::{Error, Result};
use chromarank_colour::Range;
use chromarank_io::{self as io, ReadOptions, TableOptions};
use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

/// Samples in rows.
#[derive(Clone, Debug)]
pub struct Matrix<'a> {
    /// The name of each column.
    pub columns: Vec<String>,
    /// The name of each row.
    pub rows: Vec<String>,
    /// The values, row by row. NaN is a missing one.
    pub values: Cow<'a, [f64]>,
}

impl Matrix<'_> {
    /// The values of the `wanted` columns, in that order.
    pub(crate) fn values_of(&self, wanted: &[String]) -> Result<Cow<'_, [f64]>> {
        if self.columns == wanted {
            return Ok(self.values[..].into());
        }
        let places = io::column_places(&self.columns, wanted)
            .map_err(|problem| Error::invalid(format!("the table {problem}")))?;
        let rows = self.values.chunks_exact(self.columns.len().max(1));
        Ok(rows.flat_map(|row| places.iter().map(|&place| row[place])).collect())
    }
}

/// The samples themselves.
#[derive(Clone, Debug)]
pub enum Content<'a> {
    /// Images, in files or in memory.
    Pictures(Vec<Picture<'a>>),
    /// Rows of numbers.
    Table(Matrix<'a>),
}

/// Samples to learn from or to predict.
#[derive(Clone, Debug)]
pub struct Data<'a> {
    /// The samples.
    pub content: Content<'a>,
    /// The class of each.
    pub labels: Option<Vec<String>>,
    /// What each must not be split from, such as its patient.
    pub groups: Option<Vec<String>>,
}

impl<'a> Data<'a> {
    /// Opens a folder with one sub-folder a class, a manifest or a table, with default options.
    pub fn labelled(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::listed(
            io::Data::labelled(path, &TableOptions::default())?,
            &ReadOptions::default(),
        ))
    }

    /// Opens images, folders and manifests, or one table, with default options.
    pub fn inputs(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Ok(Self::listed(
            io::Data::inputs(paths, &TableOptions::default())?,
            &ReadOptions::default(),
        ))
    }

    /// Takes what [`io::Data`] has found. Images will be read with those options.
    pub fn listed(data: io::Data, options: &ReadOptions) -> Self {
        match data {
            io::Data::Table(io::Table { columns, rows, labels, groups, values }) => Self {
                content: Content::Table(Matrix { columns, rows, values: values.into() }),
                labels,
                groups,
            },
            io::Data::Images(entries) => {
                let options = Arc::new(options.clone());
                let labels = entries.iter().map(|entry| entry.label.clone()).collect();
                let groups = entries.iter().map(|entry| entry.group.clone()).collect();
                let pictures = entries
                    .into_iter()
                    .map(|entry| Picture::file(entry.path, entry.mask, options.clone()));
                Self { content: Content::Pictures(pictures.collect()), labels, groups }
            }
        }
    }

    /// Gives each sample a class.
    pub fn with_labels(self, labels: Vec<String>) -> Self {
        Self { labels: Some(labels), ..self }
    }

    /// States the [black and white](Picture::with_range) of all its pictures.
    pub fn with_range(mut self, range: Option<Range>) -> Self {
        if let Content::Pictures(pictures) = &mut self.content {
            *pictures = pictures.drain(..).map(|picture| picture.with_range(range)).collect();
        }
        self
    }

    /// The names of its columns, if it is a table.
    pub fn columns(&self) -> Option<&[String]> {
        match &self.content {
            Content::Pictures(_) => None,
            Content::Table(table) => Some(&table.columns),
        }
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        match &self.content {
            Content::Pictures(pictures) => pictures.len(),
            Content::Table(table) => table.rows.len(),
        }
    }

    /// A sample's path or row name.
    pub fn name(&self, index: usize) -> &str {
        match &self.content {
            Content::Pictures(pictures) => pictures[index].name(),
            Content::Table(table) => &table.rows[index],
        }
    }

    /// Its pictures; none if it is a table.
    pub fn pictures(&self) -> &[Picture<'a>] {
        match &self.content {
            Content::Pictures(pictures) => pictures,
            Content::Table(_) => &[],
        }
    }

    /// These samples and then those of a test set.
    pub fn followed_by(mut self, test: Self) -> Result<Self> {
        let join =
            |own: Option<Vec<String>>, more: Option<Vec<String>>| Some([own?, more?].concat());
        // Without groups of their own, test samples are unrelated.
        let test_groups = test
            .groups
            .clone()
            .unwrap_or_else(|| (0..test.count()).map(|row| format!("test row {row}")).collect());
        match (&mut self.content, test.content) {
            (Content::Pictures(own), Content::Pictures(more)) => own.extend(more),
            (Content::Table(own), Content::Table(more)) => {
                own.values.to_mut().extend_from_slice(&more.values_of(&own.columns)?);
                own.rows.extend(more.rows);
            }
            _ => {
                return Err(Error::invalid(
                    "the test set must be of the same kind as the data: images, or a table",
                ));
            }
        }
        Ok(Self {
            content: self.content,
            labels: join(self.labels, test.labels),
            groups: join(self.groups, Some(test_groups)),
        })
    }

    /// Fails unless there are samples, and a label and a group for each if there are any.
    pub(crate) fn check(&self) -> Result<()> {
        let count = self.count();
        for (what, values) in [("labels", &self.labels), ("groups", &self.groups)] {
            if let Some(found) = values.as_ref().map(Vec::len).filter(|&found| found != count) {
                return Err(Error::invalid(format!(
                    "there are {found} {what} for {count} samples"
                )));
            }
        }
        match &self.content {
            _ if count == 0 => Err(Error::invalid("there are no samples")),
            Content::Table(table)
                if table.columns.is_empty()
                    || table.values.len() != count * table.columns.len() =>
            {
                Err(Error::invalid("the table's values do not fill its rows and columns"))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> From<Vec<Picture<'a>>> for Data<'a> {
    fn from(pictures: Vec<Picture<'a>>) -> Self {
        Self { content: Content::Pictures(pictures), labels: None, groups: None }
    }
}

impl<'a> From<Matrix<'a>> for Data<'a> {
    fn from(table: Matrix<'a>) -> Self {
        Self { content: Content::Table(table), labels: None, groups: None }
    }
}
