//! A pretrained network's accuracy on the recipe's halves, and its time.

use super::commands::{build, command};
use super::dinov2::Dinov2;
use super::harness::{Bench, Table};
use super::recipe::{SETS, Set};
use anyhow::Result;
use chromarank::io;

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let Some(network) = Dinov2::new(bench) else { return Ok(Vec::new()) };
    let mut scores = Table::new(
        "Accuracy in % of DINOv2-small's embeddings (class token and mean patch token, at 224 pixels) on the halves of the recipe's table.",
        &["Data", "With `conic`", "With `svm`"],
    );
    for (title, folder, groups) in SETS {
        let Some(set) = Set::open(bench, folder, groups)? else { continue };
        scores
            .percentages(title, network.accuracies(folder, &set.paths, &set.labels, &set.halves)?);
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
        let ours = command("predict {} {}", &[&model, &folder])? / set.paths.len() as f64;
        let theirs = network.embed(&set.paths[..32], &bench.work.join("timed.npy"))?;
        races.race("`predict`", ours, "DINOv2-small, embedding only", theirs);
    }
    Ok(vec![scores, races])
}
