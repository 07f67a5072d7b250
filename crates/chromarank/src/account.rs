//! What `train` and `evaluate` read.

use crate::sample::Look;
use crate::{Data, Meaning};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

/// What was read and what was set aside, for the user to check.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Account {
    /// The images, or the rows of the table.
    pub samples: usize,
    /// The columns of a table that are features.
    pub features: Option<usize>,
    /// The bands of images that are described.
    pub bands: Option<usize>,
    /// The number of classes.
    pub classes: usize,
    /// What gave the labels, unless the caller did.
    pub label: Option<String>,
    /// What each value of the label masks was taken for, if there are any.
    pub meanings: Vec<Meaning>,
    /// The same for the label masks of a test set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_meanings: Vec<Meaning>,
    /// The number of groups, if any has several samples.
    pub groups: Option<usize>,
    /// What gave the groups, unless the caller did.
    pub grouped_by: Vec<String>,
    /// The names in each set of pictures that are near copies of one another.
    pub copies: Vec<Vec<String>>,
    /// Each column or file that was not used.
    pub set_aside: Vec<String>,
    /// What else was left out or decided while reading, such as an alpha band or a fill value.
    pub notes: Vec<String>,
}

impl Account {
    /// `originals` has the first of each picture's copies.
    pub(crate) fn new(
        data: &Data,
        classes: usize,
        bands: Option<usize>,
        looks: &[Look],
        originals: &[usize],
    ) -> Self {
        let groups = data.groups.as_ref().map(|groups| HashSet::<_>::from_iter(groups).len());
        let groups = groups.filter(|&groups| groups < data.count());
        let mut copies = BTreeMap::new();
        for (copy, &original) in originals.iter().enumerate().filter(|(copy, first)| copy != *first)
        {
            let names = copies.entry(original).or_insert_with(|| vec![data.name(original).into()]);
            names.push(data.name(copy).to_owned());
        }
        let mut notes = BTreeMap::new();
        looks
            .iter()
            .flat_map(|look| &look.notes)
            .for_each(|note| *notes.entry(note).or_insert(0) += 1);
        let notes = notes.into_iter().map(|(note, count)| format!("in {count} image(s), {note}"));
        let provenance = data.provenance.clone();
        Self {
            samples: data.count(),
            features: data.table().map(|table| table.width()),
            bands,
            classes,
            label: provenance.label,
            meanings: Vec::new(),
            test_meanings: Vec::new(),
            groups,
            grouped_by: provenance.groups,
            copies: copies.into_values().collect(),
            set_aside: provenance.set_aside,
            notes: provenance.notes.into_iter().chain(notes).collect(),
        }
    }
}
