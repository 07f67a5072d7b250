use super::Picture;
use crate::{Error, Result};
use chromarank_io::{Provenance, column_places, unnamed_places};
use std::borrow::Cow;

/// Samples in rows.
#[derive(Clone, Debug)]
pub struct Matrix<'a> {
    /// The name of each column. Columns without names are matched by their order.
    pub columns: Option<Vec<String>>,
    /// The name of each row.
    pub rows: Vec<String>,
    /// The values, row by row. NaN is a missing one.
    pub values: Cow<'a, [f64]>,
}

impl Matrix<'_> {
    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns.as_ref().map_or(self.values.len() / self.rows.len().max(1), Vec::len)
    }

    /// The names of the columns, or else `1`, `2` and so on.
    pub fn column_names(&self) -> Cow<'_, [String]> {
        let numbers = || (1..=self.width()).map(|number| number.to_string()).collect();
        self.columns.as_deref().map_or_else(numbers, Cow::from)
    }

    /// The values of the `wanted` columns, in that order.
    pub(crate) fn values_of(&self, wanted: &[String]) -> Result<Cow<'_, [f64]>> {
        let (width, needed) = (self.width(), wanted.len());
        let places = match &self.columns {
            Some(columns) if columns != wanted => {
                column_places(columns, wanted).map_err(Error::Table)?
            }
            _ if width == needed => return Ok(self.values[..].into()),
            _ => unnamed_places(width, wanted).ok_or_else(|| {
                Error::invalid(format!("the model needs {needed} columns, not {width}"))
            })?,
        };
        let rows = self.values.chunks_exact(width.max(1));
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
    /// Where the labels and groups came from, and what was left out.
    pub provenance: Provenance,
}

impl<'a> Data<'a> {
    /// Gives each sample a class.
    pub fn with_labels(self, labels: Vec<String>) -> Self {
        Self { labels: Some(labels), ..self }
    }

    /// Its table, unless it is pictures.
    pub fn table(&self) -> Option<&Matrix<'a>> {
        match &self.content {
            Content::Pictures(_) => None,
            Content::Table(table) => Some(table),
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

    /// Whether its classes come from label masks, and so belong to pixels.
    pub fn is_annotated(&self) -> bool {
        self.pictures().iter().any(|picture| picture.labels.is_some())
    }

    /// Its pictures, labels and groups, without a copy of any pixels.
    pub(crate) fn borrowed(&self) -> Data<'_> {
        let pictures = Vec::from_iter(self.pictures().iter().map(Picture::borrowed));
        Data { labels: self.labels.clone(), groups: self.groups.clone(), ..pictures.into() }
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
                if table.values.is_empty() || table.values.len() != count * table.width() =>
            {
                Err(Error::invalid("the table's values do not fill its rows and columns"))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> From<Vec<Picture<'a>>> for Data<'a> {
    fn from(pictures: Vec<Picture<'a>>) -> Self {
        Self {
            content: Content::Pictures(pictures),
            labels: None,
            groups: None,
            provenance: Provenance::default(),
        }
    }
}

impl<'a> From<Matrix<'a>> for Data<'a> {
    fn from(table: Matrix<'a>) -> Self {
        Self {
            content: Content::Table(table),
            labels: None,
            groups: None,
            provenance: Provenance::default(),
        }
    }
}
