use chromarank_file::{Problem, Result, in_file, refuse};
use regex::Regex;
use std::path::{MAIN_SEPARATOR, Path};
use std::str::FromStr;

/// A regular expression whose first capture in a path or a name is its group.
#[derive(Clone, Debug)]
pub struct GroupPattern(Regex);

impl FromStr for GroupPattern {
    type Err = Problem;

    fn from_str(pattern: &str) -> Result<Self, Problem> {
        match Regex::new(pattern) {
            Ok(regex) if regex.captures_len() > 1 => Ok(Self(regex)),
            Ok(_) => refuse!("`{pattern}` captures nothing; put the group in brackets: `(p\\d+)_`"),
            Err(cause) => refuse!("{cause}"),
        }
    }
}

impl GroupPattern {
    pub(crate) fn group_of(&self, path: &Path) -> Result<String> {
        // One pattern serves on every system.
        let text = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        in_file(path, || match self.0.captures(&text).and_then(|captures| captures.get(1)) {
            Some(group) if !group.is_empty() => Ok(group.as_str().to_owned()),
            _ => refuse!(
                "does not match the pattern of groups `{}`, which must fit every sample",
                self.0
            ),
        })
    }
}
