//! A sheet of pictures with fixed splits: `path`, `label`, then `train` or `test` for each split.

use super::harness::{Bench, mean};
use anyhow::{Result, ensure};
use chromarank::learn::{Dataset, Labels, Split};
use chromarank::{Data, Model, Options, Prediction, Reader};

/// Those in the folder `field`, and what each is trained on.
pub(super) const SHEETS: [(&str, &str); 8] = [
    ("outex13", "Outex-13: one end of each surface"),
    ("plantleaves", "PlantLeaves: other leaves"),
    ("papsmear", "Pap smear: 20 a class, 7 classes"),
    ("kth-tips2b", "KTH-TIPS2b: one physical sample of four"),
    ("uiuc", "UIUC: 5 photographs a class"),
    ("neu-steel", "NEU steel: 5 a class"),
    ("uc-merced", "UC Merced: 10 a class"),
    ("eurosat", "EuroSAT: 10 a class"),
];

pub(super) struct Sheet {
    pub(super) paths: Vec<String>,
    pub(super) labels: Labels,
    pub(super) splits: Vec<Split>,
}

impl Sheet {
    pub(super) fn open(bench: &Bench, name: &str) -> Result<Option<Self>> {
        let Some(path) = bench.data(&format!("field/{name}.csv")) else { return Ok(None) };
        let rows = csv::Reader::from_path(&path)?.into_records().collect::<Result<Vec<_>, _>>()?;
        ensure!(rows.first().is_some_and(|row| row.len() > 2), "{} has no splits", path.display());
        let paths = rows.iter().map(|row| path.with_file_name(&row[0]).display().to_string());
        let labels = rows.iter().map(|row| &row[1]);
        let numbered = Dataset::from_rows((0..rows.len()).map(|row| [row as f64]), labels)?;
        let split = |column| {
            Split::fixed(&numbered, (0..rows.len()).filter(|&row| &rows[row][column] == "test"))
        };
        let splits = (2..rows[0].len()).map(split).collect::<Result<_, _>>()?;
        Ok(Some(Self { paths: paths.collect(), labels: numbered.labels().clone(), splits }))
    }

    pub(super) fn label(&self, row: usize) -> &str {
        &self.labels.names()[self.labels.indices()[row]]
    }

    pub(super) fn rows(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.paths.len()).filter(|&row| wanted(row)).collect()
    }

    pub(super) fn paths_of(&self, rows: &[usize]) -> Vec<String> {
        rows.iter().map(|&row| self.paths[row].clone()).collect()
    }

    pub(super) fn train(&self, rows: &[usize], options: &Options) -> Result<Model> {
        let labels = rows.iter().map(|&row| self.label(row).into()).collect();
        Ok(chromarank::train(&pictures(&self.paths_of(rows)).with_labels(labels), options, &())?)
    }

    /// The shares that are right and that are flagged, and the mean confidence, of the pictures in
    /// `paths`, which show these rows.
    pub(super) fn test(&self, model: &Model, rows: &[usize], paths: &[String]) -> Result<[f64; 3]> {
        let answers = predict(model, paths)?;
        let is_right = |(answer, &row): (&Prediction, &usize)| {
            model.classes()[answer.class] == self.label(row)
        };
        Ok([
            mean(answers.iter().zip(rows).map(is_right)),
            mean(answers.iter().map(Prediction::unknown)),
            mean(answers.iter().map(Prediction::confidence)),
        ])
    }
}

pub(super) fn predict(model: &Model, paths: &[String]) -> Result<Vec<Prediction>> {
    Ok(model.predict(&pictures(paths), &())?)
}

fn pictures(paths: &[String]) -> Data<'static> {
    Vec::from_iter(paths.iter().map(|path| Reader::default().picture(path, None))).into()
}
