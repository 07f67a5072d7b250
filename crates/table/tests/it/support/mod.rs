//! Small writers of the formats that the crate only reads.

#[path = "../../../../file/tests/support/damage.rs"]
pub(crate) mod damage;
#[path = "../../../../file/tests/support/mod.rs"]
#[allow(dead_code)]
mod files;
pub(crate) mod sheets;

use chromarank_file::Result;
use chromarank_table::{Table, TableOptions};
pub(crate) use files::{Folder, assert_refused};

pub(crate) fn table_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> Result<Table> {
    Table::read(Folder::new().file("sample.csv", bytes), options)
}

pub(crate) fn table(bytes: impl AsRef<[u8]>) -> Result<Table> {
    table_with(bytes, &TableOptions::default())
}

pub(crate) fn names(list: &str) -> Vec<String> {
    list.split(' ').map(String::from).collect()
}

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    use std::io::Write;
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
