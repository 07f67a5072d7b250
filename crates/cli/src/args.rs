//! Options that several commands share.

use anyhow::Result;
use chromarank::colour::Range;
use chromarank::io::{self, ReadOptions, TableOptions};
use chromarank::learn::{KernelKind, Scaling};
use chromarank::texture::{Descriptor, Extractor, Invariance, Settings};
use chromarank::{Data, Lighting, Model, Options};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use strum::VariantNames;

/// An error with exit status 2.
pub(crate) fn usage(reason: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{reason}\n")).into()
}

/// Parses an enum by name, with its names in the help and the completions.
pub(crate) fn one_of<T>(aliases: &[&'static str]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err: std::error::Error + Send + Sync> + VariantNames + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new([T::VARIANTS, aliases].concat()).try_map(|name| name.parse())
}

fn range(text: &str) -> Result<Range, String> {
    let number =
        |text: &str| text.trim().parse::<f64>().map_err(|_| format!("`{text}` is not a number"));
    let (low, high) = text.split_once(',').ok_or("give two numbers, such as 0,4095")?;
    [number(low)?, number(high)?].try_into()
}

fn groups(pattern: &str) -> Result<String, io::Problem> {
    io::Data::check_groups(pattern).map(|()| pattern.into()).map_err(|error| error.problem)
}

/// Parses a descriptor, with the names in the completions.
pub(crate) fn descriptor() -> impl TypedValueParser<Value = Descriptor> {
    PossibleValuesParser::new(Descriptor::all().map(String::from)).try_map(|name| name.parse())
}

pub(crate) const DESCRIPTOR_HELP: &str = "`default` (the recipe), or a rule (lbp, ts, pots, ltp) with an \
    optional ranking (-mean, -pc1, -lex, -cvn, -rcl, -rgb, -ohta, -opponent, -opponent-clipped, -hcl), \
    such as pots-rgb";

#[derive(Args)]
#[command(next_help_heading = "Named descriptors")]
pub(crate) struct PatternArgs {
    /// One histogram is made for each radius [default: 1,2]
    #[arg(long, value_delimiter = ',', value_name = "R,..")]
    radii: Vec<f64>,
    /// Use circles of this many points, or one number for each radius, instead of squares
    #[arg(long, value_delimiter = ',', value_name = "P,..")]
    points: Vec<usize>,
    /// Which patterns share a bin [default: dihedral]
    #[arg(long, value_parser = one_of::<Invariance>(&["uniform", "nri_uniform"]))]
    invariance: Option<Invariance>,
    /// The margin of ltp, in 8-bit levels [default: 3]
    #[arg(long, value_name = "T")]
    threshold: Option<f64>,
}

impl PatternArgs {
    /// The settings for the first descriptor, once they are known to suit them all.
    pub(crate) fn settings(
        &self,
        descriptors: &[Descriptor],
        range: Option<Range>,
    ) -> Result<Settings> {
        let usual = Settings::default();
        let settings = Settings {
            descriptor: descriptors.first().copied().unwrap_or_default(),
            radii: if self.radii.is_empty() { usual.radii } else { self.radii.clone() },
            points: self.points.clone(),
            invariance: self.invariance.unwrap_or(usual.invariance),
            threshold: self.threshold.unwrap_or(usual.threshold),
            range,
        };
        for &descriptor in descriptors {
            Extractor::new(&Settings { descriptor, ..settings.clone() }, 3).map_err(usage)?;
        }
        Ok(settings)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading images")]
pub(crate) struct ImageArgs {
    /// Count only where this mask is not 0: one file for all images, or a folder of masks
    #[arg(long, value_name = "FILE|DIR")]
    mask: Option<PathBuf>,
    /// The bands to use, counted from 1
    #[arg(long, value_delimiter = ',', value_name = "N,..")]
    bands: Vec<usize>,
    /// The page or pyramid level of a TIFF, counted from 1
    #[arg(long, value_name = "N")]
    page: Option<usize>,
    /// The values of black and white [default: estimated from the images]
    #[arg(long, value_parser = range, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    pub(crate) range: Option<Range>,
    /// The most that is decoded at once, in MiB
    #[arg(long, value_name = "MIB", default_value_t = io::DEFAULT_MEMORY_LIMIT >> 20)]
    memory_limit: usize,
}

impl ImageArgs {
    pub(crate) fn read_options(&self) -> ReadOptions {
        ReadOptions {
            bands: self.bands.clone(),
            page: self.page,
            memory_limit: self.memory_limit.saturating_mul(1 << 20),
        }
    }

    /// Picks the bands that the model was trained on, unless others were asked for.
    pub(crate) fn follow(&mut self, model: &Model) {
        if self.bands.is_empty() {
            self.bands = model.picked_bands().to_vec();
        }
    }

    /// Applies the options to what was listed.
    pub(crate) fn data(&self, mut listed: io::Data) -> Result<Data<'static>> {
        if let Some(mask) = &self.mask {
            listed.set_masks(mask)?;
        }
        Ok(Data::listed(listed, &self.read_options()).with_range(self.range))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading tables")]
pub(crate) struct TableArgs {
    /// The column of classes [default: label]
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// The column of groups [default: group]
    #[arg(long, value_name = "NAME")]
    group_column: Option<String>,
    /// The column of sample names
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// Columns to leave out
    #[arg(long, value_delimiter = ',', value_name = "NAME,..")]
    ignore_columns: Vec<String>,
    /// Another table with the labels, joined by sample name
    #[arg(long, value_name = "FILE")]
    pub(crate) label_sheet: Option<PathBuf>,
    /// Each column is a sample
    #[arg(long)]
    samples_in_columns: bool,
    /// The worksheet or MATLAB variable, if there are several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl TableArgs {
    pub(crate) fn options(
        &self,
        columns: Option<Vec<String>>,
        allow_missing: bool,
    ) -> TableOptions {
        TableOptions {
            label_column: self.label_column.clone(),
            group_column: self.group_column.clone(),
            id_column: self.id_column.clone(),
            ignore_columns: self.ignore_columns.clone(),
            label_sheet: self.label_sheet.clone(),
            samples_in_columns: self.samples_in_columns,
            sheet: self.sheet.clone(),
            columns,
            allow_missing,
        }
    }
}

/// What `evaluate` and `train` share.
#[derive(Args)]
pub(crate) struct LearnArgs {
    /// Never split samples whose path or name gives the same first capture, such as '(patient\d+)'
    #[arg(long, value_name = "REGEX", value_parser = groups)]
    groups: Option<String>,
    /// The kernel of conic, kernel-fisher and svm [default: tuned]
    #[arg(long, value_parser = one_of::<KernelKind>(&[]))]
    kernel: Option<KernelKind>,
    /// How columns are scaled [default: what suits the classifier and the features]
    #[arg(long, value_parser = one_of::<Scaling>(&[]))]
    scale: Option<Scaling>,
    /// `varied` withstands changes of exposure, gamma and white balance
    #[arg(long, default_value_t, value_parser = one_of::<Lighting>(&[]))]
    lighting: Lighting,
    /// Learn from square windows of this side instead of whole images, for maps
    #[arg(long, value_name = "PX")]
    window: Option<usize>,
    /// Fill a table's missing values with the medians of the training rows
    #[arg(long)]
    impute: bool,
    #[command(flatten)]
    patterns: PatternArgs,
    #[command(flatten)]
    pub(crate) images: ImageArgs,
    #[command(flatten)]
    pub(crate) table: TableArgs,
}

impl LearnArgs {
    pub(crate) fn options(&self, descriptors: &[Descriptor], seed: u64) -> Result<Options> {
        let Self { kernel, scale, lighting, window, impute, .. } = *self;
        let texture = self.patterns.settings(descriptors, self.images.range)?;
        Ok(Options { texture, kernel, scale, lighting, window, impute, seed, ..Options::default() })
    }

    pub(crate) fn data(&self, path: &Path) -> Result<Data<'static>> {
        self.open(path, self.table.options(None, self.impute))
    }

    /// A test table is read by the columns of the training table. A folder has none to read.
    pub(crate) fn test_data(&self, path: &Path, training: &Data) -> Result<Data<'static>> {
        let table = self.table.options(training.columns().map(<[_]>::to_vec), self.impute);
        self.open(path, if path.is_dir() { TableOptions::default() } else { table })
    }

    fn open(&self, path: &Path, table: TableOptions) -> Result<Data<'static>> {
        let mut listed = io::Data::labelled(path, &table)?;
        if let Some(pattern) = &self.groups {
            listed.set_groups(pattern)?;
        }
        self.images.data(listed)
    }
}
