/// Where a data set's labels and groups came from and what was left out, in words for its user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// What gave the labels, such as "column `label`".
    pub label: Option<String>,
    /// What gave the groups.
    pub groups: Vec<String>,
    /// Whether the groups were found in the file, without the user naming them.
    pub groups_are_guessed: bool,
    /// Each thing that was not used, and why.
    pub set_aside: Vec<String>,
    /// What else was decided while reading.
    pub notes: Vec<String>,
}

impl Provenance {
    pub(crate) fn set_aside_column(&mut self, name: &str, reason: &str) {
        self.set_aside.push(match name {
            "" => format!("a column without a name ({reason})"),
            _ => format!("column `{name}` ({reason})"),
        });
    }
}
