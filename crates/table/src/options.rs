use std::path::PathBuf;

/// How to read a table or a manifest. The default suits most files.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TableOptions {
    /// The column of classes, if it is not called `label`. Without a header, its number from 1.
    pub label_column: Option<String>,
    /// The column of groups. Without it, identifiers that repeat give the groups.
    pub group_column: Option<String>,
    /// The column of sample names, if its name or its place does not tell.
    pub id_column: Option<String>,
    /// Columns that are features, even if they look like identifiers.
    pub feature_columns: Vec<String>,
    /// Columns to leave out.
    pub ignore_columns: Vec<String>,
    /// Another file with the labels, and perhaps groups, joined by sample name.
    pub label_sheet: Option<PathBuf>,
    /// Each column is a sample. A row called `label`, or the names in the label sheet, also tell.
    pub samples_in_columns: bool,
    /// The worksheet, or the MATLAB variable, if the file has several.
    pub sheet: Option<String>,
    /// The columns that a model needs, in its order. Others are not read.
    #[serde(skip)]
    pub columns: Option<Vec<String>>,
    /// Read missing and infinite values as NaN, to be imputed, instead of refusing them.
    #[serde(skip)]
    pub allow_missing: bool,
    /// The label sheet serves other tables too, so it cannot be joined by order.
    #[serde(skip)]
    pub shares_label_sheet: bool,
}

impl TableOptions {
    /// Whether it says anything about how a sheet is laid out.
    pub fn describes_a_sheet(&self) -> bool {
        *self
            != Self {
                columns: self.columns.clone(),
                allow_missing: self.allow_missing,
                shares_label_sheet: self.shares_label_sheet,
                ..Self::default()
            }
    }

    pub(crate) fn keeps(&self, name: &str) -> bool {
        self.feature_columns.iter().any(|kept| kept.eq_ignore_ascii_case(name))
    }

    pub(crate) fn is_label(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(self.label_column.as_deref().unwrap_or("label"))
    }

    pub(crate) fn is_group(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(self.group_column.as_deref().unwrap_or("group"))
    }

    /// Whether the options give a column of that name some other use than as a feature.
    pub(crate) fn sets_aside(&self, name: &str) -> bool {
        // A column called `label` or `group` is no feature even when another takes its part.
        let usual = ["label", "group"].into_iter();
        let named = [&self.label_column, &self.group_column, &self.id_column].into_iter().flatten();
        usual
            .chain(named.chain(&self.ignore_columns).map(String::as_str))
            .any(|other| name.eq_ignore_ascii_case(other))
    }
}
