//! Whether a file is the one that the catalogue means.

use crate::catalogue::Checksum;
use anyhow::{Result, ensure};
use md5::{Digest, Md5};
use sha1::Sha1;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(super) fn verify(file: &Path, checksum: Option<&Checksum>) -> Result<()> {
    let (found, expected) = match checksum {
        Some(Checksum::Md5(expected)) => (digest::<Md5>(file)?, expected),
        Some(Checksum::Sha1(expected)) => (digest::<Sha1>(file)?, expected),
        None => return Ok(()),
    };
    ensure!(found.eq_ignore_ascii_case(expected), "its checksum is {found}, not {expected}");
    Ok(())
}

fn digest<D: Digest>(file: &Path) -> Result<String> {
    let (mut file, mut digest, mut buffer) = (File::open(file)?, D::new(), vec![0; 1 << 16]);
    while let length @ 1.. = file.read(&mut buffer)? {
        digest.update(&buffer[..length]);
    }
    Ok(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

#[test]
fn both_digests_match_their_standards_examples() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "abc").unwrap();
    let md5 = Checksum::Md5("900150983cd24fb0d6963f7d28e17f72".into());
    let sha1 = Checksum::Sha1("a9993e364706816aba3e25717850c26c9cd0d89d".into());
    assert!([md5, sha1].iter().all(|checksum| verify(file.path(), Some(checksum)).is_ok()));
}
