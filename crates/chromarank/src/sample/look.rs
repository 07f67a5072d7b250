use crate::source::{Colour, Expected, OpenPicture};
use crate::{Picture, Result};
use chromarank_colour::{Depth, Image, Range};
use chromarank_duplicates::Fingerprint;

/// What is learned about a picture while it is open to be described.
pub(crate) struct Look {
    /// Its depth and its bands.
    pub(crate) layout: (Depth, usize),
    pub(crate) colour: Colour,
    /// What was set aside or decided, in words that fit after "in 12 images, ".
    pub(crate) notes: Vec<String>,
}

impl Look {
    pub(crate) fn of(picture: &OpenPicture) -> Result<Self> {
        let (layout, colour) = (picture.layout(), picture.colour_in(picture.bounds())?);
        Ok(Self { layout, colour, notes: picture.notes.iter().map(ToString::to_string).collect() })
    }

    /// With a note of the fill value, if reading the picture met one.
    pub(crate) fn with_fill(mut self, fill: Option<&f64>) -> Self {
        let Some(&fill) = fill else { return self };
        let fill =
            if fill.abs() < 1e10 { format!("{}", fill as f32) } else { format!("{fill:.3e}") };
        let fate = match self.layout.0 {
            Depth::U16 => "or saturation, and count as white",
            _ => "and left out",
        };
        self.notes.push(format!("pixels of {fill} were taken for fill {fate}"));
        self
    }
}

/// That of the whole picture, since a small mask leaves too little to know a copy by. Fill lies far
/// outside `range`.
pub(crate) fn fingerprint(
    picture: &Picture,
    open: &OpenPicture,
    range: Option<Range>,
) -> Result<Fingerprint> {
    fn without_fill(image: Image<'_>, range: Option<Range>) -> Image<'_> {
        range.into_iter().fold(image, |image, range| image.without_fill(range).0)
    }
    let unmasked = picture.unmasked();
    let reopened =
        unmasked.as_ref().map(|picture| picture.open(Expected::default())).transpose()?;
    let open = reopened.as_ref().unwrap_or(open);
    match open.whole() {
        Some(image) => Ok(Fingerprint::of(&without_fill(image.view(), range))),
        None => {
            let read = |part| Ok(without_fill(open.read(part)?, range));
            Fingerprint::of_parts(open.bounds(), open.part_size(), read)
        }
    }
}
