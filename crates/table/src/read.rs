//! From a path to a table or a manifest.

use crate::formats::{self, Stored};
use crate::label_sheet::LabelSheet;
use crate::sheet::Sheet;
use crate::table::numbered;
use crate::{Entry, Table, TableOptions, cells, manifest, variables, wide};
use chromarank_file::{Result, in_file, refuse};
use std::path::Path;

/// What a file of rows and columns holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// A list of at least one image.
    Manifest(Vec<Entry>),
    /// Rows of numbers.
    Table(Table),
}

enum Source {
    Sheet(Box<Sheet>),
    Variables(Vec<formats::Matrix>),
}

impl Contents {
    /// Reads a manifest or a table. Its columns tell which it is.
    pub fn read(path: &Path, options: &TableOptions) -> Result<Self> {
        match Source::open(path, options)? {
            Source::Sheet(sheet) if manifest::is_manifest(&sheet, path, options) => {
                in_file(path, || manifest::read(*sheet, path, options)).map(Self::Manifest)
            }
            source => source.table(path, options).map(Self::Table),
        }
    }
}

impl Table {
    /// Reads CSV, TSV, xlsx, npy or MATLAB. The content tells the format, not the extension.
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
        // With a sheet of labels, the named columns are that sheet's.
        let own = match label_sheet {
            Some(_) => &TableOptions { label_column: None, group_column: None, ..options.clone() },
            None => options,
        };
        let mut table = in_file(path, || {
            let has_header = matches!(&self, Self::Sheet(sheet) if sheet.has_header);
            let mut table = match self {
                Self::Sheet(sheet) if wide::is_wide(&sheet, own, label_sheet.as_ref()) => {
                    wide::read(*sheet, own)?
                }
                Self::Sheet(sheet) => cells::read(*sheet, own)?,
                Self::Variables(matrices) => variables::read(matrices, own)?,
            };
            if let Some(wanted) = &options.columns {
                table.select(wanted, has_header)?;
            }
            if table.values.is_empty() {
                refuse!("has no numbers; a table needs a row a sample and a numeric column");
            }
            Ok(table)
        })?;
        if let Some(label_sheet) = label_sheet {
            label_sheet.join(&mut table)?;
        }
        if table.rows.is_empty() {
            table.rows = numbered(table.values.len() / table.columns.len().max(1));
        }
        Ok(table)
    }
}
