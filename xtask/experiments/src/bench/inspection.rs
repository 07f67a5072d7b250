//! Inspection models against PatchCore.

use super::commands::{build, command};
use super::harness::{Bench, Table, mean, torch};
use anyhow::{Context, Result};
use chromarank::{Data, Options, Reader, evaluate_parts};
use std::process::Command;

const TASKS: [&str; 3] = ["fabric", "boards", "tiles"];
const SEEDS: u64 = 5;

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let Some(root) = bench.data("defects") else { return Ok(Vec::new()) };
    build()?;
    let mut scores = Table::new(
        "In %, on the test parts. Ours is the mean of five seeds, at the default threshold.",
        &[
            "Task",
            "AUC over parts",
            "PatchCore",
            "AUC over pixels",
            "PatchCore",
            "Faults caught",
            "Good parts rejected",
        ],
    );
    let mut races = Table::of_races(
        "The time for one part on one thread, from its file to its score. Ours includes a share of the command's start-up.",
    );
    let mut rows = Vec::new();
    for name in TASKS {
        let (task, model) = (root.join(name), bench.work.join(format!("{name}.model")));
        let good = Data::labelled(task.join("train"))?;
        let test = Reader::default().test_parts(&task.join("test"), None, "good")?;
        let of_seed = |seed| {
            let report =
                evaluate_parts(&good, &test, &Options { seed, ..Options::default() }, &())?;
            let (result, parts) = (&report.results[0], &report.results[0].screening);
            let figures = [parts.roc_auc, result.pixel_auc, parts.caught, parts.false_rejects];
            figures
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .context("a task needs faults with masks")
        };
        let runs = (0..SEEDS).map(of_seed).collect::<Result<Vec<_>>>()?;
        let [parts, pixels, caught, rejected] =
            [0, 1, 2, 3].map(|at| mean(runs.iter().map(|run| run[at])));
        let patchcore = |mut python: Command| {
            // Otherwise glibc's heap grows by tens of gigabytes while anomalib picks its coreset.
            python.envs([
                ("MALLOC_MMAP_THRESHOLD_", "16000000"),
                ("MALLOC_TRIM_THRESHOLD_", "256000000"),
            ]);
            bench.peer_in(python, "patchcore", &[&task])
        };
        let peer = torch().map(patchcore).transpose()?;
        let theirs = |figure| peer.as_ref().map_or(f64::NAN, |peer| peer[figure]);
        let row =
            rows.push_mut([parts, theirs("parts"), pixels, theirs("pixels"), caught, rejected]);
        scores.percentages(name, *row);
        command("train {} -o {}", &[&task.join("train"), &model])?;
        let ours = command("predict {} {}", &[&model, &task.join("test")])? / test.count() as f64;
        races.race(&format!("`predict` on {name}"), ours, "PatchCore", theirs("seconds"));
    }
    scores.percentages("Mean", (0..6).map(|column| mean(rows.iter().map(|row| row[column]))));
    Ok(vec![scores, races])
}
