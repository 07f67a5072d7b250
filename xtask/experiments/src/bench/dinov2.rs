//! The pretrained network that the recipe is compared with. It needs a Python with PyTorch.

use super::harness::{Bench, mean, torch};
use anyhow::Result;
use chromarank::eval::evaluate;
use chromarank::io::{Table, TableOptions};
use chromarank::learn::{Dataset, Labels, Samples, Scaling, Split};
use chromarank::{ClassifierKind, Options};
use std::path::Path;

pub(super) struct Dinov2<'a> {
    bench: &'a Bench,
}

impl<'a> Dinov2<'a> {
    /// `None`, with a notice, if no Python has been named for it.
    pub(super) fn new(bench: &'a Bench) -> Option<Self> {
        torch().map(|_| Self { bench })
    }

    /// Writes the images' embeddings, and gives the seconds for one.
    pub(super) fn embed(&self, paths: &[String], output: &Path) -> Result<f64> {
        let list = self.bench.work.join("paths.txt");
        std::fs::write(&list, paths.join("\n"))?;
        let python = torch().expect("it was there a moment ago");
        Ok(self.bench.peer_in(python, "network", &[&list, &output])?["seconds"])
    }

    /// The mean accuracy over the splits, with `conic` and with `svm`. The embeddings are kept
    /// under the data set's `name`, since they take minutes.
    pub(super) fn accuracies(
        &self,
        name: &str,
        paths: &[String],
        labels: &Labels,
        splits: &[Split],
    ) -> Result<[f64; 2]> {
        let embeddings = self.bench.work.join(format!("dinov2-{name}.npy"));
        if !embeddings.exists() {
            self.embed(paths, &embeddings)?;
        }
        let Table { columns, values, .. } = Table::read(embeddings, &TableOptions::default())?;
        let data = Dataset::new(Samples::new(values, columns.len())?, labels.clone())?;
        let options = Options { scale: Some(Scaling::Centre), ..Options::default() };
        let accuracy = |classifier: ClassifierKind| {
            let each = evaluate(&*classifier.learner(&options, None), &data, splits, &|| ())?;
            anyhow::Ok(mean(each.split_accuracies))
        };
        Ok([accuracy(ClassifierKind::Conic)?, accuracy(ClassifierKind::Svm)?])
    }
}
