use crate::note::Note;
use crate::palette::Palette;
use crate::pixels::{Pixels, Sample};
use chromarank_colour::{Depth, Samples, with_samples};
use chromarank_file::{Problem, Result, refuse};

/// What the stored channels of a pixel stand for.
#[derive(Default)]
pub(crate) struct ColourModel {
    pub photometric: Photometric,
    /// If there is alpha, it is the last channel.
    pub alpha: Option<Alpha>,
    /// The place of alpha among the file's own bands, from 0. A colour key has none.
    pub alpha_band: Option<usize>,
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
    /// Measurements, with the palette in which a viewer shows them (a lookup table, or LUT).
    DisplayPalette(Palette),
    Cmyk,
    YCbCr,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alpha {
    Straight,
    Premultiplied,
    /// Straight, though the file does not say that the channel is alpha.
    Assumed,
}

impl Photometric {
    /// A gradient of colours from dark to light only shows measurements. Any other palette is the
    /// picture: reducing a grey or tinted one gives a gradient too, which Pillow starts at light.
    pub(crate) fn of_palette(palette: Palette) -> Self {
        let light =
            |colour: &[u8; 4]| colour[..3].iter().map(|&value| u32::from(value)).sum::<u32>();
        let rises =
            palette.0.len() >= 256 && palette.0.first().map(light) <= palette.0.last().map(light);
        match rises && palette.bands() == 3 && palette.is_gradient() {
            true => Self::DisplayPalette(palette),
            false => Self::Indexed(palette),
        }
    }
}

impl ColourModel {
    pub(crate) fn of(photometric: Photometric) -> Self {
        Self { photometric, ..Self::default() }
    }

    /// Grey or RGB, with alpha if there is a channel to spare.
    pub(crate) fn grey_or_rgb(channels: usize) -> Self {
        let model = Self::default();
        if channels.is_multiple_of(2) { model.with_alpha_last(channels) } else { model }
    }

    pub(crate) fn with_alpha_last(self, channels: usize) -> Self {
        Self { alpha: Some(Alpha::Straight), alpha_band: Some(channels - 1), ..self }
    }

    /// The places, from 0, of the bands that are `named` from 1. Naming a band that was set aside
    /// brings it back: alpha becomes data, and a display palette is applied.
    pub(crate) fn choose_bands(
        &mut self,
        named: &[usize],
        channels: usize,
    ) -> Result<Vec<usize>, Problem> {
        if let Photometric::DisplayPalette(palette) = &self.photometric
            && named.iter().any(|band| (2..=palette.bands()).contains(band))
        {
            self.photometric = Photometric::Indexed(palette.clone());
        }
        let mut places = Vec::from_iter(0..self.bands(channels));
        if let (Photometric::Direct, Some(band)) = (&self.photometric, self.alpha_band) {
            places.insert(band, channels - 1);
            if named.contains(&(band + 1)) {
                (self.alpha, self.alpha_band) = (None, None);
            }
        }
        if let Some(band) = named.iter().find(|band| !(1..=places.len()).contains(band)) {
            refuse!("has no band {band}; its bands are counted from 1 to {}", places.len());
        }
        Ok(named.iter().map(|band| places[band - 1]).collect())
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> {
        let alpha =
            if self.alpha == Some(Alpha::Assumed) { Note::AssumedAlpha } else { Note::Alpha };
        let has_display_palette = matches!(self.photometric, Photometric::DisplayPalette(_));
        [
            self.alpha_band.map(|band| alpha(band + 1)),
            has_display_palette.then_some(Note::DisplayPalette),
            self.no_data.map(|_| Note::NoData),
        ]
        .into_iter()
        .flatten()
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
            Photometric::Direct | Photometric::WhiteIsZero(_) | Photometric::DisplayPalette(_) => {
                self.colour_channels(channels)
            }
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
