use crate::Result;
use crate::error::{in_file, refuse};
use regex::Regex;
use std::path::{MAIN_SEPARATOR, Path};

/// A regular expression whose first capture is a group.
pub(super) struct Pattern(Regex);

impl Pattern {
    pub(super) fn new(pattern: &str) -> Result<Self> {
        in_file("--groups".as_ref(), || match Regex::new(pattern) {
            Ok(regex) if regex.captures_len() > 1 => Ok(Self(regex)),
            Ok(_) => refuse!("`{pattern}` captures nothing; put the group in brackets: `(p\\d+)_`"),
            Err(cause) => refuse!("{cause}"),
        })
    }

    pub(super) fn group_of(&self, path: &Path) -> Result<String> {
        // One pattern serves on every system.
        let text = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        in_file(path, || match self.0.captures(&text).and_then(|captures| captures.get(1)) {
            Some(group) if !group.is_empty() => Ok(group.as_str().to_owned()),
            _ => refuse!("does not match --groups `{}`; the pattern must fit every sample", self.0),
        })
    }
}
