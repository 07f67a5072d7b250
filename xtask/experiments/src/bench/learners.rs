//! The learners against scikit-learn's SVC and faiss.

use super::harness::{Bench, Table, duration};
use crate::meter::{best, peak_memory};
use anyhow::{Context, Result};
use chromarank::eval::evaluate;
use chromarank::io::{self, NpyWriter, Output, TableOptions};
use chromarank::learn::{Dataset, Labels, Learner, Samples, Scaling, Split, synthetic};
use chromarank_conic::{Conic, ConicPaper};
use serde_json::{Value, json};

const TABLES: [&str; 8] = ["colon", "glioma", "golub", "khan", "orl", "shipp", "sorlie", "west"];

fn table(bench: &Bench, name: &str) -> Result<Option<Dataset<'static>>> {
    let Some(path) = bench.data(&format!("tables/{name}.csv")) else { return Ok(None) };
    let table = io::Table::read(path, &TableOptions::default())?;
    let labels = Labels::new(table.labels.context("the table has no labels")?);
    Ok(Some(Dataset::new(Samples::new(table.values, table.columns.len())?, labels)?))
}

/// Hands the rows and a request to the peer script.
fn ask(bench: &Bench, data: &Dataset, mut request: Value) -> Result<f64> {
    let (values, asked) = (bench.work.join("values.npy"), bench.work.join("request.json"));
    let mut writer = NpyWriter::new(Output::create(&values, None::<&str>)?)?;
    data.samples().iter().try_for_each(|row| writer.write_row(row))?;
    writer.finish()?;
    request["labels"] = json!(data.labels().indices());
    std::fs::write(&asked, request.to_string())?;
    Ok(bench.peer("learners", &[&values, &asked])?["figure"])
}

pub(super) fn accuracy(bench: &Bench) -> Result<Vec<Table>> {
    let mut scores = Table::new(
        "Accuracy in % over 5 folds and 4 repeats. scikit-learn's SVC gets the same splits and the same column \
         scaling, and is tuned on 3 inner folds over C from 0.1 to 1000 and linear or RBF kernels.",
        &["Table", "`conic`", "Tuned SVC", "The same on `conic`'s weighted columns"],
    );
    let mut means = [0.0; 3];
    for name in TABLES {
        let Some(data) = table(bench, name)? else { return Ok(Vec::new()) };
        let splits = Split::folds(&data, 5, 4, 0)?;
        let scaled =
            |split: &Split| Ok(json!([split.test(), Scaling::Auto.resolve(&split.train(&data)?)?]));
        let scaled: Vec<Value> = splits.iter().map(scaled).collect::<Result<_>>()?;
        let svc = |weighted: bool| {
            ask(bench, &data, json!({"task": "accuracy", "splits": scaled, "weighted": weighted}))
        };
        let row = [
            evaluate(&Conic::default(), &data, &splits, &|| ())?.metrics.accuracy,
            svc(false)?,
            svc(true)?,
        ];
        scores.percentages(name, row);
        means.iter_mut().zip(row).for_each(|(mean, score)| *mean += score / TABLES.len() as f64);
    }
    scores.percentages("mean", means);
    Ok(vec![scores])
}

pub(super) fn speed(bench: &Bench) -> Result<Vec<Table>> {
    let mut races = Table::of_races(
        "Learning on one thread. The SVC is given precomputed kernels, and its grid search is the one above.",
    );
    if let Some(faces) = table(bench, "umist32")? {
        let peer = ask(bench, &faces, json!({"task": "pairs"}))?;
        for (calibrate, note) in [(false, "classes only"), (true, "with confidences")] {
            let learner = ConicPaper { calibrate, ..Default::default() };
            let ours = best(1, || leave_one_out_in_pairs(&learner, &faces))?;
            races.race(
                &format!("`conic-paper`, leave-one-out in all UMIST pairs, {note}"),
                ours,
                "SVC, classes only",
                peer,
            );
        }
    }
    let clouds = Some(synthetic::clouds(1500, 500, 10, 5.0, 1)?);
    for (name, data) in [
        ("colon", table(bench, "colon")?),
        ("orl", table(bench, "orl")?),
        ("1,500 x 500, 10 classes", clouds),
    ] {
        let Some(data) = data else { continue };
        races.race(
            &format!("tuned `conic` fit, {name}"),
            fit_time(&data)?,
            "SVC grid search",
            ask(bench, &data, json!({"task": "fit"}))?,
        );
    }
    let noise = synthetic::clouds(2400, 1668, 2, 0.0, 1)?;
    let magnitudes: Vec<_> = noise.samples().values().iter().map(|value| value.abs()).collect();
    let histograms = Dataset::new(Samples::new(magnitudes, 1668)?, noise.labels().clone())?;
    let ours = best(1, || anyhow::Ok(chromarank_baselines::l1_distances(histograms.samples())))?;
    let theirs = ask(bench, &histograms, json!({"task": "l1"}))?;
    races.race("all-pairs L1, 2400 x 1668, no negative values", ours, "faiss", theirs);

    let mut growth = Table::new(
        "A tuned `conic` fit of 500 columns and 4 classes on one thread, as the rows grow.",
        &["Rows", "Time", "Peak memory with the input"],
    );
    for rows in [5_000, 20_000, 50_000] {
        let data = synthetic::clouds(rows, 500, 4, 4.0, 1)?;
        let (seconds, memory) = peak_memory(|| fit_time(&data));
        growth.row([rows.to_string(), duration(seconds?), memory]);
    }
    Ok(vec![races, growth])
}

fn leave_one_out_in_pairs(learner: &dyn Learner, data: &Dataset) -> Result<()> {
    let members = data.all().members();
    for (at, first) in members.iter().enumerate() {
        for second in &members[..at] {
            let pair = data.select(&[&first[..], second].concat())?;
            evaluate(learner, &pair, &Split::leave_one_out(&pair)?, &|| ())?;
        }
    }
    Ok(())
}

fn fit_time(data: &Dataset) -> Result<f64> {
    best(1, || Conic::default().fit(&data.all()))
}
