//! The texture paper's three tables.

use super::SEED;
use super::cell::{Cell, Cells, Measured, Paper, Value};
use super::data_sets::{DataSets, Loaded};
use super::marks::Side;
use crate::catalogue::members;
use anyhow::{Context, Result, bail};
use chromarank::eval::{Interval, Protocol};
use chromarank::texture::{Invariance, Settings};
use chromarank::{ClassifierKind, Data, Monitor, Options, Plan, evaluate};
use chromarank_cli::Bars;

/// The last column of Table 3: the best colour cell of Table 2.
const BEST: &str = "best-pots";

/// What a grey release can measure: every other descriptor needs the colours.
const ON_GREY: [&str; 2] = ["lbp", "ts"];

pub(super) const OTHER_PROTOCOLS: &str =
    "the published values are quoted from other papers, with their own settings";

pub(super) fn measure(cells: &mut Cells, data_sets: &DataSets, bars: &Bars) -> Result<()> {
    for mut cells in cells.by_dataset(Paper::Texture) {
        if let Some(loaded) = data_sets.get(&cells[0].dataset) {
            let title = &loaded.set.title;
            bars.note(format!("measuring {title}"));
            measure_set(&mut cells, loaded, bars)
                .with_context(|| format!("cannot measure {title}"))?;
        }
    }
    Ok(())
}

fn measure_set(cells: &mut [&mut Cell], loaded: &Loaded, bars: &Bars) -> Result<()> {
    let is_possible = |cell: &Cell| !loaded.set.grey || ON_GREY.contains(&cell.method.as_str());
    let runs = cells.iter_mut().filter(|cell| cell.invariance.is_some() && is_possible(cell));
    let mut runs: Vec<&mut Cell> = runs.map(|cell| &mut **cell).collect();
    classify(&mut runs, &loaded.data, loaded.caveat.as_deref(), bars)?;

    let colour = cells.iter().filter(|cell| Side::of(cell) == Some(Side::Colour));
    let best = colour
        .filter_map(|cell| Some(Measured { setting: Some(cell.label()), ..cell.measured.clone()? }))
        .max_by(|a, b| a.value.number().total_cmp(&b.value.number()));
    let sizes: Vec<_> = members(&loaded.data).values().map(Vec::len).collect();
    let counted = |count: Option<&usize>| Some(loaded.measured(Value::Count(*count?)));
    for cell in cells.iter_mut().filter(|cell| cell.invariance.is_none()) {
        cell.measured = match cell.method.as_str() {
            "classes" => counted(Some(&sizes.len())),
            "smallest-class" => counted(sizes.iter().min()),
            "largest-class" => counted(sizes.iter().max()),
            BEST => best.clone(),
            other => bail!("there is no method `{other}`"),
        };
    }
    Ok(())
}

/// Measures each cell's descriptor as the paper did: the nearest neighbour on 100 random halves.
pub(super) fn classify(
    cells: &mut [&mut Cell],
    data: &Data,
    caveat: Option<&str>,
    monitor: &dyn Monitor,
) -> Result<()> {
    for invariance in [Invariance::Rotation, Invariance::Dihedral] {
        let cells: Vec<_> =
            cells.iter_mut().filter(|cell| cell.invariance == Some(invariance)).collect();
        let plan = Plan {
            options: Options {
                texture: Settings { invariance, ..Settings::default() },
                // The paper splits pictures at random.
                split_copies: true,
                seed: SEED,
                ..Options::default()
            },
            descriptors: cells.iter().map(|cell| cell.method.parse()).collect::<Result<_, _>>()?,
            classifiers: vec![ClassifierKind::Nearest],
            protocol: Protocol::Half { repeats: 100 },
        };
        for (cell, result) in cells.into_iter().zip(evaluate(data, &plan, monitor)?.results) {
            let interval =
                Interval::from([result.interval.low, result.interval.high].map(|end| 100.0 * end));
            cell.measured = Some(Measured {
                value: Value::Accuracy(100.0 * result.metrics.accuracy, Some(interval)),
                caveat: caveat.or((cell.table == 3).then_some(OTHER_PROTOCOLS)).map(String::from),
                setting: None,
            });
        }
    }
    Ok(())
}
