use super::tags::Tags;
use chromarank_file::{Problem, Result};
use tiff::tags::{PhotometricInterpretation, Tag};

#[derive(PartialEq)]
pub(super) enum Compression {
    None,
    Fax4,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
    WebP,
    /// The tables that all chunks share, and whether the decoder turns YCbCr into RGB.
    Jpeg {
        tables: Vec<u8>,
        to_rgb: bool,
    },
    /// Aperio's two codes say whether the components are YCbCr, whatever the page says.
    Jpeg2000 {
        ycbcr: Option<bool>,
    },
}

impl Compression {
    pub(super) fn read(tags: &Tags, planar: bool) -> Result<Self, Problem> {
        let refused =
            |name: &str| Err(Problem::Unsupported(format!("{name} compression in a TIFF")));
        let bits = tags.number_or(Tag::BitsPerSample, 1)?;
        Ok(match tags.number_or::<u16>(Tag::Compression, 1)? {
            1 => Self::None,
            4 if bits == 1 => Self::Fax4,
            5 => Self::Lzw,
            7 if bits == 8 => Self::Jpeg {
                tables: tags.bytes(Tag::JPEGTables)?,
                to_rgb: !planar && tags.photometric()? == Some(PhotometricInterpretation::YCbCr),
            },
            8 | 32946 => Self::Deflate,
            32773 => Self::PackBits,
            50000 | 34926 => Self::Zstd,
            50001 | 34927 if bits == 8 => Self::WebP,
            code @ (33003..=33005 | 34712) if matches!(bits, 8 | 16) => {
                Self::Jpeg2000 { ycbcr: matches!(code, 33003 | 33005).then_some(code == 33003) }
            }
            2 | 3 => return refused("Group 3 fax"),
            6 => return refused("old-style JPEG"),
            7 => return refused(&format!("{bits}-bit JPEG")),
            33003..=33005 | 34712 => return refused(&format!("{bits}-bit JPEG 2000")),
            34887 => return refused("LERC"),
            34925 => return refused("LZMA"),
            50002 | 52546 => return refused("JPEG XL"),
            code => return refused(&format!("type {code}")),
        })
    }

    /// Whether three decompressed samples are YCbCr, if the compression settles that.
    pub(super) fn gives_ycbcr(&self) -> Option<bool> {
        match *self {
            Self::Jpeg { to_rgb: true, .. } => Some(false),
            Self::Jpeg2000 { ycbcr } => ycbcr,
            _ => None,
        }
    }
}
