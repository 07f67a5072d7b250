//! What the report says, whatever its medium.

use super::table::{Table, distinct, span, symbol};
use crate::reproduce::cell::{Cell, Cells, Paper, Status, TOLERANCE};
use crate::reproduce::conic::{DEGREES, GAMMAS, STRENGTHS};
use crate::reproduce::cost;
use crate::reproduce::data_sets::DataSets;
use crate::reproduce::marks::{Contest, tally};
use crate::reproduce::texture::OTHER_PROTOCOLS;
use strum::VariantArray;

pub(super) fn summary(cells: &Cells) -> String {
    let count = |&status: &Status| {
        let count = cells.0.iter().filter(|cell| cell.status() == status).count();
        format!("{} {status}: {count}", symbol(status))
    };
    format!(
        "Each cell has its status, the measured value, and the published one in brackets. An \
         accuracy is reproduced within {TOLERANCE} point of the published interval, and a count \
         when it is equal. Indicative cells rest on substitute data or settings. {}.",
        Status::VARIANTS.iter().map(count).collect::<Vec<_>>().join("; ")
    )
}

/// Table 2, by data set.
pub(super) fn columns(cells: &Cells) -> Vec<Vec<&Cell>> {
    cells.table(Paper::Texture, 2).chunk_by(|a, b| a.dataset == b.dataset).map(Vec::from).collect()
}

pub(super) fn tables(cells: &Cells, costs: Vec<Vec<String>>) -> Vec<Table> {
    let by_dataset = |cell: &Cell| [cell.dataset.clone(), cell.label()];
    let by_method = |cell: &Cell| [cell.label(), cell.dataset.clone()];
    let is_measured = |column: &Vec<&Cell>| column.iter().any(|cell| cell.measured.is_some());
    let (measured, missing): (Vec<_>, Vec<_>) = columns(cells).into_iter().partition(is_measured);
    let rivals = format!(
        "Leave-one-out accuracy in percent, averaged over all pairs of classes. The rivals are \
         optimistic: as in the paper, each is the best of a grid, chosen on the test results \
         (degrees {DEGREES:?}, gammas {GAMMAS:?}, strengths {STRENGTHS:?})."
    );
    let mut tables = vec![
        Table::of_cells(
            "Texture paper, Table 1",
            "Counted from the data.",
            &cells.table(Paper::Texture, 1),
            by_dataset,
        ),
        Table::of_cells(
            "Texture paper, Table 2",
            "Accuracy in percent of the L1 nearest neighbour, over 100 stratified halves. Cn is \
             invariant to rotations, and Dn to reflections too. Both opponent rows stand beside the paper's one.",
            &measured.concat(),
            by_method,
        ),
        Table::of_cells(
            "Texture paper, Table 2: sets not at hand",
            "Published values only.",
            &missing.concat(),
            by_method,
        ),
        contests(cells),
        cost_table(costs),
        Table::of_cells(
            "Texture paper, Table 3",
            "LBP on three total orders, under Table 2's protocol, and Table 2's best colour cell.",
            &cells.table(Paper::Texture, 3),
            by_dataset,
        ),
        Table::of_cells("Conic paper, Table 1", &rivals, &cells.table(Paper::Conic, 1), by_dataset),
    ];
    tables.retain(|table| table.rows.len() > 1);
    tables
}

fn contests(cells: &Cells) -> Table {
    let winner =
        |contest: &Contest| contest.winner().map_or("neither".into(), |side| side.to_string());
    let (mut rows, mut published, mut measured) = (vec![], vec![], vec![]);
    for column in columns(cells) {
        let Some(theirs) = Contest::new(&column, Cell::published) else { continue };
        let mut row = vec![column[0].dataset.clone(), winner(&theirs)];
        if let Some(ours) = Contest::new(&column, Cell::measured_interval) {
            let mark = column[0].measured.as_ref().and_then(|measured| measured.caveat.as_ref());
            row.push(winner(&ours) + mark.map_or("", |_| " (indicative)"));
            row.extend(
                [ours.grey, ours.colour]
                    .map(|(cell, interval)| format!("{} {}", cell.label(), span(interval))),
            );
            measured.push(ours);
        } else {
            row.extend([Status::NotAvailable.to_string(), String::new(), String::new()]);
        }
        published.push(theirs);
        rows.push(row);
    }
    let [published, measured] = [&published, &measured].map(|contests| {
        let [colour, grey, neither] = tally(contests);
        format!("colour {colour}, grey {grey}, neither {neither}")
    });
    let caption = format!(
        "A side wins when the interval of its best cell lies above the other's. Published: {published}. Measured, indicative sets included: {measured}."
    );
    let header = ["", "published", "measured", "best grey, measured", "best colour, measured"];
    Table::plain("Texture paper, Table 2: grey against colour", caption, &header, rows)
}

fn cost_table(costs: Vec<Vec<String>>) -> Table {
    let (side, machine) = (cost::SIDE, crate::meter::machine());
    let caption = format!(
        "One thread, on a generated {side} x {side} picture in memory; the fastest of several runs. {machine}"
    );
    let header = ["", "features", "megapixels a second"];
    Table::plain("Texture paper, Table 2: cost", caption, &header, costs)
}

/// Titled lists, none of them empty.
pub(super) fn lists(cells: &Cells, data_sets: &DataSets) -> Vec<(&'static str, Vec<String>)> {
    let caveats = cells.0.iter().filter_map(|cell| {
        let caveat = cell.measured.as_ref()?.caveat.as_ref()?;
        let subject = if caveat == OTHER_PROTOCOLS { "Table 3" } else { &cell.dataset };
        Some(format!("{subject}: {caveat}."))
    });
    let used =
        data_sets.loaded.iter().map(|loaded| format!("{}: {}.", loaded.set.title, loaded.set.cite));
    let missing = data_sets.missing().map(|set| format!("{}: {}", set.title, set.directions()));
    let mut lists = vec![
        ("Why cells are indicative", distinct(caveats)),
        ("Data used", used.collect()),
        ("Data missing, and how to get it", missing.collect()),
    ];
    lists.retain(|(_, items)| !items.is_empty());
    lists
}
