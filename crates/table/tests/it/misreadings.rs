//! Files that could be read wrongly without a word.

use crate::support::sheets::{matlab, matlab_sparse, xlsx};
use crate::support::{Folder, assert_refused, names, table, table_with};
use chromarank_table::TableOptions;
use std::io::Write;

fn model(columns: &str) -> TableOptions {
    TableOptions { columns: Some(names(columns)), ..TableOptions::default() }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn numeric_headings_are_names() {
    let (grid, row) = (model("900 902 904 906"), "0.4,0.1,0.3,0.2\n");
    let values = |header: &str| table_with(format!("{header}\n{row}"), &grid).map(|it| it.values);
    assert_eq!(values("900.0,902.0,904.0,906.0").unwrap(), [0.4, 0.1, 0.3, 0.2]);
    assert_eq!(values("906.0,900,9.04e2,902").unwrap(), [0.1, 0.2, 0.3, 0.4]);
    assert_refused(values("1401,1403,1405,1407"), &["no column `900`"]);
    assert_refused(values("906,900,904,77"), &["no column `902`"]);
    assert_eq!(table(format!("900,902.7,904.1,908\n{row}{row}")).unwrap().rows.len(), 2);
    // Rows that all rise are samples.
    assert_eq!(table("1,20,300,4000\n2,25,310,3900\n1,22,290,4100\n").unwrap().rows.len(), 3);
}

#[test]
fn only_a_side_without_names_goes_by_position() {
    for text in ["a,b,c\n5,6,7\n", "0,1,2\n5,6,7\n", "5,6,7\n", "id,3,1,2\ns,7,5,6\n"] {
        assert_eq!(table_with(text, &model("1 2 3")).unwrap().values, [5.0, 6.0, 7.0], "{text}");
    }
    assert_refused(table_with("id,2,3,4\ns,5,6,7\n", &model("1 2 3")), &["no column `1`"]);
}

#[test]
fn namesakes_are_matched_only_in_their_order() {
    let twice = model("1-Mar b 1-Mar");
    assert_eq!(table_with("1-Mar,z,b,1-Mar\n1,9,2,3\n", &twice).unwrap().values, [1.0, 2.0, 3.0]);
    assert_refused(table_with("b,1-Mar,1-Mar\n2,3,1\n", &twice), &["`1-Mar`", "told apart"]);
}

#[test]
fn a_note_beside_a_worksheet_moves_nothing() {
    let beside = |note| xlsx(&[("S", &format!("id,a,b\ns1,1,2,{note}\ns2,3,4,{note}\ns3,5,6"))]);
    let expected = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    assert_eq!(table(beside("checked")).unwrap().values, expected);
    assert_eq!(table_with(beside("0.5"), &model("a b")).unwrap().values, expected);
    assert_refused(table(beside("0.5")), &["column 4", "no name"]);
}

#[test]
fn published_gene_tables_have_only_their_samples() {
    let folder = Folder::new();
    let label_sheet = Some(folder.file("sheet.csv", "sample,label\ns2,y\ns1,x\ns3,y\n"));
    let joined = TableOptions { label_sheet, ..TableOptions::default() };
    for text in [
        "# Command: \"count\" \"-a\nGeneid\tChr\tStart\tLength\ts1\ts2\na\tchr1\t5\t700\t1\t2\nb\tchr2\t9\t90\t3\t4\n",
        "!Series\t\"A, B\"\n\n!Sample_title\t\"p\"\t\"q\"\n!begin\n\"ID_REF\"\t\"s1\"\t\"s2\"\n\"a\"\t1\t2\n\"b\"\t3\t4\n!end\n",
        "gene,Description,s1,s2\na,na,1,2\n# checked\nb,na,3,4\n",
    ] {
        for options in [&joined, &model("a b")] {
            let read = table_with(text, options).unwrap();
            assert_eq!(
                (read.rows, read.values),
                (names("s1 s2"), vec![1.0, 3.0, 2.0, 4.0]),
                "{text}"
            );
        }
    }
    let unused = table_with("gene,s1,s2\na,1,2\n", &joined).unwrap().provenance.set_aside;
    assert!(
        unused.iter().any(|note| note.starts_with("1 row(s) of the label sheet")),
        "{unused:?}"
    );
    assert_refused(
        table_with("id,a\ns.1,1\ns.2,2\n", &joined),
        &["none of its names", "`s2`", "`s.1`"],
    );
}

#[test]
fn a_sample_is_never_taken_for_a_comment_or_swallowed() {
    assert_eq!(table("#,label,a\n#1,x,1\n#2,y,2\n").unwrap().rows, ["#1", "#2"]);
    assert_eq!(table("label,a\n#ff0000,1\nred,2\n").unwrap().rows.len(), 2);
    assert_eq!(table("#SampleID,label,a\ns1,x,1\ns2,y,2\n").unwrap().rows, ["s1", "s2"]);
    assert_refused(table("id,label,a\ns1,x,1\n#s2,y,2\ns3,y,3\n"), &["row 3", "`#`"]);
    assert_refused(
        table("id\tlabel\ta\n\"5 in\tx\t1\nb\ty\t2\nc 6\"\tx\t3\n"),
        &["row 2", "swallows"],
    );
    assert_refused(table("label,a\nx,1\n\"y,2\nx,3\n"), &["row 3", "never closes"]);
}

#[test]
fn thousands_are_told_by_a_decimal_point_beside_them() {
    assert_eq!(
        table("a,b\n\"1,234\",2.5\n\"-12,345\",3\n").unwrap().values,
        [1234.0, 2.5, -12345.0, 3.0]
    );
    assert_eq!(table("a;b\n1.234;2,5\n").unwrap().values, [1234.0, 2.5]);
    assert_refused(table("a;b\n1,234;2.5\n"), &["mixes decimal marks"]);
}

#[test]
fn windows_encodings_and_gzip_give_the_same_table() {
    let western = (
        "label;Area µm²;T °C\nbénin;1;2\nmalin;3;4\n",
        &b"label;Area \xb5m\xb2;T \xb0C\nb\xe9nin;1;2\nmalin;3;4\n"[..],
    );
    let cyrillic = (
        "label,a\nнорма,1\nопухоль,2\n",
        &b"label,a\n\xed\xee\xf0\xec\xe0,1\n\xee\xef\xf3\xf5\xee\xeb\xfc,2\n"[..],
    );
    for (text, bytes) in [western, cyrillic] {
        for mut read in [table(bytes).unwrap(), table(gzip(bytes)).unwrap()] {
            assert!(read.provenance.notes.pop().unwrap().contains("windows-125"));
            assert_eq!(read, table(text).unwrap());
        }
    }
    let packed = gzip(western.1);
    assert_refused(table(&packed[..packed.len() - 9]), &["cut short"]);
}

#[test]
fn a_row_without_end_is_refused_after_unpacking() {
    assert_refused(table(gzip(&[b'1'; 1 << 20]).repeat(260)), &["past the limit"]);
}

#[test]
fn what_is_not_read_is_named() {
    assert_refused(table("% by hand\n@RELATION demo\n@attribute a numeric\n@data\n1\n"), &["ARFF"]);
    let others = matlab(&[("folds", 3, &[1.0; 6]), ("gnd", 3, &[1.0, 2.0, 1.0])]);
    assert_refused(table([others, matlab_sparse("fea", [3, 5])].concat()), &["`fea`", "sparse"]);
}

#[test]
fn a_band_of_headings_and_a_split_accent_change_nothing() {
    let banded = crate::support::sheets::merged_xlsx(
        "Info,,Values\nid,label,a,b,c,d,e\ns,x,1,2,3,4,5\nt,y,6,7,8,9,0",
        &["A1:B1", "C1:G1"],
    );
    assert_eq!(table(banded).unwrap().columns, names("a b c d e"));
    assert_eq!(
        table("label,a\ncaf\u{e9},1\ncafe\u{301},2\n").unwrap().labels,
        Some(names("café café"))
    );
}
