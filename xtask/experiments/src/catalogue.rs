//! The papers' data sets, as `catalogue.toml` declares them.

use anyhow::{Context, Result, ensure};
use chromarank::{Data, Matrix};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    #[serde(rename = "set")]
    pub(crate) sets: Vec<Set>,
}

/// Where a data set comes from, and how its paper prepared it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) cite: String,
    /// A tar or zip archive.
    pub(crate) url: Option<String>,
    pub(crate) checksum: Option<Checksum>,
    /// How to get it by hand.
    pub(crate) source: Option<String>,
    /// What the release looks like, in words.
    pub(crate) layout: String,
    /// A pattern for the end of each sample's path, in any case. It captures the `class`.
    pub(crate) files: Option<String>,
    /// Where the classes are, if not in the paths.
    pub(crate) lists: Option<Lists>,
    /// Each image is cut into squares of this side.
    pub(crate) tile: Option<usize>,
    #[serde(default)]
    pub(crate) grey: bool,
    /// The width of a set that is stored as a table.
    pub(crate) columns: Option<usize>,
    /// The counts as stored, before the next two fields apply.
    pub(crate) classes: usize,
    pub(crate) samples: usize,
    /// Classes whose names start with this become one class, and the rest another.
    pub(crate) against_the_rest: Option<String>,
    /// The size of each class in a balanced subset.
    pub(crate) per_class: Option<usize>,
    /// The set that this one replaces when that is missing.
    pub(crate) stands_in_for: Option<String>,
    /// Why results on it are only indicative.
    pub(crate) caveat: Option<String>,
}

/// A digest in hexadecimal.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Checksum {
    Md5(String),
    Sha1(String),
}

/// Text files with a header line, and then a numbered image and its class on each line.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lists {
    pub(crate) files: String,
    /// So many consecutive numbers are cut from one photograph, which labels unlisted images.
    pub(crate) run: usize,
}

impl Catalogue {
    /// The one in that file, or else the project's.
    pub(crate) fn load(file: Option<&Path>) -> Result<Self> {
        let Some(file) = file else {
            return Ok(toml::from_str(include_str!("../catalogue.toml"))?);
        };
        let read = || anyhow::Ok(toml::from_str(&std::fs::read_to_string(file)?)?);
        read().with_context(|| format!("cannot read the catalogue {}", file.display()))
    }

    pub(crate) fn get(&self, name: &str) -> Result<&Set> {
        self.sets.iter().find(|set| set.name == name).with_context(|| {
            let names: Vec<_> = self.sets.iter().map(|set| set.name.as_str()).collect();
            format!("there is no data set `{name}`; there are {}", names.join(", "))
        })
    }

    /// The sets that the papers used, without their stand-ins.
    pub(crate) fn originals(&self) -> impl Iterator<Item = &Set> {
        self.sets.iter().filter(|set| set.stands_in_for.is_none())
    }
}

impl Set {
    /// Its place in a data folder.
    pub(crate) fn path(&self, data: &Path) -> PathBuf {
        match self.columns {
            Some(_) => data.join("tables").join(format!("{}.csv", self.name)),
            None => data.join("textures").join(&self.name),
        }
    }

    /// Fails unless the data has the expected size.
    pub(crate) fn verify(&self, data: &Data) -> Result<()> {
        let size = |samples, classes, columns: Option<usize>| match columns {
            Some(columns) => format!("{samples} rows of {columns} values in {classes} classes"),
            None => format!("{samples} images in {classes} classes"),
        };
        let found = size(data.count(), members(data).len(), data.table().map(Matrix::width));
        let expected = size(self.samples, self.classes, self.columns);
        ensure!(found == expected, "found {found}, but {} has {expected}", self.title);
        Ok(())
    }

    /// What to do to get it.
    pub(crate) fn directions(&self) -> String {
        let fetch = format!("cargo xtask fetch {}", self.name);
        let import = |source| format!("{source}. `{fetch} --from PATH` imports {}", self.layout);
        match (&self.url, &self.source) {
            (Some(url), None) => format!("`{fetch}` downloads {url}"),
            (Some(url), Some(source)) => {
                format!("`{fetch}` downloads {url}. Or {}", import(source))
            }
            (None, source) => import(source.as_ref().unwrap_or(&self.cite)),
        }
    }
}

/// The samples of each class.
pub(crate) fn members<'d>(data: &'d Data) -> BTreeMap<&'d str, Vec<usize>> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (sample, label) in data.labels.iter().flatten().enumerate() {
        members.entry(label.as_str()).or_default().push(sample);
    }
    members
}
