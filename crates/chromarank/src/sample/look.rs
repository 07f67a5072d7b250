use crate::describe::Converted;
use crate::source::{Colour, Expected};
use crate::{Picture, Result};
use chromarank_colour::Depth;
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
    /// Call it once the picture is described, which finds any fill.
    pub(super) fn of(converted: &[Converted]) -> Result<Self> {
        let picture = converted[0].picture;
        let (layout, colour) = (picture.layout(), picture.colour_in(picture.bounds())?);
        let mut notes: Vec<_> = picture.notes.iter().map(ToString::to_string).collect();
        if let Some(&fill) = converted.iter().find_map(|converted| converted.fill.get()) {
            let fill =
                if fill.abs() < 1e10 { format!("{}", fill as f32) } else { format!("{fill:.3e}") };
            let fate = if layout.0 == Depth::U16 {
                "or saturation, and count as white"
            } else {
                "and left out"
            };
            notes.push(format!("pixels of {fill} were taken for fill {fate}"));
        }
        Ok(Self { layout, colour, notes })
    }
}

/// That of the whole picture, since a small mask leaves too little to know a copy by.
pub(super) fn fingerprint(picture: &Picture, converted: &Converted) -> Result<Fingerprint> {
    let unmasked = picture.unmasked();
    let reopened =
        unmasked.as_ref().map(|picture| picture.open(Expected::default())).transpose()?;
    let open = reopened.as_ref().unwrap_or(converted.picture);
    match open.whole() {
        Some(image) => Ok(Fingerprint::of(&converted.without_fill(image.view()))),
        None => {
            let read = |part| Ok(converted.without_fill(open.read(part)?));
            Fingerprint::of_parts(open.bounds(), open.part_size(), read)
        }
    }
}
