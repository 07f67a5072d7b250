//! The descriptors' names.

use crate::TextureError;
use chromarank_colour::{Depth, Range, Space};
use chromarank_order::Order;
use chromarank_pattern::Rule;
use std::{fmt, str::FromStr};
use strum::VariantArray;

/// A way to rank colours: a colour space with an order on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Ranking {
    /// By the PAL/NTSC grey.
    Grey,
    /// By the mean of the bands.
    Mean,
    /// By the projection on the image's first principal axis.
    Pc1,
    /// By red, then green, then blue.
    Lex,
    /// By the colour vector's norm.
    Cvn,
    /// By nearness to white, the reference colour.
    Rcl,
    /// The product order on the bands, however many.
    Rgb,
    /// The product order in Ohta's space.
    Ohta,
    /// The product order in the opponent space.
    Opponent,
    /// The same with negative differences clipped away, as behind the paper's CodeTable 2.
    OpponentClipped,
    /// The Loewner order in the HCL bicone.
    Hcl,
}

impl Ranking {
    pub(crate) fn space(self, range: Range, axis: [f32; 3]) -> Space {
        match self {
            Self::Grey => Space::Luma,
            Self::Mean => Space::Sum,
            Self::Pc1 => Space::Projection(axis),
            Self::Lex | Self::Rgb => Space::Bands,
            Self::Cvn => Space::Norm,
            Self::Rcl => Space::Whiteness(range),
            Self::Ohta => Space::Ohta,
            Self::Opponent => Space::Opponent,
            Self::OpponentClipped => Space::OpponentClipped(range),
            Self::Hcl => Space::Bicone(range),
        }
    }

    pub(crate) fn order(self, margin: Option<f64>) -> Order {
        match self {
            Self::Lex => Order::Lexicographic,
            Self::Hcl => margin.map_or(Order::Loewner, Order::LoewnerBeyond),
            _ => margin.map_or(Order::Product, Order::ProductBeyond),
        }
    }

    /// Whether it ranks such samples differently in another range.
    pub(crate) fn uses_range(self, depth: Depth) -> bool {
        match self {
            Self::Rcl | Self::OpponentClipped => true,
            Self::Hcl => depth != Depth::U16,
            Self::Grey | Self::Mean | Self::Pc1 | Self::Lex | Self::Cvn => false,
            Self::Rgb | Self::Ohta | Self::Opponent => false,
        }
    }

    /// Whether any two colours can be compared.
    fn is_total(self) -> bool {
        matches!(self, Self::Grey | Self::Mean | Self::Pc1 | Self::Lex | Self::Cvn | Self::Rcl)
    }

    fn suits(self, rule: Rule) -> bool {
        match rule {
            Rule::Binary => true,
            Rule::Spectrum => self.is_total(),
            Rule::Pots => !self.is_total(),
            // These have no unit in which a threshold would mean a change of brightness.
            Rule::Ternary => !matches!(self, Self::Lex | Self::Cvn | Self::Rcl),
        }
    }
}

const RULES: [(Rule, &str); 4] =
    [(Rule::Binary, "lbp"), (Rule::Spectrum, "ts"), (Rule::Pots, "pots"), (Rule::Ternary, "ltp")];

/// What is measured in an image. Its name is a recipe's, or a rule and a ranking, as `pots-rgb` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Descriptor {
    /// The best recipe that needs no weights, which a later version may change.
    #[default]
    Default,
    /// The recipe of colour, and of how the cues of a pyramid vary together across scales.
    CrossScale,
    /// The recipe of rank patterns, contrast and colour at three scales.
    Quick,
    /// One histogram of patterns for each radius.
    Pattern(Rule, Ranking),
}

impl Descriptor {
    /// Every descriptor that makes sense.
    pub fn all() -> impl Iterator<Item = Self> {
        let patterns = RULES.into_iter().flat_map(|(rule, _)| {
            let rankings = Ranking::VARIANTS.iter().filter(move |ranking| ranking.suits(rule));
            rankings.map(move |&ranking| Self::Pattern(rule, ranking))
        });
        [Self::Default, Self::CrossScale, Self::Quick].into_iter().chain(patterns)
    }

    /// The descriptor that it stands for, whose name lasts and so is the one to store.
    pub fn resolved(self) -> Self {
        if self == Self::Default { Self::CrossScale } else { self }
    }

    /// Whether it is a recipe, which fixes its own neighbourhoods, invariance and threshold.
    pub fn is_recipe(self) -> bool {
        !matches!(self, Self::Pattern(..))
    }
}

impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (rule, ranking) = match *self {
            Self::Default => return f.pad("default"),
            Self::CrossScale => return f.pad("cross-scale"),
            Self::Quick => return f.pad("quick"),
            Self::Pattern(rule, ranking) => (rule, ranking),
        };
        let (_, rule) = RULES.iter().find(|(listed, _)| *listed == rule).expect("all are listed");
        if ranking == Ranking::Grey { f.pad(rule) } else { f.pad(&format!("{rule}-{ranking}")) }
    }
}

impl FromStr for Descriptor {
    type Err = TextureError;

    fn from_str(name: &str) -> Result<Self, TextureError> {
        Self::all()
            .find(|descriptor| name.eq_ignore_ascii_case(&descriptor.to_string()))
            .ok_or_else(|| {
                let known: Vec<_> = Self::all().map(String::from).collect();
                TextureError::UnknownName { name: name.into(), known: known.join(", ") }
            })
    }
}

impl TryFrom<String> for Descriptor {
    type Error = TextureError;

    fn try_from(name: String) -> Result<Self, TextureError> {
        name.parse()
    }
}

impl From<Descriptor> for String {
    fn from(descriptor: Descriptor) -> Self {
        descriptor.to_string()
    }
}
