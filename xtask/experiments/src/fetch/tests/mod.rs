//! Every test here talks only to its own server, on the loopback interface.

mod failures;
mod layouts;
mod server;

use crate::catalogue::{Catalogue, Set};
use chromarank::io::png_bytes;
use chromarank::texture::synthetic::Material;
use std::io::{Cursor, Write};

type Files = Vec<(String, Vec<u8>)>;

/// One of the catalogue's sets, made small and without its address.
fn small(name: &str, classes: usize, samples: usize) -> Set {
    let set = Catalogue::load(None).unwrap().get(name).unwrap().clone();
    Set { url: None, checksum: None, tile: set.tile.map(|_| 8), classes, samples, ..set }
}

/// Pictures of 24 x 16. Readers go by content, so any extension will do.
fn pictures(names: &[&str]) -> Files {
    let picture = |seed| png_bytes(&Material::Moss.picture(24, 16, seed)).unwrap();
    names.iter().zip(0..).map(|(name, seed)| (name.to_string(), picture(seed))).collect()
}

fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        // The library's own setter refuses the bad names that some tests need.
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        archive.append(&header, &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
