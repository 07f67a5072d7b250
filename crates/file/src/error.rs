use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct Error {
    /// The file or folder.
    pub path: PathBuf,
    /// The cause, and what to do about it.
    pub problem: Problem,
}

impl Error {
    /// Whether the reader of our output has left, as `head` does. That needs no message.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&self.problem, Problem::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// The kinds of [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The system could not open or read it.
    #[error("cannot be read: {0}; check the path and its permissions")]
    Read(io::Error),
    /// The system could not create or write it.
    #[error("cannot be written: {0}; check that the folder exists, is writable and has room")]
    Write(io::Error),
    /// It breaks the rules of its format.
    #[error("is damaged or cut short ({0}); copy or export it again")]
    Damaged(String),
    /// It is valid, but in a form that is not read.
    #[error("{0} is not supported; convert it to PNG or to a plain TIFF")]
    Unsupported(String),
    /// It is past one of the limits.
    #[error("{0}")]
    TooLarge(String),
    /// Decoding it needs more memory than is allowed.
    #[error(
        "decoding needs {} MiB at once, past the limit of {} MiB; save the image as a tiled TIFF",
        needed.div_ceil(1 << 20),
        limit >> 20
    )]
    MemoryLimit {
        /// The bytes that it needs.
        needed: usize,
        /// The bytes that are allowed.
        limit: usize,
    },
    /// It holds several images, as the text says, and no page was chosen.
    #[error("{0}")]
    SeveralPages(String),
    /// A mask has the values that are listed, and none of them leaves a pixel out.
    #[error("the mask hides nothing, since its values are {0}; make the background 0 or black")]
    MaskHidesNothing(String),
    /// It has these worksheets or variables, and none was chosen that holds a table.
    #[error("holds `{}`, and it is unclear which is the table", .0.join("`, `"))]
    SeveralSheets(Vec<String>),
    /// The cell that is described has no value.
    #[error("{0}, a missing value; fill it in")]
    MissingValue(String),
    /// The cell that is described is in a column of features, and holds text.
    #[error("{0}, which is not a number; correct it")]
    NotANumber(String),
    /// A table or a manifest has no labels.
    #[error("has no labels; call their column `label`")]
    NoLabels,
    /// A label sheet has several columns that could hold the labels.
    #[error("has no column `label`; give that name to the column of labels")]
    NoLabelColumn,
    /// A label sheet goes by name, and its table has no names.
    #[error(
        "names its samples, but the table does not; keep only the labels, in the table's order"
    )]
    UnnamedSamples,
    /// A folder was given with options for a table.
    #[error(
        "is a folder, so it has no columns or sheets; its sub-folders give the labels, and a \
         manifest (path,label,group) can give groups"
    )]
    NotASheet,
    /// A folder holds a training set and a test set, not classes.
    #[error("is already divided; give its training folder")]
    AlreadyDivided,
    /// A folder holds images, but no sub-folders of them.
    #[error("its images have no class")]
    NoClasses,
    /// A folder holds `images`, and their label masks in the folder of this name.
    #[error("holds `images` and their masks in `{0}`, which are not two classes")]
    ImagesAndMasks(String),
    /// It is ambiguous, or does not fit the options or the other files.
    #[error("{0}")]
    Invalid(String),
}

impl Problem {
    /// Damage with that cause.
    pub fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string().trim().to_owned())
    }

    /// This problem, in the file at `path`.
    pub fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), problem: self }
    }
}

/// Returns a [`Problem::Invalid`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Problem::Invalid(format!($($message)*)))
    };
}

/// Runs `work`, and names `path` in its error.
pub fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T, Problem>) -> Result<T> {
    work().map_err(|problem| problem.at(path))
}

/// Runs a library's decoder. Some panic on damaged bytes, and one file must not end a batch.
pub fn contained<T>(decode: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Problem::damaged("its decoder gave up")))
}
