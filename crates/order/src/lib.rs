#![doc = include_str!("../README.md")]

mod lane;
mod rows;

pub use chromarank_colour::{Element, Level};
pub use lane::Lane;

/// How a first value stands to a second. Bit 0 says `first ⪰ second`, and bit 1 the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Relation {
    /// Neither dominates.
    Incomparable = 0,
    /// Only the first dominates.
    Greater = 1,
    /// Only the second dominates.
    Less = 2,
    /// Each dominates the other.
    Equal = 3,
}

impl Relation {
    /// Every relation, in the order of its bits.
    pub const ALL: [Self; 4] = [Self::Incomparable, Self::Greater, Self::Less, Self::Equal];

    /// How the second value stands to the first.
    pub fn reversed(self) -> Self {
        match self {
            Self::Greater => Self::Less,
            Self::Less => Self::Greater,
            same => same,
        }
    }
}

/// An order on vectors. Each depends only on the difference of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// At least as great in every band.
    Product,
    /// Greater by more than this margin, which is not negative, in every band.
    ProductBeyond(f64),
    /// By the first band that differs.
    Lexicographic,
    /// Inside the upright 90° cone, for points `(x, y, z)`. In `i16` they lie within ±16,383.
    Loewner,
    /// Inside that cone once it is raised by this margin.
    LoewnerBeyond(f64),
}

impl Order {
    /// How `u` stands to `v`.
    ///
    /// # Panics
    /// If a Loewner order is given fewer than three bands.
    pub fn compare<T: Element>(self, u: &[T], v: &[T]) -> Relation {
        let (forwards, backwards) = (self.dominates(u, v), self.dominates(v, u));
        Relation::ALL[usize::from(forwards) + 2 * usize::from(backwards)]
    }

    /// Whether `u ⪰ v`.
    pub fn dominates<T: Element>(self, u: &[T], v: &[T]) -> bool {
        let mut bands = u.iter().zip(v);
        match self {
            Self::Product => bands.all(|(u, v)| u >= v),
            Self::ProductBeyond(margin) => bands.all(|(u, v)| u.minus(*v) > T::from_f64(margin)),
            Self::Lexicographic => u >= v,
            Self::Loewner => Self::LoewnerBeyond(0.0).dominates(u, v),
            Self::LoewnerBeyond(margin) => {
                let [dx, dy, dz] = [0, 1, 2].map(|band| u[band].into() - v[band].into());
                let dz = dz - margin;
                dz >= 0.0 && dz * dz >= dx * dx + dy * dy
            }
        }
    }
}
