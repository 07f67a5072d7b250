//! A published value, a measured one, and how they compare.

use anyhow::{Result, ensure};
use chromarank::eval::Interval;
use chromarank::texture::Invariance;
use serde::Deserialize;

/// An accuracy is reproduced within so many points of the published interval.
pub(super) const TOLERANCE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Paper {
    Texture,
    Conic,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Status {
    Reproduced,
    Differs,
    Indicative,
    #[strum(to_string = "not available")]
    NotAvailable,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Count(usize),
    /// In percent, with the noise of the mean if there were many splits.
    Accuracy(f64, Option<Interval>),
}

#[derive(Clone, Debug)]
pub(super) struct Measured {
    pub(super) value: Value,
    /// Why it is only indicative.
    pub(super) caveat: Option<String>,
    /// The setting that gave it, where the best of several is taken.
    pub(super) setting: Option<String>,
}

/// A row of `published.csv`, and what was measured for it.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Cell {
    pub(super) paper: Paper,
    pub(super) table: u8,
    pub(super) dataset: String,
    pub(super) method: String,
    pub(super) invariance: Option<Invariance>,
    low: Option<f64>,
    high: Option<f64>,
    known: bool,
    #[serde(skip)]
    pub(super) measured: Option<Measured>,
}

pub(super) struct Cells(pub(super) Vec<Cell>);

impl Value {
    pub(super) fn number(self) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Accuracy(percent, _) => percent,
        }
    }
}

impl Cell {
    pub(super) fn published(&self) -> Option<Interval> {
        Some([self.low?, self.high?].into())
    }

    pub(super) fn number(&self) -> Option<f64> {
        Some(self.measured.as_ref()?.value.number())
    }

    pub(super) fn measured_interval(&self) -> Option<Interval> {
        match self.measured.as_ref()?.value {
            Value::Accuracy(_, interval) => interval,
            Value::Count(_) => None,
        }
    }

    pub(super) fn status(&self) -> Status {
        let Some(Measured { value, caveat, .. }) = &self.measured else {
            return Status::NotAvailable;
        };
        let (None, Some(Interval { low, high })) = (caveat, self.published()) else {
            return Status::Indicative;
        };
        let tolerance = if matches!(value, Value::Count(_)) { 0.0 } else { TOLERANCE };
        let is_near = (low - tolerance..=high + tolerance).contains(&value.number());
        if is_near { Status::Reproduced } else { Status::Differs }
    }

    /// Its method, with the paper's name for the invariance.
    pub(super) fn label(&self) -> String {
        match self.invariance {
            Some(Invariance::Rotation) => format!("{} Cn", self.method),
            Some(Invariance::Dihedral) => format!("{} Dn", self.method),
            _ => self.method.clone(),
        }
    }
}

impl Cells {
    /// Every cell of both papers, with nothing measured.
    pub(super) fn published() -> Result<Self> {
        Self::parse(include_str!("../../published.csv"))
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
        Ok(Self(reader.into_deserialize().collect::<Result<_, _>>()?))
    }

    pub(super) fn table(&self, paper: Paper, table: u8) -> Vec<&Cell> {
        self.0.iter().filter(|cell| (cell.paper, cell.table) == (paper, table)).collect()
    }

    /// One column of Table 2, for its descriptors and invariances.
    pub(super) fn descriptors(&self) -> Vec<Cell> {
        let table = self.table(Paper::Texture, 2);
        let column = table.iter().filter(|cell| cell.dataset == table[0].dataset);
        column.map(|&cell| cell.clone()).collect()
    }

    /// The cells of one paper, by data set.
    pub(super) fn by_dataset(&mut self, paper: Paper) -> Vec<Vec<&mut Cell>> {
        let mut groups: Vec<Vec<&mut Cell>> = Vec::new();
        for cell in self.0.iter_mut().filter(|cell| cell.paper == paper) {
            match groups.iter_mut().find(|group| group[0].dataset == cell.dataset) {
                Some(group) => group.push(cell),
                None => groups.push(vec![cell]),
            }
        }
        groups
    }

    /// The number of known cells. Fails unless each is reproduced: missing data does not pass.
    pub(super) fn check(&self) -> Result<usize> {
        let known: Vec<_> = self.0.iter().filter(|cell| cell.known).collect();
        ensure!(!known.is_empty(), "no cell is marked as known to reproduce");
        let failed = known.iter().filter(|cell| cell.status() != Status::Reproduced).map(|cell| {
            let Cell { paper, table, dataset, .. } = cell;
            let measured =
                cell.number().map(|number| format!(" at {number:.2}")).unwrap_or_default();
            let (label, status) = (cell.label(), cell.status());
            format!("\n  {paper} Table {table}, {dataset}, {label}: {status}{measured}")
        });
        let failed: Vec<_> = failed.collect();
        ensure!(
            failed.is_empty(),
            "{} of the {} cells that are known to reproduce do not:{}",
            failed.len(),
            known.len(),
            failed.concat()
        );
        Ok(known.len())
    }
}
