//! Which columns are identifiers, and which of those keep rows together.

use crate::support::sheets::{matlab, matlab_cells, merged_xlsx};
use crate::support::{Folder, assert_refused, names, table, table_with};
use chromarank_table::{Table, TableOptions};
use std::collections::HashSet;

const ROWS: usize = 48;

type Column<'a> = (&'a str, &'a dyn Fn(usize) -> String);

/// Those columns, then a feature `f` and a label that the rows are sorted by.
fn csv(columns: &[Column]) -> String {
    let header: String = columns.iter().map(|(name, _)| format!("{name},")).collect();
    let row = |row| {
        let cells: String = columns.iter().map(|(_, cell)| cell(row) + ",").collect();
        format!("{cells}{}.5,c{}\n", row * 7 % 11, 2 * row / ROWS)
    };
    format!("{header}f,label\n{}", (0..ROWS).map(row).collect::<String>())
}

fn read(columns: &[Column]) -> Table {
    table(csv(columns)).unwrap()
}

fn groups(table: &Table) -> usize {
    table.groups.as_ref().map_or(table.rows.len(), |groups| HashSet::<_>::from_iter(groups).len())
}

fn people(row: usize) -> String {
    (101 + row / 4 * 3).to_string()
}

/// A fixed order that looks random.
fn shuffled(row: usize) -> usize {
    row * 29 % ROWS
}

/// Small whole numbers that follow no pattern.
fn counts(row: usize) -> String {
    (3 + row * row * row % 17 % 7).to_string()
}

#[test]
fn an_identifier_that_repeats_is_a_group_in_any_style() {
    for name in "patient,SubjectID,subjectid,participant_id,Subject No.,PATIENT #,id_patient,USUBJID,\
                 slide_id,Mouse,caseNumber,Leaf No,plot,donor-code,source image,tube_barcode,ID,group,record_id,ID Number,No.,\
                 Patient ID (anon),patient_id_1,PatientIDs,患者ID,subject.1,Patients"
        .split(',')
    {
        let orders: [&dyn Fn(usize) -> String; 3] =
            [&people, &|row| people(shuffled(row)), &|row| format!("P{}", people(row))];
        for order in orders {
            let read = read(&[("g", &counts), (name, order)]);
            assert_eq!((groups(&read), &read.columns), (12, &names("g f")), "{name}");
            assert_eq!(read.provenance.groups, [format!("column `{name}`")]);
        }
    }
}

#[test]
fn a_running_number_is_no_feature_wherever_it_stands() {
    let numbers: [fn(usize) -> usize; 6] = [
        |row| row,
        |row| 1001 + row + usize::from(row > 5),
        |row| 100 - row,
        |row| row % 24 + 1,
        |row| row / 24 * 100 + row,
        shuffled,
    ];
    for (case, number) in numbers.into_iter().enumerate() {
        let read = read(&[("g", &counts), ("X", &|row| number(row).to_string())]);
        assert_eq!((groups(&read), &read.columns), (ROWS, &names("g f")), "case {case}");
        assert!(read.provenance.set_aside[0].starts_with("column `X` (an identifier"));
    }
}

#[test]
fn a_measurement_is_no_identifier() {
    let columns: [Column; 18] = [
        ("dose", &|row| (row + 1).to_string()),
        ("level", &|row| (10 * row).to_string()),
        ("grade", &|row| (row / 8).to_string()),
        ("reads", &|row| (row * row / 3).to_string()),
        ("copy_number", &|row| (row / 12).to_string()),
        ("IDS", &counts),
        ("stage", &|row| (row % 12).to_string()),
        ("cell number", &|row| [100, 1000, 5000][row / 16].to_string()),
        ("pipe ID", &|row| format!("19.{row}1")),
        ("ID1", &counts),
        ("NOS2", &counts),
        ("NO", &counts),
        ("LIPID", &counts),
        ("run", &counts),
        ("leaf number", &counts),
        ("No. of cells", &counts),
        ("Refractive index", &|row| format!("1.{row}1")),
        ("ID", &|row| format!("0.{row}1")),
    ];
    let read = read(&columns);
    assert_eq!(
        (read.columns.len(), read.groups),
        (columns.len() + 1, None),
        "{:?}",
        read.provenance
    );
}

#[test]
fn what_restarts_or_renames_the_label_groups_nothing() {
    let visit: Column = ("visit_id", &|row| (row % 4).to_string());
    let arm: Column = ("group", &|row| format!("arm{}", 2 * row / ROWS));
    let lane: Column = ("group", &|row| format!("lane{}", row % 6));
    let slide: Column = ("slide", &|row| format!("s{}", row / 2));
    let (outer, inner): (Column, Column) = (("a_id", &people), ("b_id", visit.1));
    let patient: Column = ("patient", &people);
    for columns in
        [[visit, patient], [arm, patient], [lane, patient], [slide, patient], [inner, outer]]
    {
        assert_eq!(groups(&read(&columns)), 12, "{}", columns[0].0);
    }
    for alone in [visit, arm, ("class_id", arm.1), ("study_id", &|_| "7".into())] {
        let read = read(&[alone]);
        assert_eq!((read.groups, read.columns), (None, names("f")), "{}", alone.0);
    }
    assert_eq!(groups(&read(&[patient, ("litter_id", &|row| (row / 8).to_string())])), 6);
}

#[test]
fn what_the_user_or_a_model_names_wins() {
    let text = csv(&[
        ("SubjectID", &people),
        ("X", &|row| row.to_string()),
        ("bin", &|row| (row % 5).to_string()),
    ]);
    let with = |options| table_with(&text, &options).unwrap();
    let usual = TableOptions::default;
    assert_eq!(groups(&with(TableOptions { group_column: Some("bin".into()), ..usual() })), 5);
    assert_eq!(with(TableOptions { ignore_columns: names("subjectid"), ..usual() }).groups, None);
    assert_eq!(
        with(TableOptions { columns: Some(names("X SubjectID")), ..usual() }).values[..2],
        [0.0, 101.0]
    );
    let by_group = TableOptions { label_column: Some("Group".into()), ..usual() };
    let read = table_with("Sample,Group,a\ns1,x,1\ns2,x,2\ns3,y,3\n", &by_group).unwrap();
    assert_eq!((read.labels, read.groups), (Some(names("x x y")), None));
}

#[test]
fn every_layout_finds_the_same_groups() {
    let (folder, expected) = (Folder::new(), Some(names("7 7 8 9")));
    let sheet = "Run,sample,SubjectID,label\nr1,a,7,x\nr2,b,7,x\nr3,c,8,x\nr4,d,9,y\n";
    let joined = TableOptions {
        label_sheet: Some(folder.file("sheet.csv", sheet)),
        ..TableOptions::default()
    };
    assert_eq!(table_with("gene,r1,r2,r3,r4\ng,1,2,3,4\n", &joined).unwrap().groups, expected);
    let plain = matlab(&[("X", 4, &[0.5; 8]), ("y", 4, &[1.0, 1.0, 1.0, 2.0])]);
    for file in [
        "gene,r1,r2,r3,r4\nlabel,x,x,x,y\nSubjectID,7,7,8,9\ng,1,2,3,4\n".into(),
        "# group,g,label\n7,0.5,1\n7,0.1,1\n8,0.2,1\n9,0.3,2\n".into(),
        "# group g label\n7 0.5 1\n7 0.1 1\n8 0.2 1\n9 0.3 2\n".into(),
        merged_xlsx(
            "Title\npatient,g,label\n7,0.5,x\n,0.1,x\n8,0.2,x\n9,0.3,y",
            &["A1:C1", "A3:A4"],
        ),
        [plain.clone(), matlab_cells("subjects", &[&[7.0], &[7.0], &[8.0], &[9.0]])].concat(),
    ] {
        assert_eq!(table(file).unwrap().groups, expected);
    }
    let nested = matlab_cells("group", &[&[7.0, 7.0], &[8.0, 9.0]]);
    assert_refused(table([plain, nested].concat()), &["`group`", "not read"]);
}

#[test]
fn the_values_tell_which_of_two_identifiers_is_the_outer_one() {
    let session = |row: usize| (row % 4 + 1).to_string();
    for (outer, inner) in [("ID", "session"), ("group", "subject"), ("lesion_id", "image")] {
        assert_eq!(groups(&read(&[(inner, &session), (outer, &people)])), 12, "{outer}");
    }
    let batch: Column = ("batch", &|row| (row / 12).to_string());
    assert_eq!(groups(&read(&[batch, ("patient", &people)])), 12);
    assert_eq!(groups(&read(&[batch])), 4);
}

#[test]
fn identifiers_are_found_in_awkward_forms() {
    let merged = |row: usize| if row.is_multiple_of(4) { people(row) } else { String::new() };
    assert_eq!(groups(&read(&[("patient", &merged)])), 12);
    let uneven = |row: usize| (row / 24 * 10 + shuffled(row) % 7).to_string();
    assert_eq!(groups(&read(&[("plant", &uneven)])), 14);
    for name in ["Sl. No.", "Serial Number"] {
        assert_eq!(
            read(&[(name, &|row| (row * row + 10 * row).to_string())]).columns,
            ["f"],
            "{name}"
        );
    }
    let text = csv(&[("X", &|row| row.to_string()), ("patient", &people)]);
    let kept = TableOptions { feature_columns: names("x patient"), ..TableOptions::default() };
    assert_eq!(table_with(&text, &kept).unwrap().columns, names("X patient f"));
}

#[test]
fn subjects_of_any_name_are_known_by_labels_that_jump_about() {
    let read = |label: fn(usize) -> usize| {
        let rows =
            (0..60).map(|row| format!("{},{}.5,c{}\n", 101 + row / 3, row % 7, label(row / 3)));
        table(format!("Paciente,f,label\n{}", rows.collect::<String>())).unwrap()
    };
    assert_eq!(groups(&read(|subject| subject * subject % 7 % 2)), 20);
    assert_eq!(read(|level| level / 10).columns, names("Paciente f"));
}
