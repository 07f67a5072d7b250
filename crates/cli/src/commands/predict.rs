use super::{Batch, destination};
use crate::Bars;
use crate::args::{ImageArgs, TableArgs, inputs};
use crate::summary::percent;
use anyhow::Result;
use chromarank::io::{self, CsvRows};
use chromarank::{Input, Model, Prediction};
use std::path::PathBuf;

/// Classify new images or rows
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chromarank predict stone.model new/
  chromarank predict genes.model patients.csv --probabilities -o answers.csv")]
pub(crate) struct Predict {
    /// A file that `train` wrote
    model: PathBuf,
    /// Image files, folders or manifests; or a table, for a model that was trained on one
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// A CSV file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add each class's probability
    #[arg(long)]
    probabilities: bool,
    #[command(flatten)]
    images: ImageArgs,
    #[command(flatten)]
    table: TableArgs,
}

impl Predict {
    pub(crate) fn run(mut self) -> Result<()> {
        super::expect_no_extension(self.output.as_deref(), &["npy", "xlsx", "tsv"], "CSV")?;
        let model = super::load(&self.model)?;
        self.images.follow(&model);
        let table = match model.input() {
            Input::Table { columns, medians } => {
                self.table.options(Some(columns.clone()), medians.is_some())
            }
            Input::Images { .. } => self.table.options(None, false),
        };
        let data = self.images.data(io::Data::inputs(&self.input, &table)?)?;
        let named = self.input.iter().chain([&self.model]).chain(&self.table.label_sheet);
        let mut output = destination(self.output.as_deref(), inputs(named, data.pictures()))?;

        let mut lines = CsvRows::default();
        let first = if data.columns().is_some() { "row" } else { "path" };
        lines.text(first).text("label").text("confidence").text("unknown").text("novelty");
        let shown = if self.probabilities { model.classes() } else { &[] };
        shown.iter().map(|class| format!("p({class})")).fold(&mut lines, CsvRows::text).end_row();

        let (bars, mut batch, mut score) = (Bars::default(), Batch::default(), Score::of(&model));
        let mut flagged = 0;
        for (sample, outcome) in model.predict_each(&data, &bars)?.enumerate() {
            let Some(answer) = batch.keep(outcome, &bars) else { continue };
            lines
                .text(data.name(sample))
                .text(&model.classes()[answer.class])
                .floats([answer.confidence()]);
            lines.text(answer.unknown().to_string()).floats([answer.novelty]);
            lines.floats(answer.probabilities[..shown.len()].iter().copied()).end_row();
            output.write(std::mem::take(&mut lines))?;
            flagged += usize::from(answer.unknown());
            if let Some(labels) = &data.labels {
                score.add(&labels[sample], &answer);
            }
        }
        if batch.done >= 10 && 2 * flagged > batch.done {
            bars.note("note: most inputs are unlike the training data; other light, focus or compression can cause that");
        }
        score.lines().for_each(|line| bars.note(line));
        batch.end(|| output.finish())
    }
}

/// How the answers compare with the input's own labels.
struct Score<'a> {
    classes: &'a [String],
    /// For each class: samples, right answers, unknowns. Then the same for all other labels.
    counts: Vec<[usize; 3]>,
}

impl<'a> Score<'a> {
    fn of(model: &'a Model) -> Self {
        Self { classes: model.classes(), counts: vec![[0; 3]; model.classes().len() + 1] }
    }

    fn add(&mut self, label: &String, answer: &Prediction) {
        let truth =
            self.classes.iter().position(|class| class == label).unwrap_or(self.classes.len());
        let [samples, right, unknown] = &mut self.counts[truth];
        *samples += 1;
        *right += usize::from(answer.class == truth);
        *unknown += usize::from(answer.unknown());
    }

    /// Nothing unless some label is a class, since sub-folders need not mean labels.
    fn lines(&self) -> impl Iterator<Item = String> {
        let (&[others, _, caught], known) =
            self.counts.split_last().expect("one more than the classes");
        let [samples, right, unknown] =
            [0, 1, 2].map(|i| known.iter().map(|counts| counts[i]).sum::<usize>());
        let share = |part: usize, all: usize| part as f64 / all as f64;
        let recalls: Vec<_> = known
            .iter()
            .filter(|counts| counts[0] > 0)
            .map(|counts| share(counts[1], counts[0]))
            .collect();
        let scores = format!(
            "accuracy {} ({right} of {samples}), balanced {}, flagged unknown {}",
            percent(share(right, samples)),
            percent(recalls.iter().sum::<f64>() / recalls.len() as f64),
            percent(share(unknown, samples)),
        );
        let strangers = format!(
            "{others} more have a label that the model does not know; {caught} of them are flagged unknown"
        );
        [(samples > 0).then_some(scores), (samples > 0 && others > 0).then_some(strangers)]
            .into_iter()
            .flatten()
    }
}
