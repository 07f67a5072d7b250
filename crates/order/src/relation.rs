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
