//! Holds the crates to the layers of `docs/architecture.md`.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use xtask::{capture, cargo};

/// Each crate, and all that it may depend on within the workspace.
const LAYERS: &[(&str, &[&str])] = &[
    ("colour", &[]),
    ("order", &["colour"]),
    ("pattern", &["colour", "order"]),
    ("texture", &["colour", "order", "pattern"]),
    ("duplicates", &["colour"]),
    ("regions", &["colour"]),
    ("learn", &[]),
    ("conic", &["learn"]),
    ("baselines", &["learn"]),
    ("segment", &["colour", "texture", "learn"]),
    ("anomaly", &["colour", "texture", "learn"]),
    ("eval", &["learn"]),
    ("file", &[]),
    ("raster", &["colour", "file"]),
    ("table", &["file"]),
    ("io", &["file", "raster", "table"]),
    (
        "chromarank",
        &[
            "colour",
            "texture",
            "duplicates",
            "regions",
            "learn",
            "conic",
            "baselines",
            "segment",
            "anomaly",
            "eval",
            "io",
        ],
    ),
    ("cli", &["chromarank"]),
    ("python", &["chromarank", "cli"]),
];

/// Outside libraries that only one layer may need. Others may offer them as optional features.
const CONFINED: [(&str, &str); 5] = [
    ("image", "raster"),
    ("csv", "table"),
    ("clap", "cli"),
    ("indicatif", "cli"),
    ("pyo3", "python"),
];

pub(crate) fn check() -> Result<()> {
    let metadata: Value =
        serde_json::from_str(&capture(&mut cargo("metadata --format-version 1 --no-deps"))?)?;
    let name = |item: &Value| item["name"].as_str().context("no name").map(String::from);
    for package in metadata["packages"].as_array().context("no packages")? {
        for dependency in package["dependencies"].as_array().context("no dependencies")? {
            let (user, used) = (name(package)?, name(dependency)?);
            let is_interop = dependency["optional"] == true && folder(&used).is_none();
            // Dependencies of tests and build scripts have a kind.
            if dependency["kind"].is_null() && !is_interop && !allows(&user, &used) {
                bail!("{user} must not depend on {used}; see docs/architecture.md");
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
    assert!(allows("chromarank-conic", "chromarank-learn") && allows("chromarank-raster", "image"));
    assert!(!allows("chromarank-order", "chromarank-pattern"));
    assert!(!allows("chromarank-conic", "image") && !allows("chromarank-new", "chromarank-io"));
}
