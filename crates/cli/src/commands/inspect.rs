use crate::summary::percent;
use crate::terminal::{aligned, inert, print};
use anyhow::Result;
use chromarank::{Class, Format, Input, Model};
use std::path::PathBuf;

/// Show what a model takes, its classes, and what matters most to it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chromarank inspect stone.model")]
pub(crate) struct Inspect {
    /// A file that `train` wrote
    model: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub(crate) fn run(self) -> Result<()> {
        let model = Model::load(&self.model)?;
        let overview = model.overview();
        if self.json {
            return print(serde_json::to_string_pretty(&overview)? + "\n");
        }
        let mut text = match overview.input {
            Input::Table { columns, .. } => {
                format!("input: a table of {} columns\n", columns.len())
            }
            Input::Pixels { format, .. } => format!(
                "input: {}; each pixel gets a class from {} features\n",
                images(format),
                overview.features
            ),
            Input::Parts { format, .. } => format!(
                "input: {}; each place is inspected by {} features\n",
                images(format),
                overview.features
            ),
            Input::Images { texture, format, lighting, window, .. } => format!(
                "input: {}, about {window} pixels wide, {lighting} lighting\n\
                 descriptor: {}, {} features\n",
                images(format),
                texture.descriptor,
                overview.features,
            ),
        };
        text += &format!("classifier: {}\n", overview.classifier);
        text.extend(
            overview.fit.iter().map(|(name, value)| inert(&format!("  {name}: {value}\n"))),
        );
        let table = |header: &[&str], rows: Vec<Vec<String>>| {
            format!(
                "\n{}",
                aligned(&[vec![header.iter().map(|&name| name.into()).collect()], rows].concat())
            )
        };
        text += &if overview.legend.is_empty() {
            let classes = overview.classes.iter().zip(overview.samples);
            let row =
                |(class, samples): (&String, &usize)| vec![class.clone(), samples.to_string()];
            table(&["class", "samples"], classes.map(row).collect())
        } else {
            let row = |(Class { name, value, colour: [r, g, b] }, pixels): (&Class, &usize)| {
                let colour = format!("#{r:02x}{g:02x}{b:02x}");
                vec![name.clone(), value.to_string(), colour, pixels.to_string()]
            };
            let classes = overview.legend.iter().zip(overview.pixels);
            table(&["class", "value", "colour", "pixels"], classes.map(row).collect())
        };
        if !overview.importance.is_empty() {
            let shares =
                overview.importance.iter().map(|(name, share)| vec![name.clone(), percent(*share)]);
            text += &table(&["matters most", "share"], shares.collect());
        }
        print(text)
    }
}

fn images(Format { depth, bands, range, .. }: &Format) -> String {
    format!("{depth} images of {bands} band(s), from {} to {}", range.low(), range.high())
}
