use crate::args::{DESCRIPTOR_HELP, LearnArgs, one_of};
use crate::outputs::{OutputArgs, inputs, refuse_extensions};
use crate::terminal::note;
use crate::{Bars, account};
use anyhow::Result;
use chromarank::texture::Descriptor;
use chromarank::{ClassifierKind, Input, Options, OutputKind};
use std::path::PathBuf;

/// With fewer samples in a class, its usual spread cannot be estimated.
const FEW: usize = 5;

/// Fewer pixels are a dot or a slip of the brush.
const FEW_PIXELS: usize = 20;

/// Train a model on all the data
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chromarank train photos/ -o stone.model
  chromarank train photos/ -o stone.model --lighting varied
  chromarank train photos/ more/ extra.csv -o stone.model
  chromarank train good/ -o parts.model --false-rejects 0.02
  chromarank train genes.csv -o genes.model
  chromarank train micrographs/ --labels strokes/ -o alloy.model
  chromarank train scene.tif --labels fields.geojson -o land.model")]
pub(crate) struct Train {
    /// Folders with one sub-folder a class and manifests (path,label); or tables; or with --labels, images and folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[arg(long, value_name = "NAME", default_value_t, help = DESCRIPTOR_HELP, value_parser = crate::args::descriptor(), hide_possible_values = true, ignore_case = true)]
    descriptor: Descriptor,
    /// The classifier
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of::<ClassifierKind>(&["default"]))]
    classifier: ClassifierKind,
    /// The label mask of the image, or a folder with one for each: numbers, colours or GeoJSON
    #[arg(long, value_name = "FILE|DIR")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    learn: LearnArgs,
}

impl Train {
    pub(crate) fn run(self, seed: u64) -> Result<()> {
        let options =
            Options { classifier: self.classifier, ..self.learn.options(self.descriptor, seed) };
        refuse_extensions(
            Some(&self.output),
            &["csv", "xlsx", "npy", "png", "tif"],
            "a model, such as stone.model",
        )?;
        let reader = self.learn.reader();
        let data = match &self.labels {
            Some(masks) => reader.annotated(&self.data, Some(masks))?,
            None => reader.sources(&self.data)?,
        };
        let named = self.data.iter().chain(&self.learn.table.label_sheet);
        let output =
            self.outputs.create(OutputKind::Model, &self.output, inputs(named, data.pictures()))?;
        let model = chromarank::train(&data, &options, &Bars::default())?;
        model.write(output)?;
        model.account().map(account::text).into_iter().for_each(note);
        let (samples, path) = (model.samples().iter().sum::<usize>(), self.output.display());
        let unit = if matches!(model.input(), Input::Pixels { .. }) {
            "labelled pixels"
        } else {
            "samples"
        };
        note(match model.classes() {
            [_] if model.inspects() => format!(
                "wrote {path}: an inspection model of {samples} good parts, which finds faults in others"
            ),
            [only] => format!(
                "wrote {path}: {samples} samples of `{only}`; it flags what differs as unknown"
            ),
            classes => format!("wrote {path}: {samples} {unit} of {} classes", classes.len()),
        });
        let mut classes = model.classes().iter().zip(model.samples());
        if matches!(model.input(), Input::Pixels { .. }) {
            for (class, pixels) in classes.filter(|(_, pixels)| **pixels < FEW_PIXELS) {
                note(format!(
                    "warning: class `{class}` has only {pixels} labelled pixel(s); paint more of it, or erase it if it is a slip"
                ));
            }
        } else if let Some((class, samples)) =
            classes.find(|(_, samples)| **samples < FEW && !model.inspects())
        {
            note(format!(
                "warning: class `{class}` has {samples} sample(s); with under {FEW} a class, do not trust `confidence` or `unknown`"
            ));
        }
        Ok(())
    }
}
