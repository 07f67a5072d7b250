//! Options that several commands share.

use chromarank::colour::Range;
use chromarank::io::{self, GroupPattern, ReadOptions, TableOptions};
use chromarank::learn::{KernelKind, Scaling};
use chromarank::texture::{Descriptor, Invariance, Settings};
use chromarank::{Lighting, Options, Reader, Unlabelled};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::fmt::Display;
use std::path::PathBuf;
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

/// Parses a descriptor, with the names in the completions.
pub(crate) fn descriptor() -> impl TypedValueParser<Value = Descriptor> {
    PossibleValuesParser::new(Descriptor::all().map(String::from)).try_map(|name| name.parse())
}

pub(crate) const DESCRIPTOR_HELP: &str = "`default` (the best recipe, now `cross-scale`), `quick`, or a rule (lbp, ts, pots, ltp) with an \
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
    pub(crate) fn settings(&self, descriptor: Descriptor, range: Option<Range>) -> Settings {
        let usual = Settings::default();
        Settings {
            descriptor,
            radii: if self.radii.is_empty() { usual.radii } else { self.radii.clone() },
            points: self.points.clone(),
            invariance: self.invariance.unwrap_or(usual.invariance),
            threshold: self.threshold.unwrap_or(usual.threshold),
            range,
        }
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
    pub(crate) fn reader(&self) -> Reader {
        let memory_limit = self.memory_limit.saturating_mul(1 << 20);
        let images = ReadOptions { bands: self.bands.clone(), page: self.page, memory_limit };
        Reader { images, mask: self.mask.clone(), range: self.range, ..Reader::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading tables")]
pub(crate) struct TableArgs {
    /// The column of classes [default: label]
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// The column of groups [default: identifiers that repeat]
    #[arg(long, value_name = "NAME")]
    group_column: Option<String>,
    /// The column of sample names
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// Columns that are features, even if they look like identifiers
    #[arg(long, value_delimiter = ',', value_name = "NAME,..")]
    feature_columns: Vec<String>,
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
    pub(crate) fn options(&self) -> TableOptions {
        TableOptions {
            label_column: self.label_column.clone(),
            group_column: self.group_column.clone(),
            id_column: self.id_column.clone(),
            feature_columns: self.feature_columns.clone(),
            ignore_columns: self.ignore_columns.clone(),
            label_sheet: self.label_sheet.clone(),
            samples_in_columns: self.samples_in_columns,
            sheet: self.sheet.clone(),
            ..TableOptions::default()
        }
    }
}

/// What `evaluate` and `train` share.
#[derive(Args)]
pub(crate) struct LearnArgs {
    /// Never split samples whose path or name gives the same first capture, such as '(patient\d+)'
    #[arg(long, value_name = "REGEX")]
    groups: Option<GroupPattern>,
    /// Treat near copies of a picture as unrelated, instead of keeping them in one split
    #[arg(long)]
    split_copies: bool,
    /// The kernel of conic, kernel-fisher and svm [default: rbf for conic on the default recipe, else tuned]
    #[arg(long, value_parser = one_of::<KernelKind>(&[]))]
    kernel: Option<KernelKind>,
    /// How columns are scaled [default: what suits the classifier and the features]
    #[arg(long, value_parser = one_of::<Scaling>(&[]))]
    scale: Option<Scaling>,
    /// `varied` withstands large changes of exposure, gamma and white balance
    #[arg(long, default_value_t, value_parser = one_of::<Lighting>(&[]))]
    lighting: Lighting,
    /// Learn from square windows of this side instead of whole images or single pixels
    #[arg(long, value_name = "PX")]
    window: Option<usize>,
    /// The number or #rrggbb in label masks that is no class [default: judged from the masks, usually 0]
    #[arg(long, value_name = "VALUE|none")]
    unlabelled: Option<Unlabelled>,
    /// The share of good parts that an inspection model may reject [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    false_rejects: Option<f64>,
    /// Fill a table's missing values with the medians of the training rows
    #[arg(long)]
    impute: bool,
    #[command(flatten)]
    patterns: PatternArgs,
    #[command(flatten)]
    images: ImageArgs,
    #[command(flatten)]
    pub(crate) table: TableArgs,
}

impl LearnArgs {
    pub(crate) fn options(&self, descriptor: Descriptor, seed: u64) -> Options {
        let Self { kernel, scale, lighting, window, impute, split_copies, .. } = *self;
        let texture = self.patterns.settings(descriptor, self.images.range);
        Options {
            texture,
            kernel,
            scale,
            lighting,
            window,
            unlabelled: self.unlabelled.unwrap_or_default(),
            impute,
            false_rejects: self.false_rejects,
            split_copies,
            seed,
            ..Options::default()
        }
    }

    pub(crate) fn reader(&self) -> Reader {
        let table = TableOptions { allow_missing: self.impute, ..self.table.options() };
        Reader { table, groups: self.groups.clone(), ..self.images.reader() }
    }
}
