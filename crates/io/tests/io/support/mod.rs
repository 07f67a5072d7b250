//! Scratch folders, and small writers of the formats that the crate only reads.

pub(crate) mod pictures;
pub(crate) mod sheets;
pub(crate) mod tiff;

use chromarank_colour::{Image, with_samples};
use chromarank_io::{ReadOptions, Result, Table, TableOptions, read_image};
use std::path::{Path, PathBuf};

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub(crate) fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

pub(crate) fn image_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Image<'static>> {
    read_image(Folder::new().file("sample.png", bytes), options)
}

/// Every format is read from a file called `sample.png`: only the content may matter.
pub(crate) fn image(bytes: impl AsRef<[u8]>) -> Result<Image<'static>> {
    image_with(bytes, &ReadOptions::default())
}

pub(crate) fn page(number: usize) -> ReadOptions {
    ReadOptions { page: Some(number), ..ReadOptions::default() }
}

pub(crate) fn values(image: &Image) -> Vec<f64> {
    fn widen<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
        values.iter().map(|&value| value.into()).collect()
    }
    with_samples!(image.samples(), values => widen(values))
}

pub(crate) fn table_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> Result<Table> {
    Table::read(Folder::new().file("sample.csv", bytes), options)
}

pub(crate) fn table(bytes: impl AsRef<[u8]>) -> Result<Table> {
    table_with(bytes, &TableOptions::default())
}

pub(crate) fn names(list: &str) -> Vec<String> {
    list.split(' ').map(String::from).collect()
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not in: {message}");
}

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    use std::io::Write;
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
