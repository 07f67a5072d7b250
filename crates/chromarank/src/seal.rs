//! JSON objects that end in the checksum of their text, so that any edit shows.

use chromarank_io::Output;
use crc32fast::Hasher;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// Passes bytes on, and sums them.
pub(crate) struct Sealer<W> {
    pub(crate) to: W,
    checksum: Hasher,
}

impl<W> Sealer<W> {
    pub(crate) fn new(to: W) -> Self {
        Self { to, checksum: Hasher::new() }
    }

    /// The last member of the object, and its end.
    fn seal(&self) -> String {
        format!(",\"checksum\":\"{:08x}\"}}\n", self.checksum.clone().finalize())
    }
}

impl Sealer<Output> {
    /// Closes the object, which must have been left open.
    pub(crate) fn finish(self) -> chromarank_io::Result<()> {
        let seal = self.seal();
        self.to.finish_with(seal)
    }
}

impl<W: Write> Write for Sealer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.to.write(bytes).inspect(|&count| self.checksum.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.to.flush()
    }
}

/// Whether the file still has the text that it was sealed with.
pub(crate) fn is_intact(path: &Path) -> io::Result<bool> {
    let (mut file, mut sealer, mut end) = (File::open(path)?, Sealer::new(io::sink()), Vec::new());
    let length = file.metadata()?.len().saturating_sub(sealer.seal().len() as u64);
    io::copy(&mut (&file).take(length), &mut sealer)?;
    file.read_to_end(&mut end)?;
    Ok(end == sealer.seal().as_bytes())
}
