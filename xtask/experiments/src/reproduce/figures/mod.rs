//! The figures that explain the methods, and the interval plots.

mod canvas;
mod conics;
mod intervals;
mod orders;

pub(super) use canvas::Figure;
pub(super) use intervals::intervals;

/// Each explanatory figure, with the name of its file.
pub(super) fn all() -> anyhow::Result<Vec<(&'static str, Figure)>> {
    Ok(vec![
        ("product-order.svg", orders::product()),
        ("loewner-order.svg", orders::loewner()),
        ("conic-boundaries.svg", conics::boundaries()?),
        ("eccentricity-space.svg", conics::eccentricity_space()?),
    ])
}
