use super::Matrix;
use crate::limits::check_table;
use crate::table::transposed;
use chromarank_file::{Problem, Result, refuse};
use npyz::{DType, NpyFile, Order, TypeChar};
use std::io::{BufRead, BufReader, Read};

/// The longest header that NumPy itself reads, and the longest text in a vector of labels.
const LONGEST: usize = 10_000;

pub(super) fn read(bytes: impl Read) -> Result<Matrix, Problem> {
    let mut bytes = BufReader::with_capacity(1 << 16, bytes);
    // From version 2 the header's length has 32 bits, and the library would allocate it unseen.
    if let [_, _, _, _, _, _, 2 | 3, _, a, b, c, d, ..] =
        *bytes.fill_buf().map_err(Problem::Read)?
        && u32::from_le_bytes([a, b, c, d]) as usize > LONGEST
    {
        return Err(Problem::damaged("its header is too long"));
    }
    let file = NpyFile::new(bytes).map_err(Problem::damaged)?;
    let size = |length: u64| usize::try_from(length).unwrap_or(usize::MAX);
    let (rows, columns) = match *file.shape() {
        [rows] => (size(rows), 1),
        [rows, columns] => (size(rows), size(columns)),
        ref shape => refuse!("has the shape {shape:?}; a table has a row a sample, and columns"),
    };
    check_table(rows.max(1), columns.max(1))?;
    let (order, dtype) = (file.order(), file.dtype());
    let kind = match &dtype {
        DType::Plain(plain) => Some((plain.type_char(), plain.size_field())),
        _ => None,
    };
    let mut values = match kind {
        Some((TypeChar::Float, 8)) => all(file, |value: f64| value),
        Some((TypeChar::Float, 4)) => all::<f32, _>(file, f64::from),
        Some((TypeChar::Int, 1)) => all::<i8, _>(file, f64::from),
        Some((TypeChar::Int, 2)) => all::<i16, _>(file, f64::from),
        Some((TypeChar::Int, 4)) => all::<i32, _>(file, f64::from),
        Some((TypeChar::Int, 8)) => all(file, |value: i64| value as f64),
        Some((TypeChar::Uint, 1)) => all::<u8, _>(file, f64::from),
        Some((TypeChar::Uint, 2)) => all::<u16, _>(file, f64::from),
        Some((TypeChar::Uint, 4)) => all::<u32, _>(file, f64::from),
        Some((TypeChar::Uint, 8)) => all(file, |value: u64| value as f64),
        Some((TypeChar::Bool, _)) => all::<bool, _>(file, f64::from),
        Some((TypeChar::UnicodeStr, length))
            if columns == 1 && (1..LONGEST).contains(&size(length)) =>
        {
            return Ok(Matrix::of_texts(String::new(), all(file, |text: String| text)?));
        }
        _ => refuse!("holds {}; save plain numbers, as with `astype(float)`", dtype.descr()),
    }?;
    if order == Order::Fortran {
        values = transposed(&values, rows);
    }
    Ok(Matrix { rows, columns, values, ..Matrix::default() })
}

/// Grows with the data that is there, not with what the header claims.
fn all<Stored: npyz::Deserialize, T>(
    file: NpyFile<impl Read>,
    convert: impl Fn(Stored) -> T,
) -> Result<Vec<T>, Problem> {
    let values = file.data().map_err(Problem::damaged)?;
    values.map(|value| value.map(&convert)).collect::<Result<_, _>>().map_err(Problem::damaged)
}
