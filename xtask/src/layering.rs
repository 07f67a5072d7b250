//! Holds the crates to the layers of `docs/architecture.md`.

use crate::shell::{capture, cargo};
use anyhow::{Result, bail};
use serde::Deserialize;

/// Each crate, and all that it may depend on within the workspace.
const LAYERS: [(&str, &[&str]); 12] = [
    ("colour", &[]),
    ("order", &["colour"]),
    ("pattern", &["colour", "order"]),
    ("texture", &["colour", "order", "pattern"]),
    ("learn", &[]),
    ("conic", &["learn"]),
    ("baselines", &["learn"]),
    ("eval", &["learn"]),
    ("io", &["colour"]),
    ("chromarank", &["colour", "texture", "learn", "conic", "baselines", "eval", "io"]),
    ("cli", &["chromarank"]),
    ("python", &["chromarank", "cli"]),
];

/// Outside libraries that only one layer may use.
const CONFINED: [(&str, &str); 5] =
    [("image", "io"), ("csv", "io"), ("clap", "cli"), ("indicatif", "cli"), ("pyo3", "python")];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `None` unless it is only for tests or build scripts.
    kind: Option<String>,
}

pub(crate) fn check() -> Result<()> {
    let metadata: Metadata =
        serde_json::from_str(&capture(&mut cargo("metadata --format-version 1 --no-deps"))?)?;
    for package in &metadata.packages {
        for dependency in package.dependencies.iter().filter(|dependency| dependency.kind.is_none())
        {
            if !allows(&package.name, &dependency.name) {
                bail!(
                    "{} must not depend on {}; see docs/architecture.md",
                    package.name,
                    dependency.name
                );
            }
        }
    }
    Ok(())
}

/// The folder of one of our crates.
fn folder(package: &str) -> Option<&str> {
    package.strip_prefix("chromarank-").or((package == "chromarank").then_some(package))
}

fn allows(package: &str, dependency: &str) -> bool {
    let Some(user) = folder(package) else { return true };
    match folder(dependency) {
        Some(used) => LAYERS.iter().any(|(layer, below)| *layer == user && below.contains(&used)),
        None => CONFINED.iter().all(|(library, layer)| *library != dependency || *layer == user),
    }
}

#[test]
fn upward_and_stray_dependencies_are_refused() {
    assert!(allows("chromarank-conic", "chromarank-learn") && allows("chromarank-io", "image"));
    assert!(!allows("chromarank-order", "chromarank-pattern"));
    assert!(!allows("chromarank-conic", "image") && !allows("chromarank-new", "chromarank-io"));
}
