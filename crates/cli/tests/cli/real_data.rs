//! Checks on the public data sets in `CHROMARANK_DATA`, where they are present.

use crate::{Desk, Ran, cells, workspace};
use std::path::PathBuf;

fn data(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("CHROMARANK_DATA").unwrap_or("../shared/data".into());
    let path = workspace().join(folder).join(name);
    if !path.exists() {
        eprintln!("not checked: {} is absent", path.display());
    }
    path.exists().then_some(path)
}

#[test]
fn counts_equal_those_of_an_independent_program() {
    let Some(expected) = data("../expected/counts.csv") else { return };
    let expected = std::fs::read_to_string(expected).unwrap();
    for row in &cells(&expected)[1..] {
        let mut command = Desk::new()
            .command(&format!("features --counts --descriptor {} --invariance {}", row[1], row[2]));
        let out = Ran::of(command.current_dir(data("").unwrap()).arg(row[0])).out;
        assert!(cells(&out)[1][1..].join(" ") == row[3], "{:?}", &row[..3]);
    }
}

#[test]
fn the_default_model_keeps_its_accuracy() {
    for (name, options, floor) in [
        ("outex13", "", 0.945),
        ("plantleaves", "", 0.925),
        ("plantleaves", r"--groups (c\d+_\d+)", 0.87),
    ] {
        let Some(folder) = data(&format!("textures/{name}")) else { continue };
        let desk = Desk::new();
        let out = Ran::of(
            desk.command(&format!("evaluate --protocol half --repeats 2 --json {options}"))
                .arg(folder),
        )
        .out;
        let result = &serde_json::from_str::<serde_json::Value>(&out).unwrap()["results"][0];
        let [accuracy, confidence] =
            ["accuracy", "mean_confidence"].map(|key| result[key].as_f64().unwrap());
        assert!(
            accuracy >= floor && (accuracy - confidence).abs() < 0.03,
            "{name} {options}: {accuracy} {confidence}"
        );
    }
}
