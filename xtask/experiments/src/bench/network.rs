//! The recipe against a pretrained network. Optional: it needs a Python with PyTorch.

use super::commands::{build, command};
use super::harness::{Bench, Table};
use super::recipe::{SETS, Set};
use anyhow::Result;
use chromarank::eval::evaluate;
use chromarank::io::{self, TableOptions};
use chromarank::learn::{Dataset, Samples, Scaling};
use chromarank::{ClassifierKind, Options};

const VARIABLE: &str = "CHROMARANK_TORCH_PYTHON";

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let Some(python) = std::env::var_os(VARIABLE) else {
        eprintln!(
            "skipping the network: set {VARIABLE} to a Python with torch, transformers and pillow"
        );
        return Ok(Vec::new());
    };
    let peer = |arguments: &[&dyn AsRef<std::ffi::OsStr>]| {
        bench.peer_in(std::process::Command::new(&python), "network", arguments)
    };
    let list = bench.work.join("paths.txt");
    let mut scores = Table::new(
        "Accuracy in % of DINOv2-small's embeddings (class token and mean patch token, at 224 pixels) on the halves of the recipe's table.",
        &["Data", "With `conic`", "With `svm`"],
    );
    for (title, folder, groups) in SETS {
        let Some(set) = Set::open(bench, folder, groups)? else { continue };
        let embeddings = bench.work.join(format!("dinov2-{folder}.npy"));
        if !embeddings.exists() {
            std::fs::write(&list, set.paths.join("\n"))?;
            peer(&[&list, &embeddings])?;
        }
        let io::Table { columns, values, .. } =
            io::Table::read(embeddings, &TableOptions::default())?;
        let data = Dataset::new(Samples::new(values, columns.len())?, set.labels.clone())?;
        let options = Options { scale: Some(Scaling::Centre), ..Options::default() };
        let accuracy = |classifier: ClassifierKind| {
            let learner = classifier.learner(&options, None);
            anyhow::Ok(evaluate(&*learner, &data, &set.halves, &|| ())?.metrics.accuracy)
        };
        scores
            .percentages(title, [accuracy(ClassifierKind::Conic)?, accuracy(ClassifierKind::Svm)?]);
    }

    let mut races = Table::of_races(
        "Time for one 128 x 128 PNG on one thread, decoding included. Ours is a whole `predict` of Outex-13 over its 1,360 images, with a model of half of them.",
    );
    if let Some((set, folder)) =
        Set::open(bench, "outex13", None)?.zip(bench.data("textures/outex13"))
    {
        build()?;
        let (manifest, model) = (bench.work.join("half.csv"), bench.work.join("half.model"));
        let mut rows = io::CsvRows::default();
        rows.text("path").text("label").end_row();
        set.halves[0].test().iter().for_each(|&row| {
            _ = rows.text(&set.paths[row]).integers([set.labels.indices()[row] as u64]).end_row()
        });
        std::fs::write(&manifest, rows)?;
        command("train {} -o {}", &[&manifest, &model])?;
        std::fs::write(&list, set.paths[..32].join("\n"))?;
        let ours = command("predict {} {}", &[&model, &folder])? / set.paths.len() as f64;
        let theirs = peer(&[&list, &bench.work.join("timed.npy")])?["seconds"];
        races.race("`predict`", ours, "DINOv2-small, embedding only", theirs);
    }
    Ok(vec![scores, races])
}
