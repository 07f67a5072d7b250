//! Short forms of the `tiff` crate's calls, with our errors.

use crate::{Problem, Result};
use std::fs::File;
use std::io::{BufReader, Seek};
use tiff::decoder::{Decoder, IfdDecoder};
use tiff::tags::{IfdPointer, Tag, ValueBuffer};
use tiff::{Directory, TiffError};

pub(super) struct TagFile<'file>(Decoder<BufReader<&'file File>>);

impl<'file> TagFile<'file> {
    pub(super) fn new(mut file: &'file File) -> Result<Self, Problem> {
        file.rewind().map_err(Problem::Read)?;
        Ok(Self(Decoder::new(BufReader::new(file))?))
    }

    pub(super) fn first(&mut self) -> Option<IfdPointer> {
        self.0.ifd_pointer()
    }

    pub(super) fn directory(&mut self, pointer: IfdPointer) -> Result<Directory, Problem> {
        Ok(self.0.read_directory(pointer)?)
    }

    pub(super) fn tags<'a>(&'a mut self, directory: &'a Directory) -> Tags<'a> {
        let big_endian = self.0.byte_order() == tiff::tags::ByteOrder::BigEndian;
        Tags { decoder: self.0.read_directory_tags(directory), big_endian }
    }
}

/// The tags of one page.
pub(super) struct Tags<'a> {
    decoder: IfdDecoder<'a>,
    pub big_endian: bool,
}

impl Tags<'_> {
    pub(super) fn has(&self, tag: Tag) -> bool {
        self.decoder.find_entry(tag).is_some()
    }

    /// Empty if the tag is absent.
    pub(super) fn numbers<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<Vec<T>, Problem> {
        Ok(self.decoder.find_tag_unsigned_vec(tag)?.unwrap_or_default())
    }

    /// The value of a tag that has one, or the same one for each sample.
    pub(super) fn number_or<T>(&mut self, tag: Tag, default: T) -> Result<T, Problem>
    where
        T: TryFrom<u64> + Copy + PartialEq,
    {
        let values = self.numbers(tag)?;
        if values.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(Problem::Unsupported(format!("a TIFF whose bands differ in {tag:?}")));
        }
        Ok(values.first().copied().unwrap_or(default))
    }

    /// Doubles or fractions; empty if the tag is absent.
    pub(super) fn reals(&mut self, tag: Tag) -> Result<Vec<f64>, Problem> {
        use tiff::decoder::ifd::Value;
        let values = match self.decoder.find_tag(tag)? {
            Some(Value::List(values)) => values,
            single => Vec::from_iter(single),
        };
        let real = |value| match value {
            Value::Rational(above, below) => Ok(f64::from(above) / f64::from(below)),
            other => Ok(other.into_f64()?),
        };
        values.into_iter().map(real).collect()
    }

    /// Text or raw bytes; empty if the tag is absent.
    pub(super) fn bytes(&mut self, tag: Tag) -> Result<Vec<u8>, Problem> {
        let mut buffer = ValueBuffer::empty(tiff::tags::Type::BYTE);
        self.decoder.find_tag_buf(tag, &mut buffer)?;
        Ok(buffer.as_bytes().to_vec())
    }

    pub(super) fn text(&mut self, tag: Tag) -> Result<String, Problem> {
        Ok(String::from_utf8_lossy(&self.bytes(tag)?).trim_matches(['\0', ' ']).to_owned())
    }
}

impl From<TiffError> for Problem {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(form) => Self::Unsupported(format!("this TIFF ({form})")),
            other => Self::damaged(other),
        }
    }
}
