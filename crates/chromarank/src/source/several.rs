//! Several folders, manifests or tables as one data set.

use super::repeats::{self, place};
use super::{Content, Data, Reader};
use crate::{Error, Result};
use chromarank_io::{Problem, Provenance, TableOptions, column_places};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

impl Reader {
    /// Opens class folders and manifests, or else tables, as one data set. One path is read as by
    /// [`labelled`](Self::labelled), but a folder of images without sub-folders is one class.
    ///
    /// Classes and groups of one name are one, and the first table's columns are found by name in
    /// the others. A file that two sources list counts once, and must have one label.
    pub fn sources(&self, paths: &[impl AsRef<Path>]) -> Result<Data<'static>> {
        let mut seen = HashSet::new();
        let (paths, again): (Vec<_>, Vec<_>) =
            paths.iter().map(AsRef::as_ref).partition(|path| seen.insert(place(path)));
        let mut data = match paths[..] {
            [] => return Err(Error::invalid("there are no samples")),
            [only] => self.labelled(only).or_else(|error| self.of_one_class(only, error))?,
            _ => self.several(&paths)?,
        };
        let again = again.iter().map(|path| format!("{} (given again)", path.display()));
        data.provenance.set_aside.splice(..0, again);
        Ok(data)
    }

    /// A folder without sub-folders is one class, which is named after it.
    fn of_one_class(&self, path: &Path, error: Error) -> Result<Data<'static>> {
        if !matches!(&error, Error::Io(error) if matches!(error.problem, Problem::NoClasses)) {
            return Err(error);
        }
        let mut data = self.inputs(&[path])?;
        let name = place(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        data.provenance.label = Some("the folder's name".into());
        Ok(Data { labels: Some(vec![name; data.count()]), ..data })
    }

    fn several(&self, paths: &[&Path]) -> Result<Data<'static>> {
        let has_sheets = paths.iter().any(|path| !path.is_dir());
        let read = |path: &&Path| self.for_source(path, has_sheets).labelled(path);
        let mut parts = paths.iter().map(read).collect::<Result<Vec<_>>>()?;
        let provenance = provenance(paths, &parts);
        let mut sources = Vec::new();
        for (&path, part) in paths.iter().zip(&mut parts) {
            sources.extend(std::iter::repeat_n(path, part.count()));
            if let Content::Table(table) = &mut part.content {
                // Each table may number its rows from 1.
                table.rows.iter_mut().for_each(|row| *row = format!("{}:{row}", path.display()));
            }
        }
        let mut all = Data { provenance, ..parts.remove(0) };
        for (path, part) in paths[1..].iter().zip(parts) {
            all.append(part).map_err(|error| match error {
                Error::Table(problem) => problem.at(path).into(),
                other => other.about(path.display()),
            })?;
        }
        if self.mask.as_deref().is_some_and(Path::is_dir) {
            repeats::refuse_shared_masks(all.pictures(), &sources)?;
        }
        repeats::take_out(&mut all, &sources)?;
        Ok(all)
    }

    /// The options that apply to one source among several.
    fn for_source(&self, path: &Path, has_sheets: bool) -> Self {
        let mut reader = self.clone();
        reader.table.shares_label_sheet = true;
        if path.is_dir() {
            if has_sheets {
                reader.table = TableOptions::default();
            }
            // Two folders may each have an `oak/1.png`, so each may have its own folder of masks.
            let own = self.mask.as_ref().zip(path.file_name()).map(|(all, name)| all.join(name));
            reader.mask = own.filter(|own| own.is_dir()).or(reader.mask);
        }
        reader
    }
}

impl Data<'static> {
    /// [`Reader::sources`], with default options.
    pub fn sources(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Reader::default().sources(paths)
    }
}

/// What was decided for each source, and what joining them decides.
fn provenance(paths: &[&Path], parts: &[Data]) -> Provenance {
    let sources = || paths.iter().map(|path| path.display()).zip(parts);
    let sizes: Vec<_> =
        sources().map(|(path, part)| format!("{} in {path}", part.count())).collect();
    let mut notes = vec![format!("the sources list {}", sizes.join(", "))];
    notes.extend(classes_alike(parts));
    let (has_groups, mut set_aside) = (parts.iter().any(|part| part.groups.is_some()), Vec::new());
    for (path, part) in sources() {
        if has_groups && part.groups.is_none() {
            notes.push(format!("{path} has no groups, so its samples are taken as unrelated"));
        }
        let own = |text: &String| format!("in {path}, {text}");
        notes.extend(part.provenance.notes.iter().map(own));
        set_aside.extend(part.provenance.set_aside.iter().map(own));
        set_aside.extend(further_columns(&parts[0], part).iter().map(own));
    }
    let each = || parts.iter().map(|part| &part.provenance);
    Provenance {
        label: Some(distinct(each().flat_map(|own| &own.label)).join(" and ")),
        groups: distinct(each().flat_map(|own| &own.groups)),
        groups_are_guessed: each().any(|own| own.groups_are_guessed),
        set_aside,
        notes,
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(*text)).cloned().collect()
}

/// `Oak` beside `oak` is probably a slip, but `A` and `a` may be two classes.
fn classes_alike(parts: &[Data]) -> impl Iterator<Item = String> {
    let mut spellings = BTreeMap::<_, BTreeSet<_>>::new();
    for label in parts.iter().flat_map(|part| part.labels.iter().flatten()) {
        spellings.entry(label.to_lowercase()).or_default().insert(label.as_str());
    }
    spellings.into_values().filter(|names| names.len() > 1).map(|names| {
        let names = Vec::from_iter(names).join("` and `");
        format!("`{names}` differ only by case, and are separate classes")
    })
}

/// The features of a table that the first table lacks.
fn further_columns(first: &Data, other: &Data) -> Vec<String> {
    let Some((first, other)) = first.table().zip(other.table()) else { return Vec::new() };
    let names = other.column_names();
    let used = column_places(&names, &first.column_names()).unwrap_or_default();
    let used = HashSet::<_>::from_iter(used);
    let further = names.iter().enumerate().filter(|(place, _)| !used.contains(place));
    further.map(|(_, name)| format!("column `{name}` (not in the first table)")).collect()
}
