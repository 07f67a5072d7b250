use crate::{Output, Problem, Result};
use std::marker::PhantomData;

/// Room for any shape, so that the header can be written again in place.
const HEADER_LENGTH: usize = 128;

/// A type that an [`NpyWriter`] holds: `f64` or `u64`.
pub trait NpyNumber: bytemuck::Pod {
    /// NumPy's name for it, without the byte order.
    const CODE: &str;
}

impl NpyNumber for f64 {
    const CODE: &str = "f8";
}

impl NpyNumber for u64 {
    const CODE: &str = "u8";
}

/// Writes a NumPy matrix row by row. Its shape need not be known in advance.
pub struct NpyWriter<T> {
    output: Output,
    rows: usize,
    columns: usize,
    number: PhantomData<T>,
}

impl<T: NpyNumber> NpyWriter<T> {
    /// Starts a matrix in `output`, which must be a file.
    pub fn new(mut output: Output) -> Result<Self> {
        output.write([0; HEADER_LENGTH])?;
        Ok(Self { output, rows: 0, columns: 0, number: PhantomData })
    }

    /// Appends a row as long as the first.
    pub fn write_row(&mut self, row: &[T]) -> Result<()> {
        if self.rows > 0 && row.len() != self.columns {
            let (found, columns) = (row.len(), self.columns);
            let message = format!("a row of {found} values cannot follow rows of {columns}");
            return Err(Problem::Invalid(message).at(self.output.path()));
        }
        (self.rows, self.columns) = (self.rows + 1, row.len());
        self.output.write(bytemuck::cast_slice(row))
    }

    /// Writes the shape, and puts the file in its place.
    pub fn finish(self) -> Result<()> {
        let order = if cfg!(target_endian = "big") { '>' } else { '<' };
        let (code, rows, columns) = (T::CODE, self.rows, self.columns);
        let mut header = b"\x93NUMPY\x01\x00".to_vec();
        header.extend((HEADER_LENGTH as u16 - 10).to_le_bytes());
        let fields = format!("'descr': '{order}{code}', 'fortran_order': False");
        header.extend(format!("{{{fields}, 'shape': ({rows}, {columns})}}").bytes());
        header.resize(HEADER_LENGTH - 1, b' ');
        header.push(b'\n');
        self.output.finish_with_header(&header)
    }
}
