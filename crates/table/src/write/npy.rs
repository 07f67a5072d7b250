use chromarank_file::{Output, Problem, Result};
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};
use std::io::Seek;
use std::marker::PhantomData;

/// A number that an [`NpyWriter`] holds, such as `f64` or `u64`.
pub trait NpyNumber: bytemuck::Pod + AutoSerialize {}

impl<T: bytemuck::Pod + AutoSerialize> NpyNumber for T {}

/// Writes a NumPy matrix row by row. Its shape need not be known in advance.
pub struct NpyWriter<T> {
    output: Output,
    rows: usize,
    columns: usize,
    number: PhantomData<T>,
}

impl<T: NpyNumber> NpyWriter<T> {
    /// Starts a matrix in `output`, which must be a file.
    pub fn new(output: Output) -> Result<Self> {
        let mut writer = Self { output, rows: 0, columns: 0, number: PhantomData };
        writer.write_header().map(|()| writer)
    }

    /// Appends a row as long as the first.
    pub fn write_row(&mut self, row: &[T]) -> Result<()> {
        if self.rows > 0 && row.len() != self.columns {
            let (found, columns) = (row.len(), self.columns);
            let message = format!("a row of {found} values cannot follow rows of {columns}");
            return Err(Problem::Invalid(message).at(self.output.path()));
        }
        (self.rows, self.columns) = (self.rows + 1, row.len());
        self.output.append(bytemuck::cast_slice(row))
    }

    /// Writes the shape, and puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        self.output.rewind().map_err(|cause| self.output.failure(cause))?;
        self.write_header()?;
        self.output.finish()
    }

    /// Padding gives it one length for every shape, so it can be written again in place.
    fn write_header(&mut self) -> Result<()> {
        let shape = [self.rows as u64, self.columns as u64];
        let header = WriteOptions::new_header_only().dtype(T::default_dtype()).shape(&shape);
        let written = header.writer(&mut self.output).write_header_only().map(drop);
        written.map_err(|cause| self.output.failure(cause))
    }
}
