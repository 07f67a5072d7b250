use crate::input::Conversion;
use crate::source::OpenPicture;
use crate::{Format, Monitor, Result};
use chromarank_colour::{Image, Rect};
use chromarank_texture::{Extractor, Settings};
use std::sync::Arc;

/// A descriptor for pictures of one format.
pub(crate) struct Describer {
    pub(crate) extractor: Arc<Extractor>,
    pub(crate) format: Format,
}

/// An open picture, brought to a describer's format as it is read.
pub(crate) struct Converted<'a> {
    pub(crate) describer: &'a Describer,
    pub(crate) picture: &'a OpenPicture<'a>,
    conversion: Conversion,
    monitor: &'a dyn Monitor,
}

impl Describer {
    pub(crate) fn new(settings: &Settings, format: Format) -> Result<Self> {
        let settings = Settings { range: Some(format.range), ..settings.clone() };
        Ok(Self { extractor: Extractor::new(&settings, format.bands)?.into(), format })
    }

    pub(crate) fn convert<'a>(
        &'a self,
        picture: &'a OpenPicture,
        monitor: &'a dyn Monitor,
    ) -> Result<Converted<'a>> {
        let conversion = self.format.conversion(picture)?;
        Ok(Converted { describer: self, picture, conversion, monitor })
    }
}

impl Converted<'_> {
    pub(crate) fn read(&self, rect: Rect) -> Result<Image<'static>> {
        self.monitor.check()?;
        Ok(self.conversion.apply(self.picture.read(rect)?))
    }

    /// The counts of `rect`, as if it were cut out.
    pub(crate) fn counts(&self, rect: Rect) -> Result<Vec<u64>> {
        match self.picture.whole() {
            Some(image) if rect == image.bounds() && self.conversion.changes_nothing() => {
                Ok(self.describer.extractor.counts(image)?)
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
        let read = |part| change(part, self.read(part)?);
        self.describer.extractor.counts_by_parts(rect, self.picture.part_size(), read)
    }

    pub(crate) fn features(&self, rect: Rect) -> Result<Vec<f64>> {
        Ok(self.describer.extractor.finish(&self.counts(rect)?)?)
    }
}
