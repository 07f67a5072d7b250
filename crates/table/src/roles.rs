//! What each column is for: the one rule for files and data frames.

use crate::draft::Draft;
use crate::groups::Identifier;
use crate::matching::{Wanted, goes_by_position};
use crate::names::{self, Kind, Proof};
use crate::number::{self, Cell, is_number, is_text};
use crate::table::all_or_none;
use crate::{Provenance, TableOptions};
use chromarank_file::{Problem, refuse};
use std::collections::HashSet;

/// Named columns, and a look at their first values.
pub(crate) trait Columns {
    /// `1`, `2` and so on without a header.
    fn names(&self) -> &[String];

    fn has_header(&self) -> bool;

    fn first_cells(&self, column: usize) -> Vec<String>;

    /// Whether the column is the index of a data frame, and so no feature.
    fn is_index(&self, _column: usize) -> bool {
        false
    }

    /// What the text was decoded from, if that was guessed.
    fn encoding(&self) -> Option<&'static str> {
        None
    }

    /// The column called `named`, which must exist, or else any called `usual`.
    fn find(&self, named: Option<&str>, usual: &str) -> Result<Option<usize>, Problem> {
        let (name, names) = (named.unwrap_or(usual), self.names());
        let matching = |same: fn(&str, &str) -> bool| -> Vec<_> {
            (0..names.len()).filter(|&column| same(&names[column], name)).collect()
        };
        let exact = matching(|a, b| a == b);
        let found = if exact.is_empty() { matching(str::eq_ignore_ascii_case) } else { exact };
        match found[..] {
            [column] => Ok(Some(column)),
            [_, _, ..] => refuse!("has several columns called `{name}`; rename all but one"),
            [] if named.is_none() => Ok(None),
            [] => refuse!(
                "has no column `{name}`; its columns start with `{}`",
                names[..names.len().min(6)].join("`, `")
            ),
        }
    }

    /// Spreadsheets often leave a margin of empty columns.
    fn first_used(&self) -> usize {
        let has_values = |column| self.first_cells(column).iter().any(|cell| !cell.is_empty());
        let names = self.names();
        (0..names.len()).find(|&at| !names[at].is_empty() || has_values(at)).unwrap_or(0)
    }

    fn holds_numbers(&self, column: usize) -> bool {
        self.first_cells(column).iter().any(is_number)
    }

    /// Text that never repeats.
    fn holds_names(&self, column: usize) -> bool {
        let mut seen = HashSet::new();
        self.first_cells(column).into_iter().all(|cell| is_text(&cell) && seen.insert(cell))
    }
}

/// What a column identifies, if its name and these of its values show that it does. Numbers that
/// need a stronger proof are judged once they are all read.
pub(crate) fn identifies(name: &str, cells: impl FnOnce() -> Vec<String>) -> Option<Kind> {
    let (kind, proof) = names::identifier(name)?;
    let cells: Vec<_> = cells().iter().map(|cell| number::read(cell.as_bytes())).collect();
    let is_fraction = |cell: &Cell| matches!(cell, Cell::Number(value, _) if value.fract() != 0.0);
    let is_text = |cell: &&Cell| matches!(cell, Cell::Text);
    let is_proven = match proof {
        Proof::Anything => true,
        // `group` has this role whatever it holds.
        Proof::WholeNumbers => !cells.iter().any(is_fraction) || name.eq_ignore_ascii_case("group"),
        Proof::Serial | Proof::Numbering => false,
    };
    (is_proven || 2 * cells.iter().filter(is_text).count() > cells.len()).then_some(kind)
}

/// Columns by their place, for a table with a sample in each row.
#[derive(Default)]
pub(crate) struct Roles {
    pub features: Vec<usize>,
    /// Those without a name, which must stay empty.
    pub blank: Vec<usize>,
    pub name: Option<usize>,
    pub label: Option<usize>,
    /// Only if the user named it.
    pub group: Option<usize>,
    pub identifiers: Vec<(usize, Kind)>,
    /// Those that are not read, and why.
    pub unused: Vec<(usize, &'static str)>,
}

impl Roles {
    pub(crate) fn of(table: &impl Columns, options: &TableOptions) -> Result<Self, Problem> {
        let (names, start) = (table.names(), table.first_used());
        let find = |named: &Option<String>| {
            named.as_deref().map_or(Ok(None), |it| table.find(Some(it), ""))
        };
        let label = table.find(options.label_column.as_deref(), "label")?;
        let (group, name) = (find(&options.group_column)?, find(&options.id_column)?);
        let ignored = options.ignore_columns.iter().map(|name| table.find(Some(name), ""));
        let ignored: HashSet<_> = ignored.collect::<Result<_, _>>()?;
        let kept = options.feature_columns.iter().map(|name| table.find(Some(name), ""));
        let kept: HashSet<_> = if options.columns.is_some() {
            HashSet::new()
        } else {
            kept.collect::<Result<_, _>>()?
        };
        let wanted = options
            .columns
            .as_ref()
            .filter(|it| table.has_header() && !goes_by_position(it, names));
        let wanted = wanted.map(|wanted| Wanted::new(wanted));
        let has_paths = table.find(None, "path")?.is_some();
        let last_named = names.iter().rposition(|name| !name.is_empty()).unwrap_or(0);

        let mut roles = Self { label, group, name, ..Self::default() };
        for (column, title) in names.iter().enumerate() {
            let is_wanted = wanted.as_ref().map(|wanted| wanted.contains(title));
            let kind = || match identifies(title, || table.first_cells(column)) {
                _ if Some(column) == name => Some(Kind::Named),
                None if table.is_index(column) || column == start && table.holds_names(column) => {
                    Some(Kind::Source)
                }
                None if column == start && title.is_empty() => Some(Kind::Part),
                kind => kind,
            };
            if [label, group].contains(&Some(column)) {
            } else if ignored.contains(&Some(column)) {
                roles.unused.push((column, "as asked"));
            } else if is_wanted.unwrap_or(kept.contains(&Some(column))) && Some(column) != name {
                roles.features.push(column);
            } else if title.eq_ignore_ascii_case("label") {
                roles.unused.push((column, "another label"));
            } else if has_paths && names::is_place(title) {
                roles.unused.push((column, "a place in the image"));
            } else if let Some(kind) = kind() {
                roles.identifiers.push((column, kind));
            } else if is_wanted.is_some() {
            } else if (names::is_note(title) || column > last_named) && !table.holds_numbers(column)
            {
                roles.unused.push((column, "notes"));
            } else if title.is_empty() {
                roles.blank.push(column);
            } else {
                roles.features.push(column);
            }
        }
        // Names say more than the row numbers that R and pandas put before them.
        let columns = || roles.identifiers.iter().map(|&(column, _)| column);
        let not_group = || columns().filter(|&column| !names[column].eq_ignore_ascii_case("group"));
        let named = not_group().find(|&column| table.holds_names(column));
        let titled = not_group().find(|&column| !names[column].is_empty());
        roles.name = name.or(named).or(titled).or(not_group().next());
        Ok(roles)
    }

    /// The columns that are read as text.
    pub(crate) fn texts(&self) -> Vec<usize> {
        let identifiers = self.identifiers.iter().map(|&(column, _)| column);
        let mut all: Vec<_> =
            identifiers.chain(self.name).chain(self.label).chain(self.group).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The table without its values. `texts` gives one of [those columns](Self::texts), and `place`
    /// says where a row is.
    pub(crate) fn draft(
        &self,
        table: &impl Columns,
        texts: impl Fn(usize) -> Vec<String>,
        place: impl Fn(usize) -> String,
    ) -> Result<Draft, Problem> {
        let (names, mut draft) =
            (table.names(), Draft { has_header: table.has_header(), ..Draft::default() });
        let titled = |column: usize| format!("column `{}`", names[column]);
        let (label, groups) =
            (self.label.map(titled), self.group.map(titled).into_iter().collect());
        draft.table.provenance = Provenance { label, groups, ..Provenance::default() };
        draft
            .table
            .provenance
            .notes
            .extend(table.encoding().map(|name| format!("the text was read as {name}")));
        for &(column, reason) in &self.unused {
            draft.table.provenance.set_aside_column(&names[column], reason);
        }
        let all = |column: Option<usize>| column.map(&texts).unwrap_or_default();
        draft.table.columns = self.features.iter().map(|&column| names[column].clone()).collect();
        draft.table.rows = all(self.name);
        draft.table.labels = all_or_none(all(self.label), "label", &place)?;
        draft.table.groups = all_or_none(all(self.group), "group", &place)?;
        for &(column, kind) in &self.identifiers {
            draft.identifiers.push(Identifier {
                name: names[column].clone(),
                kind,
                values: texts(column),
            });
        }
        Ok(draft)
    }
}
