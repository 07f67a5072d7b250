use chromarank_colour::{Depth, Range};
use chromarank_io::Problem;
use chromarank_texture::TextureError;
use std::fmt::Display;

/// The result of this crate's functions.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many failures of a batch are spelled out.
const LISTED: usize = 20;

/// Why a job failed. Each message names the input at fault, where there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] chromarank_io::Error),
    #[error(transparent)]
    Texture(#[from] TextureError),
    #[error(transparent)]
    Learn(chromarank_learn::Error),
    #[error(transparent)]
    Misuse(#[from] Misuse),
    /// Something is wrong with a table in memory.
    #[error("the table: {0}")]
    Table(Problem),
    #[error("it has {found} band(s), but the training images have {expected}")]
    Bands { found: usize, expected: usize },
    #[error("it has other bands than the first image, and so other columns")]
    MixedBands,
    #[error(
        "it is {found}, but the training images are {expected} from {} to {}, and it is unclear how \
         the two compare",
        range.low(),
        range.high()
    )]
    UnclearRange { found: Depth, expected: Depth, range: Range },
    #[error("it is {width} x {height} pixels, smaller than the window of {side}")]
    SmallerThanWindow { width: usize, height: usize, side: usize },
    #[error("no window of {side} pixels is at least half within its mask")]
    NoWindowInMask { side: usize },
    #[error("no pixel of the label masks has a class")]
    NothingLabelled,
    #[error("the label masks have only the class `{0}`, and it takes two to outline anything")]
    OneClass(String),
    #[error(
        "the test masks hold {}, but the classes of the training masks are {}, so the two seem to \
         be numbered differently",
        found.join(", "),
        classes.join(", ")
    )]
    TestValues { found: Vec<String>, classes: Vec<String> },
    /// Groups leave no way to split the samples. `sources` says what gave them.
    #[error("{cause}; the groups come from {}", sources.join(" and "))]
    Groups { cause: chromarank_learn::Error, sources: Vec<String> },
    #[error("it exists, and chromarank did not write it as this kind of output")]
    ForeignFile,
    #[error("the job was cancelled")]
    Cancelled,
    /// The inputs do not fit together, in a way that no option mends.
    #[error("{0}")]
    Invalid(String),
    /// Something is wrong with the input of that name.
    #[error("{0}: {1}")]
    Named(String, Box<Error>),
    /// Several inputs are at fault.
    #[error("{}", listing(.0))]
    Several(Vec<Error>),
}

/// Options that are out of range, or that would be ignored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Misuse {
    #[error(
        "a descriptor, a range, a window, lighting and near copies apply to images, not to a table"
    )]
    ImageOptionsOnTable,
    #[error("imputation applies to a table, not to images")]
    ImputingImages,
    #[error("radii, points, invariance and threshold need a named descriptor")]
    PatternsForRecipe,
    #[error(transparent)]
    Descriptor(TextureError),
    #[error("a kernel applies only to conic, kernel-fisher and svm")]
    NeedlessKernel,
    #[error("the window must be at least {least} pixels")]
    SmallWindow { least: usize },
    #[error("regions need a window to be samples; pictures with label masks are evaluated as maps")]
    NoWindow,
    #[error(
        "a pixel model has its own cues and learner, and so no descriptor, classifier, kernel or scaling"
    )]
    MethodForPixels,
    #[error("a pixel model gives each pixel a class, and none to a whole image")]
    PredictingPixels,
    #[error(
        "a share of false rejects applies only to an inspection model, of pictures of one class"
    )]
    FalseRejectsWithoutParts,
    #[error("the share of false rejects must lie between 0 and 1, as 0.05 does")]
    FalseRejects,
    #[error("all the images are of one class, so there are no faults or other classes to test on")]
    NoFaults,
    #[error(
        "no test part is labelled `{0}`, `good`, `ok` or `normal`; give the good ones such a label"
    )]
    NoGoodParts(String),
    #[error("only a window model has a stride")]
    StrideForPixels,
    #[error("maps are evaluated with one descriptor and one classifier at a time")]
    SeveralMethodsForMaps,
    #[error("whole images are held out, and only one has labels")]
    NothingToHoldOut,
    #[error("a file of labels is the mask of one image, but there are {images} images")]
    SharedLabelMask { images: usize },
    #[error("an unlabelled value applies only to label masks")]
    UnlabelledWithoutMasks,
    #[error("a map needs a stride of at least 1")]
    Stride,
    #[error("the novelty limit must be above 0")]
    NoveltyLimit,
}

impl From<chromarank_learn::Error> for Error {
    fn from(error: chromarank_learn::Error) -> Self {
        match error {
            chromarank_learn::Error::Cancelled => Self::Cancelled,
            other => Self::Learn(other),
        }
    }
}

impl Error {
    /// The failures themselves, without the names of their inputs.
    pub fn causes(&self) -> Vec<&Self> {
        match self {
            Self::Named(_, cause) => cause.causes(),
            Self::Several(errors) => errors.iter().flat_map(Self::causes).collect(),
            _ => vec![self],
        }
    }

    pub(crate) fn invalid(reason: impl Display) -> Self {
        Self::Invalid(reason.to_string())
    }

    /// Says which input is at fault, unless it does already.
    pub(crate) fn about(self, name: impl Display) -> Self {
        match self {
            Self::Io(_) | Self::Named(..) | Self::Cancelled => self,
            _ => Self::Named(name.to_string(), self.into()),
        }
    }

    /// Every value, or every failure: no sample is ever dropped.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut errors = Vec::new();
        let values = results
            .into_iter()
            .filter_map(|result| result.map_err(|error| errors.push(error)).ok())
            .collect();
        match errors.len() {
            _ if errors.iter().any(|error| matches!(error, Self::Cancelled)) => {
                Err(Self::Cancelled)
            }
            0 => Ok(values),
            1 => Err(errors.remove(0)),
            _ => Err(Self::Several(errors)),
        }
    }
}

fn listing(errors: &[Error]) -> String {
    let lines: String = errors.iter().take(LISTED).map(|error| format!("\n  {error}")).collect();
    let more = if errors.len() > LISTED { "\n  and more" } else { "" };
    format!("{} inputs cannot be used; mend or remove them:{lines}{more}", errors.len())
}
