use chromarank_order::Relation;

/// How a neighbour's relation to the centre becomes a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// LBP: 1 if the neighbour dominates the centre, else 0.
    Binary,
    /// The Texture Spectrum, for total orders: 0 if the centre is less, 2 if greater, else 1.
    Spectrum,
    /// POTS: 1 if the centre dominates (equal included), 0 if it is less, 2 if incomparable.
    Pots,
    /// Local ternary, for orders with a margin: 2 if the neighbour is greater, 0 if less, else 1.
    Ternary,
}

impl Rule {
    /// The number of symbols.
    pub fn base(self) -> u8 {
        if self == Self::Binary { 2 } else { 3 }
    }

    /// The symbol, given how the centre stands to the neighbour.
    pub fn symbol(self, centre: Relation) -> u8 {
        use Relation::{Equal, Greater, Incomparable, Less};
        match (self, centre) {
            (Self::Binary, Less | Equal) => 1,
            (Self::Binary, Greater | Incomparable) => 0,
            (Self::Spectrum | Self::Pots, Less) | (Self::Ternary, Greater) => 0,
            (Self::Spectrum, Greater) | (Self::Pots, Incomparable) | (Self::Ternary, Less) => 2,
            (Self::Spectrum | Self::Ternary, Equal | Incomparable)
            | (Self::Pots, Greater | Equal) => 1,
        }
    }
}
