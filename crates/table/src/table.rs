use chromarank_file::{Problem, refuse};
use std::collections::{HashMap, VecDeque};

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
    /// Keeps the `wanted` columns, in that order.
    pub(crate) fn select(&mut self, wanted: &[String], has_header: bool) -> Result<(), Problem> {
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

pub(crate) fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

/// The columns of a row-major matrix, as rows.
pub(crate) fn transposed(values: &[f64], width: usize) -> Vec<f64> {
    let mut turned = Vec::with_capacity(values.len());
    (0..width).for_each(|column| turned.extend(values.iter().skip(column).step_by(width)));
    turned
}

/// The texts, if all samples have a `what`. That only some do is an error.
pub(crate) fn all_or_none(
    texts: Vec<String>,
    what: &str,
    place: impl Fn(usize) -> String,
) -> Result<Option<Vec<String>>, Problem> {
    match texts.iter().position(String::is_empty) {
        _ if texts.iter().all(String::is_empty) => Ok(None),
        Some(index) => refuse!("{} has no {what}; fill it in, or remove it", place(index)),
        None => Ok(Some(texts)),
    }
}
