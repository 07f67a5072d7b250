use crate::pixels::{Pixels, Sample};
use chromarank_colour::{Depth, Samples, with_samples};
use chromarank_file::{Problem, Result};

/// What the stored channels of a pixel stand for.
#[derive(Default)]
pub(crate) struct ColourModel {
    pub photometric: Photometric,
    /// If there is alpha, it is the last channel.
    pub alpha: Option<Alpha>,
    pub no_data: Option<f64>,
    /// Whether compression has changed the values.
    pub lossy: bool,
}

/// How the channels that are not alpha give colours, which TIFF calls photometric interpretation.
#[derive(Default)]
pub(crate) enum Photometric {
    /// One channel a band.
    #[default]
    Direct,
    /// Grey that runs from white at 0 to black at this value.
    WhiteIsZero(f64),
    /// Grey of fewer than 8 bits, spread over 0 to 255.
    GreyLevels(Palette),
    Indexed(Palette),
    Cmyk,
    YCbCr,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alpha {
    Straight,
    Premultiplied,
}

/// Red, green, blue and alpha for each index.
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

    fn bands(&self) -> usize {
        if self.0.iter().all(|[red, green, blue, _]| red == green && green == blue) { 1 } else { 3 }
    }

    fn colour(&self, index: impl Sample) -> Option<&[u8; 4]> {
        self.0.get(index.into() as usize)
    }

    fn look_up(&self, stored: &Pixels) -> Result<Pixels, Problem> {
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

impl ColourModel {
    pub(crate) fn of(photometric: Photometric) -> Self {
        Self { photometric, ..Self::default() }
    }

    /// Grey or RGB, with alpha if there is a channel to spare.
    pub(crate) fn grey_or_rgb(channels: usize) -> Self {
        Self { alpha: channels.is_multiple_of(2).then_some(Alpha::Straight), ..Self::default() }
    }

    pub(crate) fn palette(&self) -> Option<&Palette> {
        match &self.photometric {
            Photometric::GreyLevels(palette) | Photometric::Indexed(palette) => Some(palette),
            _ => None,
        }
    }

    /// The number of channels that are not alpha.
    pub(crate) fn colour_channels(&self, channels: usize) -> usize {
        channels - usize::from(self.alpha.is_some())
    }

    pub(crate) fn bands(&self, channels: usize) -> usize {
        match &self.photometric {
            Photometric::Direct | Photometric::WhiteIsZero(_) => self.colour_channels(channels),
            Photometric::GreyLevels(palette) | Photometric::Indexed(palette) => palette.bands(),
            Photometric::Cmyk | Photometric::YCbCr => 3,
        }
    }

    pub(crate) fn depth(&self, stored: Depth) -> Depth {
        if self.palette().is_some() { Depth::U8 } else { stored }
    }

    /// Which pixels count; `None` if the file has no way to leave any out.
    pub(crate) fn mask(&self, stored: &Pixels) -> Option<Vec<bool>> {
        let palette =
            self.palette().filter(|palette| palette.0.iter().any(|colour| colour[3] == 0));
        if self.alpha.is_none() && self.no_data.is_none() && palette.is_none() {
            return None;
        }
        let colours = self.colour_channels(stored.channels);
        if let (Samples::U8(values), 4, None, None) =
            (&stored.samples, stored.channels, self.no_data, palette)
        {
            return Some(values.as_chunks().0.iter().map(|&[_, _, _, alpha]| alpha != 0).collect());
        }
        Some(with_samples!(&stored.samples, values => {
            let pixels = values.chunks_exact(stored.channels).map(|pixel| pixel.split_at(colours));
            let counts = |(colour, alpha): (&[_], &[_])| {
                !is_transparent(colour[0], alpha, palette) && !self.is_no_data(colour)
            };
            pixels.map(counts).collect()
        }))
    }

    fn is_no_data<T: Sample>(&self, colour: &[T]) -> bool {
        let Some(mut marker) = self.no_data else { return false };
        if size_of::<T>() == size_of::<f32>() {
            marker = f64::from(marker as f32);
        }
        let mut values = colour.iter().map(|&value| value.into());
        // The extremes of `f32` are common markers, and their decimal text is often rounded.
        let is_extreme = |value: f64| value.abs() > 3.4e38;
        let marked = |value: f64| {
            value == marker || value.is_nan() || (is_extreme(marker) && is_extreme(value))
        };
        // Eight bits have no value to spare: pure red is not missing its green.
        if size_of::<T>() == 1 { values.all(marked) } else { values.any(marked) }
    }

    /// The bands that `stored` stands for. Plain grey and RGB pass through without a copy.
    pub(crate) fn to_bands(&self, mut stored: Pixels) -> Result<Pixels, Problem> {
        if let Some(palette) = self.palette() {
            return palette.look_up(&stored);
        }
        let channels = stored.channels;
        if self.alpha == Some(Alpha::Premultiplied) {
            with_samples!(&mut stored.samples, values => divide_by_alpha(values.to_mut(), channels));
        }
        if self.alpha.is_some() {
            stored = stored.pick(&Vec::from_iter(0..channels - 1));
        }
        let samples: Samples = with_samples!(&stored.samples, values => match self.photometric {
            Photometric::WhiteIsZero(black) => invert(values, black).into(),
            Photometric::Cmyk => from_cmyk(values).into(),
            Photometric::YCbCr => from_ycbcr(values).into(),
            _ => return Ok(stored),
        });
        Ok(Pixels { channels: self.bands(channels), samples, ..stored })
    }
}

fn is_transparent<T: Sample>(index: T, alpha: &[T], palette: Option<&Palette>) -> bool {
    alpha.iter().any(|&alpha| alpha.into() == 0.0)
        || palette.and_then(|palette| palette.colour(index)).is_some_and(|colour| colour[3] == 0)
}

fn divide_by_alpha<T: Sample>(values: &mut [T], channels: usize) {
    for pixel in values.chunks_exact_mut(channels) {
        let opacity = pixel[channels - 1].into() / T::FULL;
        if opacity > 0.0 && opacity < 1.0 {
            pixel.iter_mut().for_each(|value| *value = T::nearest((*value).into() / opacity));
        }
    }
}

fn invert<T: Sample>(values: &[T], black: f64) -> Vec<T> {
    values.iter().map(|&value| T::nearest(black - value.into())).collect()
}

fn from_cmyk<T: Sample>(values: &[T]) -> Vec<T> {
    let to_rgb = |inks: &[T; 4]| {
        let [red, green, blue, light] = inks.map(|ink| T::FULL - ink.into());
        [red, green, blue].map(|value| T::nearest(value * light / T::FULL))
    };
    values.as_chunks().0.iter().flat_map(to_rgb).collect()
}

/// Full-range BT.601 on 8 bits, as in JPEG.
fn from_ycbcr<T: Sample>(values: &[T]) -> Vec<T> {
    let to_rgb = |&[luma, blue, red]: &[T; 3]| {
        let (luma, blue, red) = (luma.into(), blue.into() - 128.0, red.into() - 128.0);
        [luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red, luma + 1.772 * blue]
            .map(T::nearest)
    };
    values.as_chunks().0.iter().flat_map(to_rgb).collect()
}
