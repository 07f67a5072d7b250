use crate::support::sheets::xlsx;
use crate::support::{Folder, assert_refused, names, table, table_with};
use chromarank_table::{CsvRows, Table, TableOptions};

const CLEAN: &str = "label,a,b,c\nx,1.5,-2,3000.25\ny,4,0.5,6\n";

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    let read = table(bytes).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    assert_eq!((read.columns, read.labels), (names("a b c"), Some(names("x y"))), "{shown}");
    assert_eq!(read.values, [1.5, -2.0, 3000.25, 4.0, 0.5, 6.0], "{shown}");
}

fn joined(matrix: &str, sheet: &str) -> chromarank_file::Result<Table> {
    let folder = Folder::new();
    let label_sheet = Some(folder.file("sheet.csv", sheet));
    table_with(matrix, &TableOptions { label_sheet, ..TableOptions::default() })
}

#[test]
fn spreadsheet_habits_give_the_clean_result() {
    assert_clean(CLEAN);
    assert_clean("label,a,b,c,Remarks\nx,1.5,-2,3000.25,checked\ny,4,0.5,6,\n");
    for separator in ["\t", ";", "|", ", ", " ", "   "] {
        assert_clean(CLEAN.replace(',', separator));
    }
    for ending in ["\r\n", "\r", "\n\n", ",,\n", "\n,,,\n"] {
        assert_clean(CLEAN.replace('\n', ending));
    }
    for start in ["\u{feff}", "Colon study\n\n", "Study 2, draft,,\n", "sep=,\n", "# by A, B, C\n"]
    {
        assert_clean(format!("{start}{CLEAN}"));
    }
    assert_clean(CLEAN.replace(',', ";").replace('.', ","));
    assert_clean("label;a;b;c\nx;1,5;\u{2212}2;3.000,25\ny;4;0,5;6\n");
    assert_clean("label,a,b,c\nx,1.5,-2,\"3,000.25\"\ny,4,.5,6E0");
    assert_clean(",,a,b,c,LABEL\n,0,1.5,-2,3000.25,x\n,1,4,0.5,6,y\n");
    assert_clean(
        "\u{feff}"
            .encode_utf16()
            .chain(CLEAN.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_clean(xlsx(&[("Data", &format!("Colon study\n\n{CLEAN}")), ("Notes", "By hand")]));
}

#[test]
fn an_id_column_names_the_rows_and_is_no_feature() {
    for (header, first, second) in
        [("ID,", "7", "8"), (",", "0", "1"), ("who,", "p", "q"), ("", "r", "s")]
    {
        let text = format!("{header}label,a,b,c\n{first},x,1.5,-2,3000.25\n{second},y,4,0.5,6\n");
        assert_clean(&text);
        assert_eq!(table(text).unwrap().rows, [first, second]);
    }
    assert_refused(table("label,a,b\nx,1,2,3\nx,4,5,6\n"), &["one cell fewer"]);
}

#[test]
fn labels_that_look_like_other_things_stay_distinct_text() {
    let labels = Some(names("001 01 NA 1-Mar"));
    assert_eq!(table("label,a\n001,1\n01,2\nNA,3\n1-Mar,4\n").unwrap().labels, labels);
    assert_eq!(
        table(xlsx(&[("S", "label,a\n'001,1\n'01,2\nNA,3\n1-Mar,4")])).unwrap().labels,
        labels
    );
}

#[test]
fn columns_may_be_named_for_their_part() {
    let options = TableOptions {
        label_column: Some("Tissue".into()),
        group_column: Some("donor".into()),
        id_column: Some("code".into()),
        ignore_columns: names("sex"),
        ..TableOptions::default()
    };
    let text = "a,tissue,donor,code,sex\n1,x,7,70,f\n2,y,7,71,f\n";
    let (labels, groups) = (Some(names("x y")), Some(names("7 7")));
    let read = table_with(text, &options).unwrap();
    assert_eq!((read.labels, read.groups, read.rows), (labels, groups, names("70 71")));
    assert_eq!((read.columns, read.values), (names("a"), vec![1.0, 2.0]));
    assert_refused(table(text), &["row 2", "`tissue`", "not a number"]);
    assert_refused(table_with(CLEAN, &options), &["no column `Tissue`"]);
}

#[test]
fn a_first_row_of_numbers_is_a_sample_unless_something_says_otherwise() {
    let bare = table("5,6,7\n8,9,10\n").unwrap();
    assert_eq!((bare.columns, bare.rows, bare.labels), (names("1 2 3"), names("1 2"), None));
    assert_eq!(table("0,1,2\n8,9,10\n").unwrap().values, [8.0, 9.0, 10.0]);
    assert_eq!(table("label,400,410\nx,1,2\n").unwrap().columns, ["400", "410"]);
    let options = TableOptions { label_column: Some("3".into()), ..TableOptions::default() };
    assert_eq!(table_with("5,6,x\n8,9,y\n", &options).unwrap().labels, Some(names("x y")));
}

#[test]
fn genes_in_rows_are_joined_to_a_sample_sheet_by_name() {
    let matrix = "gene,note,s1,s2\na,kinase,1.5,4\nb,,-2,0.5\nc,other,3000.25,6\n";
    let read = joined(matrix, "sample,group,label\ns2,p,y\ns1,p,x\n").unwrap();
    let (rows, groups) = (names("s1 s2"), Some(names("p p")));
    let provenance = read.provenance.clone();
    assert_eq!(read, Table { rows, groups, provenance, ..table(CLEAN).unwrap() });
    assert_refused(joined(matrix, "sample,label\ns1,x\nS2,y\n"), &["sheet.csv", "`s2`"]);
    assert_refused(joined(matrix, "sample,label\ns1,x\ns2,y\ns1,y\n"), &["row 4", "again"]);
    assert_eq!(table("label,x,y,x\na,1,2,3\nb,4,5,6\n").unwrap().labels, Some(names("x y x")));
    assert_clean("gene,s1,s2\nlabel,x,y\na,1.5,4\nb,-2,0.5\nc,3000.25,6\n");
}

#[test]
fn labels_go_by_order_only_if_they_name_no_samples() {
    assert_eq!(joined("5,6\n7,8\n", "label\nx\ny\n").unwrap().labels, Some(names("x y")));
    assert_eq!(joined("5,6\n7,8\n", "1\n0\n").unwrap().labels, Some(names("1 0")));
    assert_eq!(joined("5,6\n7,8\n", "kind\nx\ny\n").unwrap().labels, Some(names("x y")));
    assert_refused(joined("5,6\n7,8\n", "label\nx\n"), &["1 labels for 2 samples"]);
    assert_refused(joined("5,6\n7,8\n", "id,label\n2,x\n1,y\n"), &["names its samples"]);
}

#[test]
fn columns_at_prediction_are_matched_by_name() {
    let model = |list| TableOptions { columns: Some(names(list)), ..TableOptions::default() };
    let read = table_with("c,note,a,b\n3,fine,1,2\n6,,4,5\n", &model("a b c")).unwrap();
    assert_eq!((read.columns, read.values), (names("a b c"), vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    assert_eq!(table_with("gene,s1\nb,2\nz,9\na,1\n", &model("a b")).unwrap().values, [1.0, 2.0]);
    assert_refused(table_with("a,c\n1,3\n", &model("a b c")), &["sample.csv", "no column `b`"]);
    assert_refused(table_with("p,q\n1,3\n", &model("a b")), &["no column `a`"]);
    assert_refused(table_with("5,6\n", &model("a b c")), &["2 unnamed columns"]);
}

#[test]
fn a_missing_value_names_its_row_and_column_unless_it_is_allowed() {
    let impute = TableOptions { allow_missing: true, ..TableOptions::default() };
    for (missing, ending) in [("", "\n"), ("NA", "\r\n"), ("inf", "\n"), ("NaN", "\r")] {
        let text = format!("label,a,b\nx,1,2\ny,3,{missing}\nx,5,6\n").replace('\n', ending);
        assert_refused(table(&text), &["sample.csv", "row 3", "`b`", "missing"]);
        assert!(table_with(&text, &impute).unwrap().values[3].is_nan());
    }
    assert_refused(table("label,a\r\n\r\n\r\nx,NA\r\n"), &["row 4"]);
    assert_refused(table(xlsx(&[("S", "label,a,b\nx,1,2\ny,3")])), &["row 3", "`b`", "empty"]);
}

#[test]
fn what_could_be_misread_is_refused() {
    assert_refused(table("label,a\nx,\"1,234\"\ny,5\n"), &["`1,234`", "thousands"]);
    assert_refused(table("label;a\nx;1.234\ny;5\n"), &["`1.234`", "thousands"]);
    assert_refused(table("label;a;b\nx;1.23;0,5\n"), &["mixes decimal marks"]);
    assert_refused(table("label,a,b\nx,1,2\ny,3\n"), &["row 3 has 2 cells"]);
    assert_refused(table("label,a,b\nx,1,2\ny,3,4,5\n"), &["row 3 has 4 cells"]);
    assert_refused(table("label,a\nx,1\n,2\n"), &["row 3 has no label"]);
    assert_refused(table("label,a,label\nx,1,y\n"), &["several columns"]);
    assert_refused(table("sex,label,a\nf,x,1\nf,y,2\n"), &["`sex`", "not a number"]);
    assert_refused(table("label,a\nx,1\ny,2\nTotal,3\n"), &["row 4", "`Total`"]);
    assert_refused(table("label,a\n"), &["no numbers"]);
    assert_refused(table(""), &["empty"]);
}

#[test]
fn one_of_several_worksheets_must_be_chosen() {
    let book = xlsx(&[("Train", CLEAN), ("Test", "label,a\nz,9")]);
    assert_refused(table(&book), &["`Train`, `Test`"]);
    let options = TableOptions { sheet: Some("Test".into()), ..TableOptions::default() };
    assert_eq!(table_with(&book, &options).unwrap().values, [9.0]);
}

#[test]
fn what_we_write_is_inert_and_reads_back_exactly() {
    let texts = ["=1+1", "'=1", "@a", "-x", "+a,\"b\"", "-1", "<b>x</b>", "'tis", "a;=b"];
    let values = [0.1 + 0.2, -1e-300, 1e21, 0.0];
    let mut rows = CsvRows::default();
    rows.text("label").text("a").text("b").text("c").text("=d").end_row();
    texts.iter().for_each(|text| _ = rows.text(text).floats(values).end_row());
    let written = str::from_utf8(rows.as_ref()).unwrap();
    let starts: String = written.lines().skip(1).map(|line| &line[..1]).collect();
    assert_eq!(starts, "''''\"-<'\"");
    let read = table(&rows).unwrap();
    assert_eq!(
        (read.labels.unwrap(), read.columns),
        (texts.map(String::from).into(), names("a b c =d"))
    );
    assert_eq!(read.values, values.repeat(texts.len()));
}

#[test]
fn quoted_cells_may_be_long_and_span_lines() {
    let long = "a,\n".repeat(200) + "z";
    let read = table(format!("a,label,b,c\n1,\"{long}\",\"2\",3\n4,5\" disc,5,\"6\"")).unwrap();
    assert_eq!(read.labels.unwrap(), [&long, "5\" disc"]);
    assert_eq!(read.values, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}

#[test]
fn many_batches_keep_their_order() {
    let rows: String = (0..50_000).map(|row| format!("c{},{row}.25,{row}.75\n", row % 3)).collect();
    let read = table(format!("label,a,b\n{rows}")).unwrap();
    assert!(read.values.into_iter().eq((0..100_000).map(|half| f64::from(half) / 2.0 + 0.25)));
}
