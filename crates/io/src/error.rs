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
    /// It is ambiguous, or does not fit the options or the other files.
    #[error("{0}")]
    Invalid(String),
}

impl Problem {
    pub(crate) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string().trim().to_owned())
    }

    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), problem: self }
    }
}

/// Returns a [`Problem::Invalid`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Problem::Invalid(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// Runs `work`, and names `path` in its error.
pub(crate) fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T, Problem>) -> Result<T> {
    work().map_err(|problem| problem.at(path))
}

/// Runs a library's decoder. Some panic on damaged bytes, and one file must not end a batch.
pub(crate) fn contained<T>(decode: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Problem::damaged("its decoder gave up")))
}
