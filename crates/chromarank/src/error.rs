use std::fmt::Display;

/// The result of this crate's functions.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many failures of a batch are spelled out.
const LISTED: usize = 20;

/// Why a job failed. Each message names the input at fault, where there is one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] chromarank_io::Error),
    /// A descriptor does not suit its settings or an image.
    #[error(transparent)]
    Texture(#[from] chromarank_texture::TextureError),
    /// The samples cannot be split or learned.
    #[error(transparent)]
    Learn(#[from] chromarank_learn::Error),
    /// An option does not apply.
    #[error("{0}")]
    Usage(&'static str),
    /// The inputs and the options do not fit together.
    #[error("{0}")]
    Invalid(String),
    /// Something is wrong with the input of that name.
    #[error("{0}: {1}")]
    Named(String, Box<Error>),
    /// Several inputs are at fault.
    #[error("{}", listing(.0))]
    Several(Vec<Error>),
}

impl Error {
    pub(crate) fn invalid(reason: impl Display) -> Self {
        Self::Invalid(reason.to_string())
    }

    /// Says which input is at fault, unless it does already.
    pub(crate) fn about(self, name: impl Display) -> Self {
        match self {
            Self::Io(_) | Self::Named(..) => self,
            _ => Self::Named(name.to_string(), self.into()),
        }
    }

    /// Every value, or every failure: no sample is ever dropped.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut errors = Vec::new();
        let values = results
            .into_iter()
            .filter_map(|result| result.map_err(|error| errors.push(error)).ok())
            .collect();
        match errors.len() {
            0 => Ok(values),
            1 => Err(errors.remove(0)),
            _ => Err(Self::Several(errors)),
        }
    }
}

fn listing(errors: &[Error]) -> String {
    let lines: String = errors.iter().take(LISTED).map(|error| format!("\n  {error}")).collect();
    let more = if errors.len() > LISTED { "\n  and more" } else { "" };
    format!("{} inputs cannot be used; mend or remove them:{lines}{more}", errors.len())
}
