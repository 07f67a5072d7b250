//! From a path to a table or a manifest.

use crate::formats::{self, Stored};
use crate::label_sheet::LabelSheet;
use crate::sheet::Sheet;
use crate::table::numbered;
use crate::{Entry, Provenance, Table, TableOptions, cells, manifest, variables, wide};
use chromarank_file::{Result, in_file};
use std::path::Path;

/// What a file of rows and columns holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// A list of at least one image.
    Manifest(Vec<Entry>, Provenance),
    /// Rows of numbers.
    Table(Table),
}

enum Source {
    Sheet(Box<Sheet>),
    Variables(Vec<formats::Matrix>),
}

impl Contents {
    /// Reads a manifest or a table. Its columns tell which it is, and `names_an_image` finds the
    /// paths if they are not called `path`.
    pub fn read(
        path: &Path,
        options: &TableOptions,
        names_an_image: fn(&Path) -> bool,
    ) -> Result<Self> {
        match Source::open(path, options)? {
            Source::Sheet(sheet)
                if let Some(paths) = manifest::paths(&sheet, path, options, names_an_image) =>
            {
                let (entries, provenance) =
                    in_file(path, || manifest::read(*sheet, paths, path, options))?;
                Ok(Self::Manifest(entries, provenance))
            }
            source => source.table(path, options).map(Self::Table),
        }
    }
}

impl Table {
    /// Reads CSV, TSV, xlsx, npy or MATLAB, or text in gzip. The content tells the format, not the extension.
    pub fn read(path: impl AsRef<Path>, options: &TableOptions) -> Result<Self> {
        Source::open(path.as_ref(), options)?.table(path.as_ref(), options)
    }
}

impl Source {
    fn open(path: &Path, options: &TableOptions) -> Result<Self> {
        in_file(path, || match formats::open(path, options.sheet.as_deref())? {
            Stored::Rows(rows) => Ok(Self::Sheet(Sheet::new(rows, options)?.into())),
            Stored::Matrices(matrices) => Ok(Self::Variables(matrices)),
        })
    }

    fn table(self, path: &Path, options: &TableOptions) -> Result<Table> {
        let sheet = options.label_sheet.as_deref().map(|path| LabelSheet::read(path, options));
        let label_sheet = sheet.transpose()?;
        let own = match &label_sheet {
            Some(label_sheet) => &label_sheet.options_for_table(options),
            None => options,
        };
        let mut draft = in_file(path, || {
            let mut draft = match self {
                Self::Sheet(sheet) if wide::is_wide(&sheet, own, label_sheet.as_ref()) => {
                    wide::read(*sheet, own, label_sheet.as_ref())?
                }
                Self::Sheet(sheet) => cells::read(*sheet, own)?,
                Self::Variables(matrices) => variables::read(matrices, own)?,
            };
            draft.choose_features(options).map(|()| draft)
        })?;
        if let Some(label_sheet) = label_sheet {
            label_sheet.join(&mut draft)?;
        }
        let mut table = draft.finish();
        if table.rows.is_empty() {
            table.rows = numbered(table.count());
        }
        Ok(table)
    }
}
