use crate::limits::DEFAULT_MEMORY_LIMIT;

/// What to read from an image file.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The bands to keep, in this order, counted from 1. Empty keeps all but alpha.
    ///
    /// An alpha band that is named here is data, and masks nothing. Naming band 2 or 3 of an image
    /// with a display palette applies that palette.
    pub bands: Vec<usize>,
    /// The page or pyramid level, counted from 1. A file of several pictures needs it.
    pub page: Option<usize>,
    /// The most bytes to decode at once. A TIFF's cache takes a quarter of it at most.
    #[serde(skip)]
    pub memory_limit: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { bands: Vec::new(), page: None, memory_limit: DEFAULT_MEMORY_LIMIT }
    }
}
