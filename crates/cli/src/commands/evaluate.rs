use crate::args::{DESCRIPTOR_HELP, LearnArgs, one_of, usage};
use crate::outputs::{OutputArgs, inputs, refuse_extensions};
use crate::terminal::{note, print};
use crate::{Bars, account, held_out, map_report, part_report, report, summary};
use anyhow::{Result, anyhow};
use chromarank::eval::{Protocol, ProtocolKind};
use chromarank::texture::Descriptor;
use chromarank::{Account, ClassifierKind, Data, Options, OutputKind, Plan};
use std::path::PathBuf;

/// Cross-validate descriptors and classifiers, all on the same splits
#[derive(clap::Args)]
#[command(after_help = r"Examples:
  chromarank evaluate photos/ --report report.html
  chromarank evaluate photos/ more/ --predictions answers.csv
  chromarank evaluate leaves/ --groups '(leaf\d+)'
  chromarank evaluate photos/ --descriptor lbp,pots-rgb --classifier nearest --protocol half
  chromarank evaluate genes.csv --classifier conic,svm --repeats 4 --json
  chromarank evaluate micrographs/ --labels masks/ --report report.html
  chromarank evaluate carpet/train --test carpet/test")]
pub(crate) struct Evaluate {
    /// Folders with one sub-folder a class and manifests (path,label); or tables; or with --labels, images and folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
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
    /// The label masks of the images, as for `train`. Whole images are held out and mapped
    #[arg(long, value_name = "FILE|DIR")]
    labels: Option<PathBuf>,
    /// The label masks of the --test images, or the masks of their faults
    #[arg(long, value_name = "FILE|DIR", requires = "test")]
    test_labels: Option<PathBuf>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with the comparison, the confusion matrix and the worst mistakes, or with the maps
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write every sample's held-out answer, the likeliest wrong labels first
    #[arg(long, value_name = "FILE.csv")]
    predictions: Option<PathBuf>,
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
        let others = ["npy", "xlsx", "tsv", "json", "html", "model"];
        refuse_extensions(self.predictions.as_deref(), &others, "CSV")?;
        let mut options = self.learn.options(Descriptor::default(), seed);
        options.classifier = self.classifier.first().copied().unwrap_or_default();
        let (data, parts) = self.read(&options, &mut protocol)?;
        if (data.is_annotated() || parts.is_some()) && self.predictions.is_some() {
            return Err(usage(
                "--predictions lists held-out classes; for maps and parts, use --report or --json",
            ));
        }
        let named = self.data.iter().chain(&self.test).chain(&self.learn.table.label_sheet);
        let create = |kind, path: &Option<PathBuf>| {
            let tested = parts.iter().flat_map(|parts| inputs(None, parts.pictures()));
            let inputs = inputs(named.clone(), data.pictures()).chain(tested);
            path.as_ref().map(|path| self.outputs.create(kind, path, inputs)).transpose()
        };
        let page = create(report::KIND, &self.report)?;
        let answers = create(OutputKind::HeldOut, &self.predictions)?;
        if let (Some(page), Some(answers)) = (&page, &answers)
            && page.collides_with(answers)
        {
            let path = page.path().display();
            return Err(usage(format!(
                "{path}: --report and --predictions each need a file of their own"
            )));
        }

        let plan = Plan {
            options,
            descriptors: self.descriptor.clone(),
            classifiers: self.classifier.clone(),
            protocol,
        };
        let sources: Vec<_> = self.data.iter().map(|path| path.to_string_lossy()).collect();
        if let Some(parts) = &parts {
            let result = chromarank::evaluate_parts(&data, parts, &plan.options, &Bars::default())?;
            tell(&result.account, result.results[result.best].leaks);
            page.map(|page| part_report::write(page, &sources.join(", "), &result)).transpose()?;
            return self.show(&result, part_report::text);
        } else if data.is_annotated() {
            let result = chromarank::evaluate_maps(&data, &plan, &Bars::default())?;
            tell(&result.account, result.results[0].leaks);
            page.map(|page| map_report::write(page, &sources.join(", "), &result)).transpose()?;
            return self.show(&result, map_report::text);
        }
        let result = chromarank::evaluate(&data, &plan, &Bars::default())?;
        tell(&result.account, result.results[result.best].leaks);
        page.map(|page| report::write(page, &sources.join(", "), &data, &result)).transpose()?;
        answers.map(|answers| held_out::write(answers, &data, &result.predictions)).transpose()?;
        self.show(&result, summary::of)
    }

    fn show<T: serde::Serialize>(&self, result: &T, text: fn(&T) -> String) -> Result<()> {
        print(if self.json { serde_json::to_string(result)? + "\n" } else { text(result) })
    }

    /// The data, followed by any test set, for which it sets the protocol. The test set of an
    /// inspection stays apart.
    fn read(
        &self,
        options: &Options,
        protocol: &mut Protocol,
    ) -> Result<(Data<'static>, Option<Data<'static>>)> {
        let reader = self.learn.reader();
        let mut data = match &self.labels {
            Some(masks) => reader.annotated(&self.data, Some(masks))?,
            None => reader.sources(&self.data)?,
        };
        if let Some(path) = &self.test {
            let reader = reader.for_testing(&data, Some(path));
            let is_plain = self.descriptor.iter().all(|&it| it == Descriptor::Default)
                && self.classifier.len() < 2;
            if let Some(good) = options.good_class(&data).filter(|_| is_plain) {
                let parts = reader.test_parts(path, self.test_labels.as_deref(), good)?;
                return Ok((data, Some(parts)));
            }
            let test = match (data.is_annotated(), &self.test_labels) {
                (false, None) => reader.labelled(path)?,
                (false, Some(_)) => return Err(usage("--test-labels needs --labels too")),
                (true, Some(masks)) => reader.annotated(&[path], Some(masks))?,
                (true, None) => reader.annotated(&[path], None).map_err(|error| {
                    anyhow!("{error}\n  hint: give the test set's label masks with --test-labels")
                })?,
            };
            (data, *protocol) = data.with_test_set(test)?;
        }
        Ok((data, None))
    }
}

fn tell(account: &Account, leaks: usize) {
    note(account::text(account));
    if leaks > 0 {
        note(format!(
            "warning: {leaks} test samples are near copies of training samples or share their group, so the scores are too high"
        ));
    }
}
