//! Small writers of the formats that the crate only reads.

#[path = "../../../../file/tests/support/damage.rs"]
pub(crate) mod damage;
#[path = "../../../../file/tests/support/mod.rs"]
#[allow(dead_code)]
mod files;
pub(crate) mod pictures;
pub(crate) mod tiff;

use chromarank_colour::{Image, with_samples};
use chromarank_file::Result;
use chromarank_raster::{Note, Raster, ReadOptions, read_image};
pub(crate) use files::{Folder, assert_refused};

pub(crate) fn image_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Image<'static>> {
    read_image(Folder::new().file("sample.png", bytes), options)
}

/// Every format is read from a file called `sample.png`: only the content may matter.
pub(crate) fn image(bytes: impl AsRef<[u8]>) -> Result<Image<'static>> {
    image_with(bytes, &ReadOptions::default())
}

pub(crate) fn notes(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<Note> {
    Raster::open(Folder::new().file("sample.png", bytes), options).unwrap().notes()
}

pub(crate) fn bands(bands: &[usize]) -> ReadOptions {
    ReadOptions { bands: bands.to_vec(), ..ReadOptions::default() }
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

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    use std::io::Write;
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
