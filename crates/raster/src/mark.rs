//! The mark by which a program knows its own output: `chromarank KIND CHECKSUM`.
//!
//! Editors copy metadata into the files that they save, so a name alone would survive painting.
//! The checksum is the CRC-32 of the compressed pixels, and does not.
//!
//! The kind of a label image ends in the value of its unknown pixels, as in `labels:0`.

use crate::tiff::software_and_strips;
use chromarank_file::{Problem, Result, refuse};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

/// The keyword of the PNG text chunk, which is named after the TIFF tag.
pub(crate) const PNG_KEYWORD: &str = "Software";
/// The size of the chunk that ends every PNG.
pub(crate) const PNG_END: usize = 12;
pub(crate) const LONGEST_KIND: usize = 32;

#[derive(Clone)]
pub(crate) struct Mark {
    kind: String,
    checksum: crc32fast::Hasher,
}

impl Default for Mark {
    fn default() -> Self {
        Self { kind: "image".into(), checksum: crc32fast::Hasher::new() }
    }
}

impl Mark {
    pub(crate) fn set_kind(&mut self, kind: &str) -> Result<(), Problem> {
        let is_word = kind.bytes().all(|byte| byte.is_ascii_graphic());
        if !is_word || !(1..=LONGEST_KIND).contains(&kind.len()) {
            refuse!("the kind `{kind}` is not one word of 1 to {LONGEST_KIND} ASCII characters");
        }
        kind.clone_into(&mut self.kind);
        Ok(())
    }

    /// Adds `bytes` to the content that the mark vouches for.
    pub(crate) fn cover(&mut self, bytes: &[u8]) {
        self.checksum.update(bytes);
    }

    pub(crate) fn text(&self) -> String {
        format!("chromarank {} {:08x}", self.kind, self.checksum.clone().finalize())
    }
}

/// The kind of an image that this crate marked, unless its pixels have been saved again since.
///
/// Any other file gives `None`, as does one that cannot be read. Nothing is decoded.
pub fn mark_of(path: &Path) -> Option<String> {
    whole_kind(path)?.split(':').next().map(String::from)
}

/// The value of unknown pixels in a marked label image. Its other values are classes, or no-data.
pub(crate) fn unknown_of(path: &Path) -> Option<u32> {
    whole_kind(path)?.split_once(':')?.1.parse().ok()
}

fn whole_kind(path: &Path) -> Option<String> {
    // Looking into a pipe would use up its first bytes.
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    let length = file.metadata().ok()?.len();
    let mut signature = [0; 4];
    file.read_exact(&mut signature).ok()?;
    let (text, content) = match &signature {
        b"\x89PNG" => last_png_text(&file, length).map(|(text, before)| (text, vec![before]))?,
        [b'I', b'I', ..] | [b'M', b'M', ..] => software_and_strips(&file, length)?,
        _ => return None,
    };
    let mut mark = Mark::default();
    mark.set_kind(text.strip_prefix("chromarank ")?.split(' ').next()?).ok()?;
    let mut buffer = vec![0; 64 << 10];
    for extent in content {
        file.seek(SeekFrom::Start(extent.start)).ok()?;
        let mut part = (&file).take(extent.end - extent.start);
        while let count @ 1.. = part.read(&mut buffer).ok()? {
            mark.cover(&buffer[..count]);
        }
    }
    (mark.text() == text).then_some(mark.kind)
}

/// The text of the chunk before the end, and the bytes before that chunk.
fn last_png_text(mut file: &File, length: u64) -> Option<(String, Range<u64>)> {
    let (start, mut tail) = (length.saturating_sub(128), Vec::new());
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut tail)).ok()?;
    // A chunk is a length, a name, the data and a checksum. All but the data take four bytes.
    let opening = format!("tEXt{PNG_KEYWORD}\0");
    let name = tail.windows(opening.len()).rposition(|bytes| bytes == opening.as_bytes())?;
    let text = tail.get(name + opening.len()..tail.len().checked_sub(4 + PNG_END)?)?;
    Some((String::from_utf8(text.to_vec()).ok()?, 0..start + name.checked_sub(4)? as u64))
}
