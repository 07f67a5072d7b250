//! Where a map depends on the kind of its model.

use super::{ScoreMap, Scorer, UNKNOWN};
use crate::legend::{Legend, MapKind};
use crate::{Class, Error, Misuse, Model, Monitor, Picture, Result, class_colour};

/// How to map. [`Model::map_options`] gives those that suit a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapOptions {
    /// Pixels between windows. `None` takes about half a window.
    pub stride: Option<usize>,
    /// A place of greater novelty is unknown. By default 1; infinity labels every place.
    pub novelty_limit: f64,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self { stride: None, novelty_limit: 1.0 }
    }
}

impl Model {
    /// The name, value and colour that each of its [classes](Self::classes) has in a map.
    pub fn legend(&self) -> Vec<Class> {
        // PIXEL MODEL: its own classes.
        let class = |(name, value): (&String, u16)| Class {
            name: name.clone(),
            value,
            colour: class_colour(value.into()),
        };
        self.classes().iter().zip(1..=u16::MAX).map(class).collect()
    }

    fn map_kind(&self) -> MapKind {
        // PIXEL MODEL: `MapKind::Pixels`.
        MapKind::Windows
    }

    /// The options that it maps with unless it is given others.
    pub fn map_options(&self) -> MapOptions {
        match self.map_kind() {
            MapKind::Windows => MapOptions::default(),
            MapKind::Pixels { .. } => MapOptions { stride: None, novelty_limit: f64::INFINITY },
        }
    }

    /// Fails if it can map no picture with these options.
    pub fn check_map(&self, options: MapOptions) -> Result<()> {
        // PIXEL MODEL: it has no stride.
        self.stride_and_margin(options.stride)?;
        if options.novelty_limit.is_nan() || options.novelty_limit <= 0.0 {
            return Err(Misuse::NoveltyLimit.into());
        } else if self.classes().len() > usize::from(UNKNOWN) {
            return Err(Error::invalid("a map has fewer than 65,535 classes"));
        }
        Ok(())
    }

    /// Classifies a picture of any size, reading a part at a time.
    pub fn map<'a>(
        &self,
        picture: &'a Picture,
        options: MapOptions,
        monitor: &dyn Monitor,
    ) -> Result<ScoreMap<'a>> {
        self.check_map(options)?;
        let start = || {
            // PIXEL MODEL: the bands that it expects, and its scorer.
            let open = picture.open(self.describer()?.1)?;
            let scorer: Box<dyn Scorer> = Box::new(self.scan(&open, options.stride, monitor)?);
            Ok(ScoreMap {
                name: picture.name(),
                picture: open,
                scorer,
                legend: Legend::new(self.legend(), self.map_kind()),
                novelty_limit: options.novelty_limit as f32,
            })
        };
        start().map_err(|error: Error| error.about(picture.name()))
    }
}
