use crate::Relation;
use chromarank_colour::Element;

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
    /// If `u` and `v` differ in length, or a Loewner order is given fewer than three bands.
    pub fn compare<T: Element>(self, u: &[T], v: &[T]) -> Relation {
        let (forwards, backwards) = (self.dominates(u, v), self.dominates(v, u));
        Relation::ALL[usize::from(forwards) + 2 * usize::from(backwards)]
    }

    /// Whether `u ⪰ v`.
    ///
    /// # Panics
    /// As [`Self::compare`] does.
    pub fn dominates<T: Element>(self, u: &[T], v: &[T]) -> bool {
        assert!(u.len() == v.len(), "cannot compare {} bands with {}", u.len(), v.len());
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
