//! Where a map depends on the kind of its model.

use super::{ScoreMap, Scorer, UNKNOWN};
use crate::dense::DenseScorer;
use crate::legend::{Legend, MapKind};
use crate::model::Learned;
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
        if let Learned::Pixels { legend, .. } = &self.learned {
            return legend.clone();
        }
        let class = |(name, value): (&String, u16)| Class {
            name: name.clone(),
            value,
            colour: class_colour(value.into()),
        };
        self.classes().iter().zip(1..=u16::MAX).map(class).collect()
    }

    fn map_kind(&self) -> MapKind {
        let is_colour = |class: &Class| class.name.starts_with('#');
        match &self.learned {
            Learned::Samples { .. } => MapKind::Windows,
            Learned::Parts(_) => MapKind::Faults,
            Learned::Pixels { legend, .. } => {
                MapKind::Pixels { is_painted: legend.iter().any(is_colour) }
            }
        }
    }

    /// The options that it maps with unless it is given others.
    pub fn map_options(&self) -> MapOptions {
        match self.map_kind() {
            MapKind::Windows | MapKind::Faults => MapOptions::default(),
            MapKind::Pixels { .. } => MapOptions { stride: None, novelty_limit: f64::INFINITY },
        }
    }

    /// Fails if it can map no picture with these options.
    pub fn check_map(&self, options: MapOptions) -> Result<()> {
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
            let (format, bands) = self.expected()?;
            let open = picture.open(bands)?;
            let scorer: Box<dyn Scorer> = match &self.learned {
                Learned::Samples { .. } => Box::new(self.scan(&open, options.stride, monitor)?),
                Learned::Pixels { segmenter, .. } => {
                    Box::new(DenseScorer::new(segmenter.clone(), format, &open)?)
                }
                Learned::Parts(detector) => {
                    Box::new(DenseScorer::new(detector.clone(), format, &open)?)
                }
            };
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
