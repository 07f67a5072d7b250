//! The conic learners against scikit-learn's SVC. Each part gives one Markdown table.
//!
//! Run the timed parts on a rayon pool of one thread.

use std::fmt::Write;
use std::time::Instant;

use anyhow::Result;
use chromarank_conic::{Conic, ConicPaper};
use chromarank_eval::evaluate;
use chromarank_learn::{Dataset, Learner, Scaling, Split, synthetic};
use serde_json::{Value, json};

const TABLES: [&str; 8] = ["colon", "glioma", "golub", "khan", "orl", "shipp", "sorlie", "west"];

/// What the comparisons need from the harness.
pub(crate) struct Bench<'a> {
    /// Reads one of the real tables by its name.
    pub(crate) table: &'a dyn Fn(&str) -> Result<Dataset<'static>>,
    /// Sends a request to `benches/peers/learners.py`, and returns the number that it prints.
    pub(crate) peer: &'a dyn Fn(&Value) -> Result<f64>,
}

impl Bench<'_> {
    /// Accuracy over 5 folds and 4 repeats. The SVC gets the same splits and the same scaling.
    pub(crate) fn accuracy(&self) -> Result<String> {
        let mut text = header(&["Table", "`conic`", "Tuned SVC", "The same on weighted columns"]);
        let mut means = [0.0; 3];
        for name in TABLES {
            let data = (self.table)(name)?;
            let splits = Split::folds(&data, 5, 4, 0)?;
            let scaled = |split: &Split| {
                Ok(json!([split.test(), Scaling::Auto.resolve(&split.train(&data)?)]))
            };
            let scaled: Vec<Value> = splits.iter().map(scaled).collect::<Result<_>>()?;
            let svc = |weighted: bool| {
                self.ask(&data, json!({"task": "accuracy", "splits": scaled, "weighted": weighted}))
            };
            let ours = evaluate(&Conic::default(), &data, &splits, &|| ())?.metrics.accuracy;
            let scores = [ours, svc(false)?, svc(true)?].map(|accuracy| 100.0 * accuracy);
            writeln!(text, "| {name} | {:.1} | {:.1} | {:.1} |", scores[0], scores[1], scores[2])?;
            means
                .iter_mut()
                .zip(scores)
                .for_each(|(mean, score)| *mean += score / TABLES.len() as f64);
        }
        writeln!(text, "| mean | {:.1} | {:.1} | {:.1} |", means[0], means[1], means[2])?;
        Ok(text)
    }

    /// Times against the SVC on precomputed kernels, as the best of a few runs.
    pub(crate) fn speed(&self) -> Result<String> {
        let mut text = header(&["Work", "Ours, ms", "SVC, ms", "Speed-up"]);
        let mut row = |work: &str, ours: f64, peer: f64| {
            writeln!(
                text,
                "| {work} | {:.1} | {:.1} | {:.1}x |",
                1e3 * ours,
                1e3 * peer,
                peer / ours
            )
        };
        let faces = (self.table)("umist32")?;
        let peer = self.ask(&faces, json!({"task": "pairs", "runs": 1}))?;
        for (calibrate, note) in [(false, "classes only, as the SVC"), (true, "with calibration")] {
            let learner = ConicPaper { calibrate, ..Default::default() };
            let ours = best_time(3, || leave_one_out_in_pairs(&learner, &faces))?;
            row(&format!("`conic-paper`, leave-one-out in all UMIST pairs, {note}"), ours, peer)?;
        }
        let clouds = synthetic::clouds(1500, 500, 10, 5.0, 1)?;
        let sets = [
            ("colon", (self.table)("colon")?, 10),
            ("orl", (self.table)("orl")?, 5),
            ("1,500 x 500, 10 classes", clouds, 2),
        ];
        for (name, data, runs) in sets {
            let peer = self.ask(&data, json!({"task": "fit", "runs": runs}))?;
            row(&format!("tuned `conic` fit, {name}"), fit_time(&data, runs)?, peer)?;
        }
        Ok(text)
    }

    fn ask(&self, data: &Dataset, mut request: Value) -> Result<f64> {
        request["values"] = json!(data.samples().values());
        request["labels"] = json!(data.labels().indices());
        (self.peer)(&request)
    }
}

/// Time and memory of a `conic` fit as the rows grow.
pub(crate) fn many_rows() -> Result<String> {
    let mut text = header(&["Rows of 500 columns", "Seconds", "Peak memory, MB"]);
    for rows in [5_000, 20_000, 50_000] {
        let data = synthetic::clouds(rows, 500, 4, 4.0, 1)?;
        // Linux resets its record of the peak on this request. Elsewhere there is no record.
        let recorded = std::fs::write("/proc/self/clear_refs", "5").is_ok();
        let seconds = fit_time(&data, 1)?;
        let peak = peak_megabytes()
            .filter(|_| recorded)
            .map_or("not measured".into(), |mb| mb.to_string());
        writeln!(text, "| {rows} | {seconds:.1} | {peak} |")?;
    }
    Ok(text)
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

fn fit_time(data: &Dataset, runs: usize) -> Result<f64> {
    best_time(runs, || Ok(Conic::default().fit(&data.all()).map(drop)?))
}

fn best_time(runs: usize, work: impl Fn() -> Result<()>) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.split_whitespace().next()?.parse::<u64>().ok()? * 1024 / 1_000_000)
}

fn header(names: &[&str]) -> String {
    format!("| {} |\n{}|\n", names.join(" | "), "|---".repeat(names.len()))
}
