use chromarank_pattern::PatternError;

/// The most bands in an image.
pub(crate) const MAX_BANDS: usize = 512;

/// Why settings or an image cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TextureError {
    #[error("there is no descriptor `{name}`; choose from {known}")]
    UnknownName { name: String, known: String },
    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error("{0}")]
    Setting(String),
    #[error(
        "`{descriptor}` needs a grey or RGB image, and this has {bands} bands; \
         pick one or three, or use `default` or `pots-rgb`, which take any number"
    )]
    NotColour { descriptor: String, bands: usize },
    #[error("the image has {found} band(s) where {expected} were expected")]
    Bands { expected: usize, found: usize },
    #[error("an image has 1 to {MAX_BANDS} bands, not {0}; are the channels the last axis?")]
    TooManyBands(usize),
    #[error(
        "no whole neighbourhood fits: the image, or the part of it that is not masked, \
         must be at least {side} x {side} pixels"
    )]
    TooSmall { side: usize },
}
