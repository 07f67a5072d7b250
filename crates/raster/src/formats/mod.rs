//! Telling formats apart, and those that are decoded whole.

mod bmp;
mod decoded;
mod image_crate;
pub(super) mod jpeg;
pub(super) mod jpeg2000;
mod jpeg_segments;
mod png;
mod pnm;
mod sun;
pub(super) mod webp;

use crate::options::ReadOptions;
use chromarank_file::{Problem, Result};
pub(super) use decoded::Decoded;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Extensions of images, read or not. One that is not read is refused by name, never skipped.
const EXTENSIONS: &str = "png apng jpg jpeg jpe jfif tif tiff btf tf8 svs bmp dib pbm pgm ppm pnm \
    pam webp ras sun im1 im8 im24 gif heic heif avif jxl jp2 j2k j2c jpx psd xcf exr hdr pfm tga pcx \
    qoi dds dcm fits czi nd2 lif ndpi mrxs vsi dng cr2 cr3 nef arw orf raf rw2";

pub(super) enum Format {
    Tiff,
    Whole(fn(&[u8], &ReadOptions) -> Result<Decoded, Problem>),
    /// Known by name only.
    Unsupported(&'static str),
}

impl Format {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        let at = |offset, magic: &[u8]| head.get(offset..).is_some_and(|at| at.starts_with(magic));
        Some(match head {
            [0x89, b'P', b'N', b'G', ..] => Self::Whole(png::decode),
            [0xff, 0xd8, 0xff, ..] => Self::Whole(jpeg::decode),
            [b'I', b'I', 42, 0, ..] if at(8, b"CR\x02\0") => Self::Unsupported("Canon camera raw"),
            _ if at(4, b"ftypcrx ") => Self::Unsupported("Canon camera raw"),
            _ if at(0, b"IIRO\x08\0") || at(0, b"IIRS\x08\0") || at(0, b"MMOR\0") => {
                Self::Unsupported("Olympus camera raw")
            }
            _ if at(0, b"IIU\0") => Self::Unsupported("Panasonic camera raw"),
            _ if at(0, b"FUJIFILMCCD-RAW") => Self::Unsupported("Fujifilm camera raw"),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'B', b'M', ..] if at(15, &[0; 3]) => Self::Whole(bmp::decode),
            [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ' | b'\t', ..] => Self::Whole(pnm::decode),
            [0x59, 0xa6, 0x6a, 0x95, ..] => Self::Whole(sun::decode),
            _ if at(0, b"RIFF") && at(8, b"WEBP") => Self::Whole(webp::decode),
            _ if at(0, b"GIF87a") || at(0, b"GIF89a") => Self::Unsupported("GIF"),
            _ if at(4, b"ftypavi") => Self::Unsupported("AVIF"),
            _ if at(4, b"ftyphei") || at(4, b"ftypmif1") => Self::Unsupported("HEIC"),
            _ if at(4, b"jP  \r\n") || at(0, jpeg2000::CODESTREAM) => Self::Whole(jpeg2000::decode),
            _ if at(4, b"JXL \r\n") || at(0, b"\xff\x0a") => Self::Unsupported("JPEG XL"),
            _ if at(0, b"8BPS\0") => Self::Unsupported("Photoshop"),
            _ if at(0, b"v/1\x01") => Self::Unsupported("OpenEXR"),
            _ if at(128, b"DICM") => Self::Unsupported("DICOM"),
            _ => return None,
        })
    }
}

/// Whether its extension is that of an image format, read or not.
pub fn has_image_extension(path: &Path) -> bool {
    let known =
        |found: &std::ffi::OsStr| EXTENSIONS.split(' ').any(|e| found.eq_ignore_ascii_case(e));
    path.extension().is_some_and(known)
}

/// Whether it starts as an image does.
pub fn has_image_signature(path: &Path) -> bool {
    format_of(path).is_some()
}

/// Whether it starts as a TIFF does.
pub fn is_tiff(path: &Path) -> bool {
    matches!(format_of(path), Some(Format::Tiff))
}

fn format_of(path: &Path) -> Option<Format> {
    let mut head = Vec::new();
    // Looking into a pipe would use up its first bytes.
    path.is_file().then(|| File::open(path))?.ok()?.take(256).read_to_end(&mut head).ok()?;
    Format::of(&head)
}
