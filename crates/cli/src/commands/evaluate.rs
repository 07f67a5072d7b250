use crate::args::{DESCRIPTOR_HELP, LearnArgs, one_of, usage};
use crate::outputs::{OutputArgs, inputs};
use crate::terminal::{note, print};
use crate::{Bars, account, report, summary};
use anyhow::Result;
use chromarank::eval::ProtocolKind;
use chromarank::texture::Descriptor;
use chromarank::{ClassifierKind, Plan};
use std::path::PathBuf;

/// Cross-validate descriptors and classifiers, all on the same splits
#[derive(clap::Args)]
#[command(after_help = r"Examples:
  chromarank evaluate photos/ --report report.html
  chromarank evaluate leaves/ --groups '(leaf\d+)'
  chromarank evaluate photos/ --descriptor lbp,pots-rgb --classifier nearest --protocol half
  chromarank evaluate genes.csv --classifier conic,svm --repeats 4 --json")]
pub(crate) struct Evaluate {
    /// A folder with one sub-folder a class, a manifest (path,label) or a table
    data: PathBuf,
    #[arg(long, value_delimiter = ',', value_name = "NAME,..", help = DESCRIPTOR_HELP, value_parser = crate::args::descriptor(), hide_possible_values = true, ignore_case = true)]
    descriptor: Vec<Descriptor>,
    /// The classifiers to compare [default: conic]
    #[arg(long, value_delimiter = ',', value_name = "NAME,..", value_parser = one_of::<ClassifierKind>(&["default"]))]
    classifier: Vec<ClassifierKind>,
    /// Stratified halves, stratified folds, or leave-one-out
    #[arg(long, default_value_t, value_parser = one_of::<ProtocolKind>(&[]))]
    protocol: ProtocolKind,
    /// How often the data is divided [default: 100 for half, 1 for kfold]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeats: Option<u32>,
    /// The folds of kfold [default: 5]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..))]
    folds: Option<u32>,
    /// Train on all of DATA and test on this instead
    #[arg(long, value_name = "DATA", conflicts_with_all = ["protocol", "repeats", "folds", "label_sheet"])]
    test: Option<PathBuf>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with the comparison, the confusion matrix and the worst mistakes
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    learn: LearnArgs,
}

impl Evaluate {
    pub(crate) fn run(self, seed: u64) -> Result<()> {
        let [folds, repeats] =
            [self.folds, self.repeats].map(|count| count.map(|count| count as usize));
        let mut protocol = self.protocol.with(folds, repeats).map_err(usage)?;
        let options = self.learn.options(Descriptor::default(), seed);
        let reader = self.learn.reader();
        let mut data = reader.labelled(&self.data)?;
        if let Some(test) = &self.test {
            let test = reader.for_testing(&data, Some(test)).labelled(test)?;
            (data, protocol) = data.with_test_set(test)?;
        }
        let named = [&self.data].into_iter().chain(&self.test).chain(&self.learn.table.label_sheet);
        let page = self
            .report
            .as_ref()
            .map(|path| self.outputs.create(report::KIND, path, inputs(named, data.pictures())))
            .transpose()?;

        let plan =
            Plan { options, descriptors: self.descriptor, classifiers: self.classifier, protocol };
        let result = chromarank::evaluate(&data, &plan, &Bars::default())?;
        note(account::text(&result.account));
        if let leaks @ 1.. = result.results[result.best].leaks {
            note(format!(
                "warning: {leaks} test samples are near copies of training samples or share their group, so the scores are too high"
            ));
        }
        if let Some(page) = page {
            report::write(page, &self.data.display().to_string(), &data, &result)?;
        }
        print(if self.json { serde_json::to_string(&result)? + "\n" } else { summary::of(&result) })
    }
}
