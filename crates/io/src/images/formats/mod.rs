//! Telling formats apart, and those that are decoded whole.

mod bmp;
pub(super) mod jpeg;
mod png;
mod pnm;
mod sun;
pub(super) mod webp;

use super::meaning::Meaning;
use super::orientation::Orientation;
use super::pixels::Pixels;
use crate::error::refuse;
use crate::{Problem, ReadOptions, Result};
use chromarank_colour::Depth;
use image::ImageDecoder;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Extensions of images, read or not. One that is not read is refused by name, never skipped.
const EXTENSIONS: &str = "png apng jpg jpeg jpe jfif tif tiff btf tf8 svs bmp dib pbm pgm ppm pnm \
    pam webp ras sun im1 im8 im24 gif heic heif avif jxl jp2 j2k jpx psd xcf exr hdr pfm tga pcx \
    qoi dds dcm fits czi nd2 lif ndpi mrxs vsi dng cr2 cr3 nef arw orf raf rw2";

pub(super) struct Decoded {
    pub pixels: Pixels,
    pub meaning: Meaning,
    pub orientation: Orientation,
}

pub(super) enum Format {
    Tiff,
    Whole(fn(&[u8], &ReadOptions) -> Result<Decoded, Problem>),
    /// Known by name only.
    Other(&'static str),
}

impl Format {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        let at = |offset, magic: &[u8]| head.get(offset..).is_some_and(|at| at.starts_with(magic));
        Some(match head {
            [0x89, b'P', b'N', b'G', ..] => Self::Whole(png::decode),
            [0xff, 0xd8, 0xff, ..] => Self::Whole(jpeg::decode),
            [b'I', b'I', 42, 0, ..] if at(8, b"CR\x02\0") => Self::Other("Canon raw"),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'B', b'M', ..] if at(15, &[0; 3]) => Self::Whole(bmp::decode),
            [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ' | b'\t', ..] => Self::Whole(pnm::decode),
            [0x59, 0xa6, 0x6a, 0x95, ..] => Self::Whole(sun::decode),
            _ if at(0, b"RIFF") && at(8, b"WEBP") => Self::Whole(webp::decode),
            _ if at(0, b"GIF87a") || at(0, b"GIF89a") => Self::Other("GIF"),
            _ if at(4, b"ftypavi") => Self::Other("AVIF"),
            _ if at(4, b"ftyphei") || at(4, b"ftypmif1") => Self::Other("HEIC"),
            _ if at(4, b"jP  \r\n") || at(0, b"\xff\x4f\xff\x51") => Self::Other("JPEG 2000"),
            _ if at(4, b"JXL \r\n") || at(0, b"\xff\x0a") => Self::Other("JPEG XL"),
            _ if at(0, b"8BPS\0") => Self::Other("Photoshop"),
            _ if at(0, b"v/1\x01") => Self::Other("OpenEXR"),
            _ if at(128, b"DICM") => Self::Other("DICOM"),
            _ => return None,
        })
    }
}

pub(crate) fn has_image_extension(path: &Path) -> bool {
    let known =
        |found: &std::ffi::OsStr| EXTENSIONS.split(' ').any(|e| found.eq_ignore_ascii_case(e));
    path.extension().is_some_and(known)
}

pub(crate) fn has_image_signature(path: &Path) -> bool {
    let mut head = Vec::new();
    // Looking into a pipe would use up its first bytes.
    path.is_file()
        && File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).is_ok()
        && Format::of(&head).is_some()
}

fn check_still(frames: u32, options: &ReadOptions) -> Result<(), Problem> {
    if frames > 1 && options.page.is_none() {
        refuse!("is an animation of {frames} frames; read the first with --page 1");
    }
    Ok(())
}

fn pixels_from(decoder: impl ImageDecoder, options: &ReadOptions) -> Result<Pixels, Problem> {
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let channels = colour.channel_count();
    let depth = if colour.bytes_per_pixel() == channels { Depth::U8 } else { Depth::U16 };
    let size = (width as usize, height as usize);
    let mut pixels = Pixels::blank(size, channels.into(), depth, options.memory_limit)?;
    decoder.read_image(pixels.bytes_mut())?;
    Ok(pixels)
}

impl From<image::ImageError> for Problem {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::Unsupported(form) => {
                Self::Unsupported(format!("this variant ({form})"))
            }
            other => Self::damaged(other),
        }
    }
}
