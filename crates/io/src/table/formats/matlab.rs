use crate::limits::check_table;
use crate::table::matrix::Matrix;
use crate::table::transposed;
use crate::{Problem, Result};
use matfile::{MatFile, NumericData};
use std::io::Read;

/// The full, real, two-dimensional variables of a version 5 to 7 file.
pub(super) fn read(bytes: impl Read) -> Result<Vec<Matrix>, Problem> {
    // The library's own message quotes the file's bytes.
    let file = MatFile::parse(bytes).map_err(|_| Problem::damaged("a variable cannot be read"))?;
    let mut matrices = Vec::new();
    for array in file.arrays() {
        let (&[rows, columns], Some(values)) = (&array.size()[..], reals(array.data())) else {
            continue;
        };
        check_table(rows, columns)?;
        if values.len() != rows * columns {
            return Err(Problem::damaged("a matrix does not have its stated size"));
        }
        if !values.is_empty() {
            let (name, values) = (array.name().to_owned(), transposed(&values, rows));
            matrices.push(Matrix { name, rows, columns, values });
        }
    }
    Ok(matrices)
}

fn reals(data: &NumericData) -> Option<Vec<f64>> {
    macro_rules! widen {
        ($($kind:ident)*) => {
            match data {
                NumericData::Double { real, imag: None } => Some(real.clone()),
                $(NumericData::$kind { real, imag: None } => {
                    Some(real.iter().map(|&value| value as f64).collect())
                })*
                _ => None,
            }
        };
    }
    widen!(Single Int8 UInt8 Int16 UInt16 Int32 UInt32 Int64 UInt64)
}
