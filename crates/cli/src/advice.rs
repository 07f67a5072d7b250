//! The library's errors, with the options that mend them.

use chromarank::io::Problem;
use chromarank::{Error, Misuse};
use std::collections::BTreeSet;

/// The message, and a line of advice for each kind of cause that has some.
pub(crate) fn explained(error: &Error) -> String {
    let hints: BTreeSet<_> = error.causes().into_iter().filter_map(hint).collect();
    hints.into_iter().fold(error.to_string(), |text, hint| format!("{text}\n  hint: {hint}"))
}

fn hint(error: &Error) -> Option<&'static str> {
    Some(match error {
        Error::Io(error) => return file_hint(&error.problem),
        Error::Table(problem) => return file_hint(problem),
        Error::Bands { .. } | Error::MixedBands => "pick bands with --bands",
        Error::UnclearRange { .. } => "give this image's black and white with --range",
        Error::SmallerThanWindow { .. } | Error::NoWindowInMask { .. } => {
            "train with a smaller --window"
        }
        Error::Groups { .. } => {
            "use fewer --folds, choose the groups with --group-column or --groups, or undo groups \
             that are unrelated with --ignore-columns or --split-copies"
        }
        Error::NothingLabelled | Error::OneClass(_) => {
            "label more, or say which value is no class with --unlabelled VALUE|none"
        }
        Error::TestValues { .. } => {
            "number both alike; if they are, say which value is no class with --unlabelled VALUE|none"
        }
        Error::ForeignFile => "choose another name, or replace it with --overwrite",
        Error::Misuse(Misuse::ImputingImages) => "leave --impute out",
        Error::Misuse(Misuse::PatternsForRecipe) => "add one, such as --descriptor pots-rgb",
        Error::Misuse(Misuse::NeedlessKernel) => "leave --kernel out",
        Error::Misuse(Misuse::MethodForPixels) => {
            "leave those out, or learn from windows with --window"
        }
        Error::Misuse(Misuse::PredictingPixels) => "use `chromarank map`",
        Error::Misuse(Misuse::FalseRejectsWithoutParts) => "leave --false-rejects out",
        Error::Misuse(Misuse::NoFaults) => {
            "give good and faulty parts with --test, a sub-folder for each class, or label masks with --labels"
        }
        Error::Misuse(Misuse::StrideForPixels) => "leave --stride out",
        Error::Misuse(Misuse::NothingToHoldOut) => {
            "label another, or give one with --test and --test-labels"
        }
        Error::Misuse(Misuse::SharedLabelMask { .. }) => {
            "give --labels a folder with a mask for each"
        }
        Error::Misuse(Misuse::UnlabelledWithoutMasks) => {
            "give them with --labels, or leave --unlabelled out"
        }
        Error::Misuse(Misuse::NoveltyLimit) => "--novelty-limit is usually 1, and may be inf",
        _ => return None,
    })
}

fn file_hint(problem: &Problem) -> Option<&'static str> {
    Some(match problem {
        Problem::MemoryLimit { .. } => "or raise --memory-limit",
        Problem::SeveralPages(_) => "choose one with --page, counted from 1",
        Problem::SeveralSheets(_) => "choose it with --sheet",
        Problem::MissingValue(_) => "or train with --impute",
        Problem::NotANumber(_) => {
            "or name the column with --label-column, --group-column, --id-column or --ignore-columns"
        }
        Problem::NoLabels => "or name it with --label-column, or give a --label-sheet",
        Problem::NoLabelColumn => "or name it with --label-column",
        Problem::UnnamedSamples => "or point to the table's names with --id-column",
        Problem::MaskHidesNothing(_) => "`features --regions` describes each value of a mask",
        Problem::NotASheet => "--groups takes groups from the paths",
        Problem::NoClasses => {
            "sort them into sub-folders, one for each class, or give their label masks with --labels"
        }
        Problem::ImagesAndMasks(_) => "give the folder of images, and the masks with --labels",
        Problem::AlreadyDivided => "give the other folder to --test, or to `predict`",
        _ => return None,
    })
}
