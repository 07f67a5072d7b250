/// Which patterns count as the same.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Invariance {
    /// Every code has its own bin.
    None,
    /// Necklaces: patterns that differ by a turn.
    Rotation,
    /// Bracelets: patterns that differ by a turn or a mirror.
    #[default]
    Dihedral,
    /// Binary patterns with one run of ones, by its length; all others share a bin. `P + 2` bins.
    #[strum(to_string = "riu2", serialize = "uniform")]
    #[serde(alias = "uniform")]
    Riu2,
    /// The same by length and position, numbered as in scikit-image. `P(P - 1) + 3` bins.
    #[strum(to_string = "u2", serialize = "nri_uniform")]
    #[serde(alias = "nri_uniform")]
    U2,
}
