use super::Format;
use crate::source::{Colour, Expected, OpenPicture, in_batches};
use crate::{Monitor, Picture, Result};
use chromarank_colour::{Depth, Extremes, Range};
use serde::{Deserialize, Serialize};

/// What has been seen of each of some pictures. The format of any subset of them follows from it
/// without reading them again. Surveys can be made apart, and collected into one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey(Vec<Option<Sighting>>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Sighting {
    depth: Depth,
    bands: usize,
    colour: Colour,
    /// Empty where the range is known without them.
    extremes: Extremes,
}

impl Survey {
    /// Opens the first picture and, if that leaves the range open, all the others.
    pub fn of(pictures: &[Picture], stated: Option<Range>, monitor: &dyn Monitor) -> Result<Self> {
        let mut survey = Self(vec![None; pictures.len()]);
        let open = |(at, picture): (_, &Picture)| {
            let open = picture.open(Expected::default()).ok()?;
            Some((at, open.layout(), open.colour_in(open.bounds()).ok()?))
        };
        match pictures.iter().enumerate().find_map(open) {
            Some((_, (depth, _), _)) if depth != Depth::U8 && stated.is_none() => {
                return Self::of_all(pictures, monitor);
            }
            Some((first, layout, colour)) => survey.saw(first, layout, colour),
            None => {}
        }
        Ok(survey)
    }

    /// A picture that cannot be read is passed over here, and reported when it is described.
    pub(crate) fn of_all(pictures: &[Picture], monitor: &dyn Monitor) -> Result<Self> {
        monitor.begin("finding the range", pictures.len());
        let sightings =
            in_batches(pictures, Expected::default(), monitor, |_, open| Sighting::of(open));
        let survey = Self(sightings.flatten().map(Result::ok).collect());
        monitor.check().map(|()| survey)
    }

    pub(crate) fn of_one(picture: &OpenPicture) -> Result<Self> {
        Ok(Self(vec![Some(Sighting::of(picture)?)]))
    }

    /// Notes the depth and bands of a picture that was opened for other work.
    pub(crate) fn saw(&mut self, picture: usize, (depth, bands): (Depth, usize), colour: Colour) {
        self.0[picture].get_or_insert(Sighting {
            depth,
            bands,
            colour,
            extremes: Extremes::default(),
        });
    }

    pub(crate) fn has_specks(&self) -> bool {
        self.0.iter().flatten().any(|seen| seen.colour == Colour::Speck)
    }

    /// The range that its pictures of that depth suggest.
    pub(crate) fn range(&self, depth: Depth) -> Range {
        range(self.0.iter().flatten(), depth)
    }

    /// The format of a model of all its pictures.
    pub fn format(&self, stated: Option<Range>) -> Format {
        self.format_of(0..self.0.len(), stated)
    }

    /// The format of a model of the pictures with these indices. It has the depth and bands of the
    /// first picture, but is grey only if all of them are.
    pub(crate) fn format_of(
        &self,
        training: impl Iterator<Item = usize> + Clone,
        stated: Option<Range>,
    ) -> Format {
        let seen = training.filter_map(|picture| self.0[picture].as_ref());
        let first = self.0.iter().flatten().next();
        let (depth, bands) = first.map_or((Depth::U8, 3), |first| (first.depth, first.bands));
        let bands = match bands {
            1 | 3 if seen.clone().any(|seen| seen.bands == 3) => 3,
            1 | 3 => 1,
            other => other,
        };
        let range =
            stated.map_or_else(|| range(seen.clone(), depth), |range| range.for_depth(depth));
        // Specks that are common among the grey pictures may be what tells the classes apart.
        let count = |colour| seen.clone().filter(|seen| seen.colour == colour).count();
        let (grey, specked) = (count(Colour::None), count(Colour::Speck));
        Format {
            depth,
            bands,
            range,
            ignores_specks: bands == 3 && grey > 0 && specked <= grey.div_ceil(10),
        }
    }
}

impl FromIterator<Self> for Survey {
    fn from_iter<I: IntoIterator<Item = Self>>(surveys: I) -> Self {
        Self(surveys.into_iter().flat_map(|survey| survey.0).collect())
    }
}

impl Sighting {
    fn of(picture: &OpenPicture) -> Result<Self> {
        let ((depth, bands), colour) = (picture.layout(), picture.colour_in(picture.bounds())?);
        let extremes = if depth == Depth::U8 { Extremes::default() } else { picture.extremes()? };
        Ok(Self { depth, bands, colour, extremes })
    }
}

fn range<'a>(seen: impl Iterator<Item = &'a Sighting>, depth: Depth) -> Range {
    let of_depth = seen.filter(|seen| seen.depth == depth).map(|seen| seen.extremes);
    of_depth.fold(Extremes::default(), Extremes::merge).range(depth)
}
