//! What a changed photograph does to the label and to `unknown`, and what other material does.

use super::harness::{Bench, Table, mean};
use super::sheet::{SHEETS, Sheet, predict};
use anyhow::Result;
use chromarank::texture::Descriptor;
use chromarank::{Lighting, Model, Options, Prediction};

/// Of each Outex surface, and those of them that are changed, counted from 1.
const TILES: usize = 20;
const CHANGED: [usize; 3] = [4, 10, 16];

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let Some(outex) = Sheet::open(bench, "outex13")? else { return Ok(Vec::new()) };
    let tile = |row: usize| row % TILES + 1;
    let is_known = |row: usize| outex.labels.indices()[row] % 4 != 3;
    let train = |wanted: &dyn Fn(usize) -> bool| {
        let rows = outex.rows(|row| is_known(row) && wanted(tile(row)));
        let varied = Options { lighting: Lighting::Varied, ..Options::default() };
        let quick = Options { texture: Descriptor::Quick.into(), ..Options::default() };
        let each = [Options::default(), varied, quick].map(|options| outex.train(&rows, &options));
        each.into_iter().collect::<Result<Vec<_>>>()
    };
    let header = |first| [first, "Default", "`--lighting varied`", "`quick`"];
    let mut changes = Table::new(
        "Outex-13 without every fourth class, trained on the odd tiles. Each cell is accuracy / share flagged unknown, in %, of tiles 4, 10 and 16 with one change.",
        &header("Change"),
    );
    let (models, rows) = (
        train(&|tile| tile % 2 == 1)?,
        outex.rows(|row| is_known(row) && CHANGED.contains(&tile(row))),
    );
    let mut flagged = vec![Vec::new(); models.len()];
    let mut sets = changed(bench, &outex.paths_of(&rows))?;
    sets.insert(0, ("none".into(), outex.paths_of(&rows)));
    for (name, paths) in sets {
        let mut cells = vec![name];
        for (model, flagged) in models.iter().zip(&mut flagged) {
            let [right, unknown, _] = outex.test(model, &rows, &paths)?;
            cells.push(format!("{:.1} / {:.1}", 100.0 * right, 100.0 * unknown));
            flagged.push(unknown);
        }
        changes.row(cells);
    }

    let mut unknown = Table::new("The share flagged unknown, in %.", &header("Pictures"));
    unknown.percentages(
        "The changed tiles above",
        flagged.iter().map(|all| mean(all[1..].iter().copied())),
    );
    let mut flag = |name: &str, models: &[Model], paths: Vec<String>| {
        let share = |model| Ok(mean(predict(model, &paths)?.iter().map(Prediction::unknown)));
        models
            .iter()
            .map(share)
            .collect::<Result<Vec<_>>>()
            .map(|all| unknown.percentages(name, all))
    };
    let paths = |wanted: &dyn Fn(usize) -> bool| outex.paths_of(&outex.rows(wanted));
    flag(
        "The even tiles of the withheld classes",
        &models,
        paths(&|row| !is_known(row) && tile(row) % 2 == 0),
    )?;
    let mut others = Vec::new();
    for (name, _) in &SHEETS[1..] {
        others.extend(Sheet::open(bench, name)?.into_iter().flat_map(|sheet| sheet.paths));
    }
    flag("All pictures of the other sheets", &models, others)?;
    let (models, is_far) = (train(&|tile| tile <= 10)?, |row| tile(row) > 10);
    flag(
        "Trained on tiles 1 to 10 instead: the other end of known surfaces",
        &models,
        paths(&|row| is_far(row) && is_known(row)),
    )?;
    flag(
        "The same: that end of the withheld classes",
        &models,
        paths(&|row| is_far(row) && !is_known(row)),
    )?;
    Ok(vec![changes, unknown])
}

/// Each change's name, and the paths of the changed pictures.
fn changed(bench: &Bench, paths: &[String]) -> Result<Vec<(String, Vec<String>)>> {
    let (list, folder) = (bench.work.join("paths.txt"), bench.work.join("changes"));
    std::fs::write(&list, paths.join("\n"))?;
    let mut changes = Vec::from_iter(bench.peer("changes", &[&list, &folder])?);
    changes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let files = |index: f64| {
        let file = |number| folder.join(format!("{index}/{number}.png")).display().to_string();
        (0..paths.len()).map(file).collect()
    };
    Ok(changes.into_iter().map(|(name, index)| (name, files(index))).collect())
}
