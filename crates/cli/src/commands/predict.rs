use crate::Bars;
use crate::args::{ImageArgs, TableArgs};
use crate::batch::Batch;
use crate::outputs::{OutputArgs, inputs, refuse_extensions};
use crate::summary::percent;
use anyhow::Result;
use chromarank::eval::{Counts, Scorecard};
use chromarank::io::CsvRows;
use chromarank::{OutputKind, Reader};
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
    outputs: OutputArgs,
    #[command(flatten)]
    images: ImageArgs,
    #[command(flatten)]
    table: TableArgs,
}

impl Predict {
    pub(crate) fn run(self) -> Result<()> {
        refuse_extensions(self.output.as_deref(), &["npy", "xlsx", "tsv"], "CSV")?;
        let model = super::load(&self.model)?;
        let reader = Reader { table: self.table.options(), ..self.images.reader() };
        let data = model.reader(reader).inputs(&self.input)?;
        let named = self.input.iter().chain([&self.model]).chain(&self.table.label_sheet);
        let mut output = self.outputs.destination(
            OutputKind::Predictions,
            self.output.as_deref(),
            inputs(named, data.pictures()),
        )?;

        let mut lines = CsvRows::default();
        let first = if data.table().is_some() { "row" } else { "path" };
        lines.text(first).text("label").text("confidence").text("unknown").text("novelty");
        let shown = if self.probabilities { model.classes() } else { &[] };
        shown.iter().map(|class| format!("p({class})")).fold(&mut lines, CsvRows::text).end_row();

        let (bars, mut batch, mut card) = (Bars::default(), Batch::default(), Scorecard::default());
        let mut flagged = 0;
        for (sample, outcome) in model.predict_each(&data, &bars)?.enumerate() {
            let Some(answer) = batch.keep(outcome, &bars) else { continue };
            lines
                .text(data.name(sample))
                .text(&model.classes()[answer.class])
                .floats([answer.confidence()]);
            lines.text(answer.unknown().to_string()).floats([answer.novelty]);
            lines.floats(answer.probabilities[..shown.len()].iter().copied()).end_row();
            output.append(std::mem::take(&mut lines))?;
            flagged += usize::from(answer.unknown());
            if let Some(labels) = &data.labels {
                card.add(model.classes().binary_search(&labels[sample]).ok(), answer.verdict());
            }
        }
        if batch.done >= 10 && 2 * flagged > batch.done {
            bars.note(format!("note: most inputs are {}", super::unlike(&model)));
        }
        scores(&card).iter().for_each(|line| bars.note(line));
        batch.end(|| output.finish())
    }
}

/// Nothing unless some label is a class, since sub-folders need not mean labels.
fn scores(card: &Scorecard) -> Vec<String> {
    let (Counts { samples, right, unknown }, other_classes) = (card.known, card.other_classes);
    if samples == 0 {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "accuracy {} ({right} of {samples}), balanced {}, flagged unknown {}",
        percent(right as f64 / samples as f64),
        percent(card.balanced_accuracy()),
        percent(unknown as f64 / samples as f64),
    )];
    if other_classes.samples > 0 {
        lines.push(format!(
            "{} more have a label that the model does not know; {} of them are flagged unknown",
            other_classes.samples, other_classes.unknown
        ));
    }
    lines
}
