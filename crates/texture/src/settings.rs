use crate::{Descriptor, TextureError};
use chromarank_colour::{Depth, Range};
use chromarank_pattern::{Invariance, Neighbourhood, Rule};

/// The most radii in one descriptor.
const MAX_RADII: usize = 32;

/// Everything that decides an image's features.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Settings {
    /// What is measured. A recipe fixes the next four settings itself.
    pub descriptor: Descriptor,
    /// One histogram is made for each. They must be whole unless `points` is given.
    pub radii: Vec<f64>,
    /// The points on each circle, or one number for all. Empty for square neighbourhoods.
    pub points: Vec<usize>,
    /// Which patterns share a bin.
    pub invariance: Invariance,
    /// The margin of local ternary patterns, in 8-bit levels of the range.
    pub threshold: f64,
    /// Black and white. `None` leaves it to be estimated from the images.
    pub range: Option<Range>,
}

impl Default for Settings {
    fn default() -> Self {
        Descriptor::Default.into()
    }
}

impl From<Descriptor> for Settings {
    fn from(descriptor: Descriptor) -> Self {
        let invariance = Invariance::default();
        Self {
            descriptor,
            radii: vec![1.0, 2.0],
            points: vec![],
            invariance,
            threshold: 3.0,
            range: None,
        }
    }
}

impl Settings {
    /// Whether features of such samples depend on a range that has not been given.
    pub fn lacks_range(&self, depth: Depth) -> bool {
        self.range.is_none() && self.needs_range(depth)
    }

    /// Whether features of such samples depend on a range that their type does not tell.
    pub fn needs_range(&self, depth: Depth) -> bool {
        let uses_range = match self.descriptor {
            Descriptor::Pattern(rule, ranking) => {
                rule == Rule::Ternary || ranking.uses_range(depth)
            }
            _ => true,
        };
        uses_range && depth != Depth::U8
    }

    /// Whether any of the settings that only named descriptors heed differs from its default.
    pub fn shapes_patterns(&self) -> bool {
        *self != Self { range: self.range, ..self.descriptor.into() }
    }

    pub(crate) fn neighbourhoods(&self) -> Result<Vec<Neighbourhood>, TextureError> {
        let refuse = |reason: String| Err(TextureError::Setting(reason));
        if !(1..=MAX_RADII).contains(&self.radii.len()) {
            return refuse(format!("give 1 to {MAX_RADII} radii"));
        }
        if self.points.len() > 1 && self.points.len() != self.radii.len() {
            return refuse("give one number of points, or one for each radius".into());
        }
        let mut neighbourhoods = Vec::new();
        for (i, &radius) in self.radii.iter().enumerate() {
            let neighbourhood = match self.points.get(i).or(self.points.first()) {
                Some(&points) => Neighbourhood::Circle { points, radius },
                None if radius.fract() == 0.0 && radius >= 0.0 => {
                    Neighbourhood::Square { radius: radius as usize }
                }
                None => {
                    return refuse(format!(
                        "a square's radius is a whole number, not {radius}; give points for a circle"
                    ));
                }
            };
            if neighbourhoods.contains(&neighbourhood) {
                return refuse(format!("radius {radius} is given twice"));
            }
            neighbourhoods.push(neighbourhood);
        }
        Ok(neighbourhoods)
    }
}
