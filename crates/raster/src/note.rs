use std::fmt;

/// Something that was set aside or decided when an image was opened.
///
/// Its text fits after "in 12 images, ". Bands are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Note {
    /// This band is alpha, and was not named among the bands to read.
    Alpha(usize),
    /// The file does not say what this band is, and it was taken for alpha.
    AssumedAlpha(usize),
    /// The stored values were read, not the colours in which a viewer shows them.
    DisplayPalette,
    /// This many pages, each of one channel, became the bands of one image.
    PagesJoined(usize),
    /// The bar of text that a microscope adds below its picture is not part of the image.
    InformationBar,
    /// The file lacks some tiles or strips, and their pixels are masked.
    AbsentTiles,
    /// The file has a transparency mask beside the image, which was applied.
    InternalMask,
    /// The file declares a no-data value, and pixels that have it are masked.
    NoData,
    /// The file has an orientation other than upright, which was applied.
    Turned,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Alpha(band) => write!(f, "band {band} is tagged as alpha and is not a feature"),
            Self::AssumedAlpha(band) => {
                write!(f, "band {band} has no tag, was taken for alpha and is not a feature")
            }
            Self::DisplayPalette => f.write_str("a display palette was ignored"),
            Self::PagesJoined(pages) => write!(f, "{pages} pages were joined as bands"),
            Self::InformationBar => f.write_str("the information bar was cut off"),
            Self::AbsentTiles => f.write_str("absent tiles were left out"),
            Self::InternalMask => f.write_str("the file's own mask was applied"),
            Self::NoData => f.write_str("any pixels with the declared no-data value were left out"),
            Self::Turned => f.write_str("the orientation tag was applied"),
        }
    }
}
