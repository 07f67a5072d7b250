use crate::pixels::{Pixels, Sample};
use chromarank_colour::with_samples;
use chromarank_file::{Problem, Result};

/// Red, green, blue and alpha for each index.
#[derive(Clone, PartialEq)]
pub(crate) struct Palette(pub Vec<[u8; 4]>);

impl Palette {
    /// Even steps from black at 0 to white at `top`.
    pub(crate) fn ramp(top: usize) -> Self {
        let grey = |level| ((level * 255 + top / 2) / top) as u8;
        Self((0..=top).map(grey).map(|grey| [grey, grey, grey, 255]).collect())
    }

    pub(crate) fn opaque(colours: impl IntoIterator<Item = [u8; 3]>) -> Self {
        Self(colours.into_iter().map(|[red, green, blue]| [red, green, blue, 255]).collect())
    }

    pub(crate) fn bands(&self) -> usize {
        if self.0.iter().all(|[red, green, blue, _]| red == green && green == blue) { 1 } else { 3 }
    }

    /// Whether it runs smoothly through many shades, as the palettes that show measurements do.
    /// That of a picture which was reduced to 256 colours jumps about.
    pub(crate) fn is_gradient(&self) -> bool {
        let is_smooth = |&[a, b, c]: &[[u8; 4]; 3]| {
            (0..3).all(|band| {
                let [before, after] =
                    [(a, b), (b, c)].map(|(from, to)| i32::from(to[band]) - i32::from(from[band]));
                after.abs() <= 16 && (after - before).abs() <= 2
            })
        };
        let smooth = self.0.array_windows().filter(|colours| is_smooth(colours)).count();
        let shades = self.0.chunk_by(|a, b| a == b).count();
        let is_opaque = self.0.iter().all(|colour| colour[3] != 0);
        // A gradient may bend in places, and may mark its ends in other colours.
        is_opaque && shades >= 128 && 5 * smooth >= 4 * self.0.len()
    }

    pub(crate) fn colour(&self, index: impl Sample) -> Option<&[u8; 4]> {
        self.0.get(index.into() as usize)
    }

    pub(crate) fn look_up(&self, stored: &Pixels) -> Result<Pixels, Problem> {
        let channels = self.bands();
        let mut colours = Vec::with_capacity(stored.width * stored.height * channels);
        with_samples!(&stored.samples, values => for &index in values.iter().step_by(stored.channels) {
            match self.colour(index) {
                Some(colour) if channels == 1 => colours.push(colour[0]),
                Some(colour) => colours.extend_from_slice(&colour[..3]),
                None => return Err(Problem::damaged("a pixel is not in the palette")),
            }
        });
        Ok(Pixels { channels, samples: colours.into(), ..*stored })
    }
}
