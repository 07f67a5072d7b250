//! TIFF directories, and the values of their tags.

use chromarank_file::{Problem, Result};
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use tiff::tags::{PhotometricInterpretation, Tag};

/// The longest value of a tag: the offsets of eight million tiles.
const LONGEST_VALUE: u64 = 64 << 20;

const TEXT: u16 = 2;
const FRACTION: u16 = 5;
const FLOAT: u16 = 11;
const DOUBLE: u16 = 12;

/// A TIFF whose header has been read.
#[derive(Clone, Copy)]
pub(super) struct TagFile<'file> {
    file: &'file File,
    pub length: u64,
    pub big_endian: bool,
    /// The size of an offset: 4, or 8 in a BigTIFF.
    word: usize,
    /// Where the first directory lies.
    pub first: u64,
}

impl<'file> TagFile<'file> {
    pub(super) fn new(file: &'file File, length: u64) -> Result<Self, Problem> {
        let mut tiff = Self { file, length, big_endian: false, word: 4, first: 0 };
        let header = tiff.read(0, 16)?;
        tiff.big_endian = header[0] == b'M';
        tiff.word = if tiff.number(&header[2..4]) == 43 { 8 } else { 4 };
        tiff.first = tiff.number(&header[tiff.word..2 * tiff.word]);
        Ok(tiff)
    }

    pub(super) fn directory(self, offset: u64) -> Result<Tags<'file>, Problem> {
        let (word, entry_size) = (self.word, 4 + 2 * self.word);
        let count_size = if word == 8 { 8 } else { 2 };
        let count = self.number(&self.read(offset, count_size)?);
        let size = count.saturating_mul(entry_size as u64).saturating_add(word as u64);
        let bytes = self.read(offset + count_size, size)?;
        let entries = bytes.chunks_exact(entry_size);
        let next = self.number(entries.remainder());
        let entry = |bytes: &[u8]| {
            let (kind, count) =
                (self.number(&bytes[2..4]) as u16, self.number(&bytes[4..][..word]));
            let value = bytes[4 + word..].to_vec();
            (self.number(&bytes[..2]) as u16, Entry { kind, count, value })
        };
        Ok(Tags { file: self, entries: entries.map(entry).collect(), offset, next })
    }

    pub(super) fn read(mut self, offset: u64, size: u64) -> Result<Vec<u8>, Problem> {
        if size > LONGEST_VALUE || offset.saturating_add(size) > self.length {
            return Err(Problem::damaged("its tags reach outside the file"));
        }
        let mut bytes = vec![0; size as usize];
        self.file.seek(SeekFrom::Start(offset)).map_err(Problem::Read)?;
        self.file.read_exact(&mut bytes).map_err(Problem::Read)?;
        Ok(bytes)
    }

    fn number(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
    }
}

/// The tags of one image. An absent tag has no values.
pub(super) struct Tags<'file> {
    pub file: TagFile<'file>,
    entries: HashMap<u16, Entry>,
    /// Where this directory lies.
    pub offset: u64,
    /// Where the next directory lies, or 0.
    pub next: u64,
}

struct Entry {
    kind: u16,
    count: u64,
    /// The values if they fit in a word, else their offset.
    value: Vec<u8>,
}

impl Tags<'_> {
    pub(super) fn has(&self, tag: Tag) -> bool {
        self.entries.contains_key(&tag.to_u16())
    }

    pub(super) fn count(&self, tag: Tag) -> u64 {
        self.entries.get(&tag.to_u16()).map_or(0, |entry| entry.count)
    }

    /// Converts each value of a tag, given its type and its bytes.
    fn values<T>(
        &self,
        tag: Tag,
        convert: impl Fn(u16, &[u8]) -> Option<T>,
    ) -> Result<Vec<T>, Problem> {
        let Some(Entry { kind, count, value }) = self.entries.get(&tag.to_u16()) else {
            return Ok(Vec::new());
        };
        let invalid = || Problem::damaged(format!("its tag {tag:?} is not valid"));
        let size = match kind {
            1 | 2 | 6 | 7 => 1,
            3 | 8 => 2,
            4 | 9 | 11 | 13 => 4,
            5 | 10 | 12 | 16..=18 => 8,
            _ => return Err(invalid()),
        };
        let bytes = match count.saturating_mul(size as u64) {
            length if length <= value.len() as u64 => value[..length as usize].to_vec(),
            length => self.file.read(self.file.number(value), length)?,
        };
        bytes.chunks_exact(size).map(|bytes| convert(*kind, bytes).ok_or_else(invalid)).collect()
    }

    pub(super) fn numbers<T: TryFrom<u64>>(&self, tag: Tag) -> Result<Vec<T>, Problem> {
        self.values(tag, |kind, bytes| match kind {
            TEXT | FRACTION | FLOAT | DOUBLE => None,
            _ => self.file.number(bytes).try_into().ok(),
        })
    }

    /// The value of a tag that has one, or the same one for each sample.
    pub(super) fn number_or<T>(&self, tag: Tag, default: T) -> Result<T, Problem>
    where
        T: TryFrom<u64> + Copy + PartialEq,
    {
        let values = self.numbers(tag)?;
        if values.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(Problem::Unsupported(format!("a TIFF whose bands differ in {tag:?}")));
        }
        Ok(values.first().copied().unwrap_or(default))
    }

    /// `None` for a private colour model.
    pub(super) fn photometric(&self) -> Result<Option<PhotometricInterpretation>, Problem> {
        self.number_or(Tag::PhotometricInterpretation, 1).map(PhotometricInterpretation::from_u16)
    }

    pub(super) fn floats(&self, tag: Tag) -> Result<Vec<f64>, Problem> {
        let number = |bytes: &[u8]| self.file.number(bytes);
        self.values(tag, |kind, bytes| match kind {
            DOUBLE => Some(f64::from_bits(number(bytes))),
            FLOAT => Some(f32::from_bits(number(bytes) as u32).into()),
            FRACTION => Some(number(&bytes[..4]) as f64 / number(&bytes[4..]) as f64),
            1 | 3 | 4 => Some(number(bytes) as f64),
            _ => None,
        })
    }

    pub(super) fn bytes(&self, tag: Tag) -> Result<Vec<u8>, Problem> {
        self.values(tag, |_, bytes| bytes.first().copied())
    }

    pub(super) fn text(&self, tag: Tag) -> Result<String, Problem> {
        Ok(String::from_utf8_lossy(&self.bytes(tag)?).trim_matches(['\0', ' ']).to_owned())
    }
}
