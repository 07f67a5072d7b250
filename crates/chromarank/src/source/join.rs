//! One set of samples after another.

use super::{Content, Data};
use crate::{Error, Result};
use chromarank_eval::Protocol;
use std::ops::Range;

/// How the group of a sample that has none starts.
pub(super) const UNGROUPED: &str = "ungrouped row";

impl Data<'_> {
    /// These samples and then those of a test set, with the protocol that tests only those.
    pub fn with_test_set(mut self, mut test: Self) -> Result<(Self, Protocol)> {
        let protocol = Protocol::Fixed { training_rows: self.count() };
        // A test set's groups only show what it shares with the training data.
        test.groups.take_if(|_| self.groups.is_none());
        self.append(test).map_err(|error| error.about("the test set"))?;
        Ok((self, protocol))
    }

    /// Adds samples, but not their provenance. Columns, classes and groups are matched by name.
    pub(super) fn append(&mut self, more: Self) -> Result<()> {
        let (own_rows, more_rows) = (0..self.count(), self.count()..self.count() + more.count());
        match (&mut self.content, more.content) {
            (Content::Pictures(own), Content::Pictures(more)) => own.extend(more),
            (Content::Table(own), Content::Table(more)) => {
                let values = more.values_of(&own.column_names())?;
                own.values.to_mut().extend_from_slice(&values);
                own.rows.extend(more.rows);
            }
            (_, more) => {
                let (its, others) = match more {
                    Content::Pictures(_) => ("images", "a table"),
                    Content::Table(_) => ("a table", "images"),
                };
                return Err(Error::invalid(format!(
                    "it holds {its} and follows {others}; all data must be of the same kind"
                )));
            }
        }
        self.labels = self.labels.take().zip(more.labels).map(|(own, more)| [own, more].concat());
        if self.groups.is_some() || more.groups.is_some() {
            let own = self.groups.take().unwrap_or_else(|| unrelated(own_rows));
            self.groups = Some([own, more.groups.unwrap_or_else(|| unrelated(more_rows))].concat());
        }
        Ok(())
    }
}

/// A group of its own for each row.
fn unrelated(rows: Range<usize>) -> Vec<String> {
    rows.map(|row| format!("{UNGROUPED} {row}")).collect()
}
