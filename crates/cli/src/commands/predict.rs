use crate::args::{ImageArgs, TableArgs};
use crate::batch::Batch;
use crate::outputs::{OutputArgs, inputs, refuse_extensions};
use crate::summary::percent;
use crate::{Bars, part_report};
use anyhow::Result;
use chromarank::eval::{Counts, Scorecard, Screening};
use chromarank::io::CsvRows;
use chromarank::{Data, Model, OutputKind, Prediction, Reader, good_label};
use std::path::PathBuf;

/// Classify new images or rows, or inspect parts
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
        shown.iter().map(|class| format!("p({class})")).fold(&mut lines, CsvRows::text);
        ["x", "y"]
            .into_iter()
            .filter(|_| model.inspects())
            .fold(&mut lines, CsvRows::text)
            .end_row();

        let (bars, mut batch, mut card) = (Bars::default(), Batch::default(), Scorecard::default());
        let (mut flagged, mut parts) = (0, Vec::new());
        for (sample, outcome) in answers(&model, &data, &bars)?.enumerate() {
            let Some((answer, place)) = batch.keep(outcome, &bars) else { continue };
            lines
                .text(data.name(sample))
                .text(&model.classes()[answer.class])
                .floats([answer.confidence()]);
            lines.text(answer.unknown().to_string()).floats([answer.novelty]);
            lines.floats(answer.probabilities[..shown.len()].iter().copied());
            lines.integers(place.iter().flatten().map(|&at| at as u64)).end_row();
            output.append(std::mem::take(&mut lines))?;
            flagged += usize::from(answer.unknown());
            if let Some(labels) = &data.labels {
                parts.extend(
                    (model.classes().len() == 1).then_some((&labels[sample], answer.novelty)),
                );
                card.add(model.classes().binary_search(&labels[sample]).ok(), answer.verdict());
            }
        }
        if batch.done >= 10 && 2 * flagged > batch.done && !model.inspects() {
            bars.note(format!("note: most inputs are {}", super::unlike(&model)));
        }
        match model.classes() {
            [good] => screening(&parts, good).iter().for_each(|text| bars.note(text.trim_end())),
            _ => scores(&card).iter().for_each(|line| bars.note(line)),
        }
        batch.end(|| output.finish())
    }
}

type Answer = chromarank::Result<(Prediction, Option<[usize; 2]>)>;

/// Each prediction, with the worst place of a part that was inspected.
fn answers<'a>(
    model: &'a Model,
    data: &'a Data,
    bars: &'a Bars,
) -> Result<Box<dyn Iterator<Item = Answer> + 'a>> {
    Ok(match model.inspects() && data.table().is_none() {
        true => Box::new(
            model.examine_each(data, bars)?.map(|it| it.map(|it| (it.into(), Some([it.x, it.y])))),
        ),
        false => Box::new(model.predict_each(data, bars)?.map(|it| it.map(|it| (it, None)))),
    })
}

/// For a model of one class, every other label is a fault. Nothing unless some parts are good.
fn screening(parts: &[(&String, f64)], trained: &str) -> Option<String> {
    let good = good_label(parts.iter().map(|part| part.0), trained)?;
    let kinds =
        parts.iter().map(|&(label, score)| ((label != good).then_some(label.as_str()), score));
    Some(part_report::scores(&Screening::new(kinds)))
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
