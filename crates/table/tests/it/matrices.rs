use crate::support::sheets::{doubles, matlab, matlab_texts, npy};
use crate::support::{Folder, assert_refused, names, table, table_with};
use chromarank_file::Output;
use chromarank_table::{NpyWriter, TableOptions};

const BY_ROW: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
const BY_COLUMN: [f64; 6] = [1.0, 4.0, 2.0, 5.0, 3.0, 6.0];

#[test]
fn npy_reads_alike_in_any_order_and_type() {
    for bytes in [
        npy("<f8", false, "(2, 3)", &doubles(&BY_ROW)),
        npy("<f8", true, "(2, 3)", &doubles(&BY_COLUMN)),
        npy(">i2", false, "(2, 3)", &[0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6]),
    ] {
        let read = table(bytes).unwrap();
        assert_eq!((read.columns, read.values), (names("1 2 3"), BY_ROW.to_vec()));
    }
}

#[test]
fn npy_labels_come_from_a_column_or_another_file() {
    let (folder, matrix) = (Folder::new(), npy("<f8", false, "(2, 3)", &doubles(&BY_ROW)));
    let options = TableOptions { label_column: Some("2".into()), ..TableOptions::default() };
    let read = table_with(&matrix, &options).unwrap();
    assert_eq!((read.labels, read.values), (Some(names("2 5")), vec![1.0, 3.0, 4.0, 6.0]));
    for labels in [npy("|u1", false, "(2,)", &[7, 8]), npy("<U1", false, "(2,)", b"7\0\0\08\0\0\0")]
    {
        let options = TableOptions {
            label_sheet: Some(folder.file("y.npy", labels)),
            ..TableOptions::default()
        };
        assert_eq!(table_with(&matrix, &options).unwrap().labels, Some(names("7 8")));
    }
}

#[test]
fn matlab_labels_tell_which_way_the_samples_lie() {
    for matrix in [("X", 2, &BY_COLUMN[..]), ("X", 3, &BY_ROW[..])] {
        let read = table(matlab(&[matrix, ("Y", 2, &[-1.0, 1.0])])).unwrap();
        assert_eq!((read.labels, read.values), (Some(names("-1 1")), BY_ROW.to_vec()));
    }
}

#[test]
fn matlab_labels_may_be_text_beside_other_text() {
    let (note, labels) = (matlab_texts("note", &["draft"]), matlab_texts("labels", &["oak", "01"]));
    let read = table([matlab(&[("X", 2, &BY_COLUMN)]), note, labels].concat()).unwrap();
    assert_eq!((read.labels, read.values), (Some(names("oak 01")), BY_ROW.to_vec()));
}

#[test]
fn matrices_that_are_no_table_are_refused() {
    assert_refused(table(matlab(&[("A", 2, &BY_ROW), ("B", 2, &BY_ROW)])), &["`A`, `B`"]);
    assert_refused(table(matlab(&[("X", 2, &BY_ROW), ("y", 1, &[1.0; 4])])), &["4 values for 2"]);
    assert_refused(table("MATLAB 7.3 MAT-file"), &["save -v7"]);
    assert_refused(table(npy("|u1", false, "(1, 1, 1)", &[0])), &["shape [1, 1, 1]"]);
    assert_refused(table(npy("<c8", false, "(1, 1)", &[0; 8])), &["plain numbers"]);
    assert_refused(table(npy("<f8", false, "(2, 3)", &[0; 40])), &["cut short"]);
    assert_refused(table(npy("<f8", false, "(99999, 99999)", &[])), &["past the limit"]);
    assert_refused(
        table(npy("<f8", false, "(1, 2)", &doubles(&[1.0, f64::NAN]))),
        &["row 1, column 2"],
    );
}

#[test]
fn npy_rows_read_back() {
    let folder = Folder::new();
    let mut writer =
        NpyWriter::new(Output::create(folder.path("a.npy"), [""; 0]).unwrap()).unwrap();
    [[1u64, 2], [3, 4], [5, 6]].iter().for_each(|row| writer.write_row(row).unwrap());
    assert_refused(writer.write_row(&[7]), &["a.npy", "rows of 2"]);
    writer.finish().unwrap();
    let read = table(std::fs::read(folder.path("a.npy")).unwrap()).unwrap();
    assert_eq!((read.rows.len(), read.values), (3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
}
