//! The library's errors as Python's, with the keywords that mend them.

use chromarank::io::Problem;
use chromarank::{Error, Misuse};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyValueError};
use pyo3::prelude::*;
use std::collections::BTreeSet;

/// An `OSError` if the system refused, else a `ValueError`.
pub(crate) fn raised(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let hints: BTreeSet<_> = error.causes().into_iter().filter_map(hint).collect();
    let message = hints.into_iter().fold(error.to_string(), |text, hint| format!("{text}; {hint}"));
    match &error {
        Error::Io(chromarank::io::Error {
            problem: Problem::Read(cause) | Problem::Write(cause),
            ..
        }) => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        _ if matches!(error.causes()[..], [Error::ForeignFile]) => {
            PyFileExistsError::new_err(message)
        }
        _ => PyValueError::new_err(message),
    }
}

pub(crate) fn invalid(reason: impl ToString) -> PyErr {
    PyValueError::new_err(reason.to_string())
}

fn hint(error: &Error) -> Option<&'static str> {
    Some(match error {
        Error::Io(error) => return file_hint(&error.problem),
        Error::Table(problem) => return file_hint(problem),
        Error::Bands { .. } | Error::MixedBands => "pick some with `bands`",
        Error::UnclearRange { .. } => "give this image's black and white as `range`",
        Error::SmallerThanWindow { .. } | Error::NoWindowInMask { .. } => {
            "train with a smaller `window`"
        }
        Error::Groups { .. } => {
            "use fewer `folds`, choose the groups with `groups`, or undo groups that are \
             unrelated with `ignore_columns` or `split_copies`"
        }
        Error::NothingLabelled | Error::OneClass(_) => {
            "label more, or say which value is no class with `unlabelled`, which may be \"none\""
        }
        Error::TestValues { .. } => {
            "number both alike, or if they are, say which value is no class with `unlabelled`"
        }
        Error::Misuse(Misuse::MethodForPixels) => "leave those out, or give a `window`",
        Error::Misuse(Misuse::NoFaults) => "give good and faulty parts as `test`",
        Error::Misuse(Misuse::PredictingPixels) => "use `Model.map`",
        Error::Misuse(Misuse::NothingToHoldOut) => {
            "label another, or give `test` and `test_labels`"
        }
        Error::Misuse(Misuse::SharedLabelMask { .. }) => "give a folder with a mask for each",
        Error::ForeignFile => "choose another name, or replace it with overwrite=True",
        Error::Misuse(Misuse::ImputingImages) => "leave `impute` out",
        Error::Misuse(Misuse::PatternsForRecipe) => "add one, such as descriptor=\"pots-rgb\"",
        Error::Misuse(Misuse::NeedlessKernel) => "leave `kernel` out",
        _ => return None,
    })
}

fn file_hint(problem: &Problem) -> Option<&'static str> {
    Some(match problem {
        Problem::SeveralPages(_) => "choose one with `page`, counted from 1",
        Problem::SeveralSheets(_) => "choose it with `sheet`",
        Problem::MissingValue(_) => "or train with `impute`",
        Problem::NotANumber(_) => {
            "or name the column as `label_column`, `group_column`, `id_column` or `ignore_columns`"
        }
        Problem::NoLabels => "or give `labels`, a `label_column` or a `label_sheet`",
        Problem::NoLabelColumn => "or name it as `label_column`",
        Problem::UnnamedSamples => "or point to the table's names with `id_column`",
        Problem::NotASheet => "a pattern in `groups` takes groups from the paths",
        Problem::NoClasses => "sort them into sub-folders, one for each class, or give `labels`",
        Problem::ImagesAndMasks(_) => "give the folder of images, and the masks as `labels`",
        Problem::AlreadyDivided => "give the other folder as `test`, or to `predict`",
        _ => return None,
    })
}
