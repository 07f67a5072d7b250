//! MATLAB 5 to 7: a header, then tagged elements, which nest and may be compressed.

use super::Matrix;
use crate::limits::{MAX_TABLE_VALUES, check_table};
use crate::table::transposed;
use chromarank_file::{Problem, Result};
use std::io::Read;

const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;

const CELL_CLASS: u8 = 1;
const CHAR_CLASS: u8 = 4;
const SPARSE_CLASS: u8 = 5;
const OPAQUE_CLASS: u8 = 17;
const COMPLEX_FLAG: u32 = 0x800;

/// Every variable, with the values of real matrices and of lists.
pub(super) fn read(mut file: impl Read) -> Result<Vec<Matrix>, Problem> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(Problem::Read)?;
    let (header, rest) = bytes.split_at_checked(128).ok_or_else(cut_short)?;
    let mut elements = Elements { rest, big_endian: header.ends_with(b"MI") };
    let mut matrices = Vec::new();
    while !elements.rest.is_empty() {
        let mut inflated = Vec::new();
        let (mut kind, mut data) = elements.next()?;
        if kind == COMPRESSED {
            let mut stream =
                flate2::bufread::ZlibDecoder::new(data).take(8 * MAX_TABLE_VALUES as u64);
            stream.read_to_end(&mut inflated).map_err(Problem::damaged)?;
            (kind, data) = elements.within(&inflated).next()?;
        }
        if kind == MATRIX {
            matrices.extend(elements.within(data).variable(true)?);
        }
    }
    Ok(matrices)
}

fn cut_short() -> Problem {
    Problem::damaged("a variable does not have its stated size")
}

struct Elements<'a> {
    rest: &'a [u8],
    big_endian: bool,
}

impl<'a> Elements<'a> {
    fn within<'b>(&self, rest: &'b [u8]) -> Elements<'b> {
        Elements { rest, big_endian: self.big_endian }
    }

    fn word(&mut self) -> Result<u32, Problem> {
        let (&word, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(if self.big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) })
    }

    /// The type and the data of the next element.
    fn next(&mut self) -> Result<(u32, &'a [u8]), Problem> {
        let tag = self.word()?;
        // Up to four bytes share one word with their length; more are padded to eight.
        let (length, padding) = match tag >> 16 {
            0 => (self.word()? as usize, if tag == COMPRESSED { 1 } else { 8 }),
            short => (short as usize, 4),
        };
        let data = self.rest.get(..length).ok_or_else(cut_short)?;
        self.rest = self.rest.get(length.next_multiple_of(padding)..).unwrap_or_default();
        Ok((tag & 0xffff, data))
    }

    /// The next element as numbers, or as the codes of characters.
    fn numbers(&mut self) -> Result<Vec<f64>, Problem> {
        let (kind, data) = self.next()?;
        macro_rules! all {
            ($type:ty) => {{
                let read =
                    if self.big_endian { <$type>::from_be_bytes } else { <$type>::from_le_bytes };
                data.as_chunks().0.iter().map(|&bytes| read(bytes) as f64).collect()
            }};
        }
        Ok(match kind {
            1 => all!(i8),
            2 => all!(u8),
            3 => all!(i16),
            4 | 17 => all!(u16),
            5 => all!(i32),
            6 | 18 => all!(u32),
            7 => all!(f32),
            9 => all!(f64),
            12 => all!(i64),
            13 => all!(u64),
            UTF8 => String::from_utf8_lossy(data).chars().map(|c| u32::from(c).into()).collect(),
            _ => return Err(Problem::damaged("a variable has an unknown type")),
        })
    }

    /// Cells are opened only at the top, where they may list labels.
    fn variable(mut self, is_top: bool) -> Result<Option<Matrix>, Problem> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let flags = *self.numbers()?.first().ok_or_else(cut_short)? as u32;
        let class = flags as u8;
        // Strings, categoricals and tables are opaque, and state no size.
        let sizes = if class == OPAQUE_CLASS { vec![1.0] } else { self.numbers()? };
        let name = String::from_utf8_lossy(self.next()?.1).into_owned();
        let Some((&rows, rest)) = sizes.split_first() else { return Err(cut_short()) };
        let (rows, columns) = (rows as usize, rest.iter().product::<f64>() as usize);
        if rows == 0 || columns == 0 {
            return Ok(None);
        }
        let unread = |form| {
            Ok(Some(Matrix {
                name: name.clone(),
                rows,
                columns,
                unread: Some(form),
                ..Matrix::default()
            }))
        };
        match class {
            SPARSE_CLASS => return unread("a sparse matrix"),
            _ if flags & COMPLEX_FLAG != 0 => return unread("complex"),
            _ if rest.len() > 1 => return unread("an array of more than two dimensions"),
            CHAR_CLASS | 6..=15 => check_table(rows, columns)?,
            CELL_CLASS if is_top && rows.min(columns) == 1 => {
                check_table(rows, columns)?;
                let Some(texts) = self.cells(rows * columns)? else {
                    return unread("a cell array of arrays");
                };
                return Ok(Some(Matrix::of_texts(name, texts)));
            }
            _ => return unread("a structure, an object or a grid of cells"),
        }
        let by_column = self.numbers()?;
        if by_column.len() != rows * columns {
            return if class == CHAR_CLASS {
                unread("text of mixed widths")
            } else {
                Err(cut_short())
            };
        }
        let values = transposed(&by_column, rows);
        if class == CHAR_CLASS {
            let text = |codes: &[f64]| {
                codes.iter().filter_map(|&code| char::from_u32(code as u32)).collect()
            };
            let lines = values.chunks(columns).map(text).map(|line: String| line.trim().to_owned());
            return Ok(Some(Matrix::of_texts(name, lines.collect())));
        }
        // MATLAB keeps its own state in a variable without a name.
        Ok((!name.is_empty() || !is_top).then_some(Matrix {
            name,
            rows,
            columns,
            values,
            ..Matrix::default()
        }))
    }

    /// Each cell as text, if each has one line of it or one number.
    fn cells(&mut self, count: usize) -> Result<Option<Vec<String>>, Problem> {
        let mut texts = Vec::new();
        for _ in 0..count {
            let data = self.next()?.1;
            match self.within(data).variable(false)? {
                Some(cell) if cell.texts.len() == 1 => texts.extend(cell.texts),
                Some(cell) if cell.values.len() == 1 => texts.push(cell.values[0].to_string()),
                _ => return Ok(None),
            }
        }
        Ok(Some(texts))
    }
}
