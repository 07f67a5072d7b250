//! Archives to folders. Only plain files are made, so no link can lead a later entry outside.

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path};

/// No sample comes near this size.
const MAX_FILE_BYTES: u64 = 1 << 30;

enum Format {
    Zip,
    Tar,
    GzippedTar,
    WebPage,
    Unknown,
}

fn format(file: &Path) -> Result<Format> {
    let mut start = Vec::new();
    File::open(file)?.take(512).read_to_end(&mut start)?;
    // The oldest tar files have no signature, but do have a checksum.
    let is_tar = matches!(tar::Archive::new(&start[..]).entries()?.raw(true).next(), Some(Ok(_)));
    Ok(match &start[..] {
        _ if is_tar => Format::Tar,
        [b'P', b'K', 3, 4, ..] => Format::Zip,
        [0x1f, 0x8b, ..] => Format::GzippedTar,
        text if text.trim_ascii_start().starts_with(b"<") => Format::WebPage,
        _ => Format::Unknown,
    })
}

/// Whether a file is packed, as opposed to a table. Spreadsheets are zip files too.
pub(super) fn is_archive(file: &Path) -> Result<bool> {
    let is_spreadsheet = file.extension().is_some_and(|extension| extension == "xlsx");
    Ok(!is_spreadsheet && !matches!(format(file)?, Format::Unknown))
}

pub(super) fn unpack(archive: &Path, into: &Path) -> Result<()> {
    let file = BufReader::new(File::open(archive)?);
    match format(archive)? {
        Format::Zip => unzip(file, into),
        Format::Tar => untar(file, into),
        Format::GzippedTar => untar(MultiGzDecoder::new(file), into),
        Format::WebPage => bail!("it is a web page, not an archive"),
        Format::Unknown => bail!("it is not a zip, tar or tar.gz archive"),
    }
    .context("cannot unpack it")
}

fn unzip(file: BufReader<File>, into: &Path) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.name()?.into_owned();
        if entry.is_file() {
            write(&name, entry.size(), entry, into)?;
        }
    }
    Ok(())
}

fn untar(file: impl Read, into: &Path) -> Result<()> {
    for entry in tar::Archive::new(file).entries()? {
        let entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if entry.header().entry_type().is_file() && !name.ends_with('/') {
            write(&name, entry.size(), entry, into)?;
        }
    }
    Ok(())
}

fn write(name: &str, size: u64, content: impl Read, into: &Path) -> Result<()> {
    let relative = name.replace('\\', "/");
    let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    ensure!(Path::new(&relative).components().all(descends), "{name:?} points outside its folder");
    ensure!(size <= MAX_FILE_BYTES, "{name:?} is too large to be a sample");
    let path = into.join(relative);
    fs::create_dir_all(path.parent().unwrap_or(into))?;
    // Reading up to the end, and not just to the size, makes zip verify its CRC.
    let written = io::copy(&mut content.take(size + 1), &mut File::create(path)?)?;
    ensure!(written == size, "{name:?} is cut short or damaged");
    Ok(())
}
