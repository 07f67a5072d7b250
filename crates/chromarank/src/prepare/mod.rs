//! From labelled data to the rows that a learner takes.

mod pictures;
mod survey;
mod table;
mod windows;

pub(crate) use pictures::describe_all;
pub use survey::Survey;
pub(crate) use table::{medians, samples, table_rows};

use crate::{Data, Error, Result};
use chromarank_colour::Rect;
use chromarank_learn::{Dataset, Labels, Samples};

/// Where a row comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    /// The index of its picture or table row.
    pub(crate) sample: usize,
    /// The window, unless it is the whole picture.
    pub(crate) window: Option<Rect>,
}

/// Rows to learn from.
pub(crate) struct Rows<'a> {
    pub(crate) dataset: Dataset<'a>,
    pub(crate) origins: Vec<Origin>,
}

fn labels<'d>(data: &'d Data) -> Result<&'d [String]> {
    data.labels.as_deref().ok_or(Error::invalid("every sample needs a label"))
}

fn dataset<'a>(
    samples: Samples<'a>,
    labels: &[String],
    groups: Option<&[String]>,
) -> Result<Dataset<'a>> {
    let dataset = Dataset::new(samples, Labels::new(labels))?;
    Ok(match groups {
        Some(groups) => dataset.with_groups(&Labels::new(groups))?,
        None => dataset,
    })
}
