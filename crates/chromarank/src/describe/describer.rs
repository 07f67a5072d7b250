use crate::input::Conversion;
use crate::source::{Colour, OpenPicture};
use crate::{Format, Monitor, Result};
use chromarank_colour::{Image, Range, Rect};
use chromarank_texture::{Extractor, Settings};
use std::sync::{Arc, OnceLock};

/// A descriptor for pictures of one format.
pub(crate) struct Describer {
    pub(crate) extractor: Arc<Extractor>,
    pub(crate) format: Format,
    /// Whether the format's range is that of the pictures. Some descriptors do without one.
    pub(crate) has_range: bool,
}

/// An open picture, brought to a describer's format as it is read.
pub(crate) struct Converted<'a> {
    pub(crate) describer: &'a Describer,
    pub(crate) picture: &'a OpenPicture<'a>,
    conversion: Conversion,
    monitor: &'a dyn Monitor,
    /// The range that fill lies far outside, if there is one.
    pub(crate) fill_range: Option<Range>,
    /// The first fill value that was met.
    pub(crate) fill: OnceLock<f64>,
}

impl Describer {
    pub(crate) fn new(settings: &Settings, format: Format) -> Result<Self> {
        let settings = Settings { range: Some(format.range), ..settings.clone() };
        Ok(Self {
            extractor: Extractor::new(&settings, format.bands)?.into(),
            format,
            has_range: true,
        })
    }

    pub(crate) fn convert<'a>(
        &'a self,
        picture: &'a OpenPicture,
        monitor: &'a dyn Monitor,
    ) -> Result<Converted<'a>> {
        let conversion = self.format.conversion(picture)?;
        let fill_range = self.has_range.then(|| conversion.own_range());
        Ok(Converted {
            describer: self,
            picture,
            conversion,
            monitor,
            fill_range,
            fill: OnceLock::new(),
        })
    }
}

impl Converted<'_> {
    pub(crate) fn read(&self, rect: Rect) -> Result<Image<'static>> {
        self.monitor.check()?;
        Ok(self.conversion.apply(self.without_fill(self.picture.read(rect)?)))
    }

    pub(crate) fn without_fill<'i>(&self, image: Image<'i>) -> Image<'i> {
        let Some(range) = self.fill_range else { return image };
        let (image, fill) = image.without_fill(range);
        fill.map(|fill| self.fill.set(fill));
        image
    }

    /// What colour there is, as far as it changes the description.
    pub(crate) fn colour_in(&self, rect: Rect) -> Result<Colour> {
        let matters = self.describer.format.ignores_specks && self.picture.layout().1 == 3;
        if matters { self.picture.colour_in(rect) } else { Ok(Colour::None) }
    }

    /// The counts of `rect`, as if it were cut out.
    pub(crate) fn counts(&self, rect: Rect) -> Result<Vec<u64>> {
        match self.picture.whole() {
            Some(image)
                if rect == image.bounds()
                    && self.conversion.changes_nothing()
                    && self.colour_in(rect)? != Colour::Speck =>
            {
                Ok(self.describer.extractor.counts(&self.without_fill(image.view()))?)
            }
            _ => self.counts_after(rect, |_, image| Ok(image)),
        }
    }

    /// The same after `change` has been made to each part, which it is given with its place.
    pub(crate) fn counts_after(
        &self,
        rect: Rect,
        change: impl Fn(Rect, Image<'static>) -> Result<Image<'static>> + Sync,
    ) -> Result<Vec<u64>> {
        let is_specked = self.colour_in(rect)? == Colour::Speck;
        let read = |part| {
            change(part, self.read(part).map(|it| if is_specked { it.to_grey() } else { it })?)
        };
        self.describer.extractor.counts_by_parts(rect, self.picture.part_size(), read)
    }

    /// The pixels of `rect` as they are described, in one band if they have no colour.
    pub(crate) fn cut_out(&self, rect: Rect) -> Result<Image<'static>> {
        let (image, colour) = (self.read(rect)?, self.picture.colour_in(rect)?);
        let ignores_specks = self.describer.format.ignores_specks;
        let is_grey = colour == Colour::None || colour == Colour::Speck && ignores_specks;
        Ok(if is_grey && image.bands() == 3 { image.to_grey() } else { image })
    }

    pub(crate) fn features(&self, rect: Rect) -> Result<Vec<f64>> {
        Ok(self.describer.extractor.finish(&self.counts(rect)?)?)
    }
}
