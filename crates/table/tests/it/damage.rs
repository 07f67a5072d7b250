//! Cut and altered bytes give a result or an error, never a panic.

use crate::support::Folder;
use crate::support::damage::{config, damaged};
use crate::support::sheets::{doubles, matlab, npy, xlsx};
use chromarank_table::{Table, TableOptions};
use proptest::prelude::*;

fn tables() -> Vec<Vec<u8>> {
    vec![
        "Title\nid;label;a;b\n\"s 1\";'=x;1,5;\u{2212}1.000,5\r\ns2;y;NA;2\n".into(),
        "gene,s1,s2\nlabel,x,y\na,1.5,4\nb,-2,0.5\n".into(),
        "a b\nr1 1 2\nr2 3 4\n".into(),
        "path,label,mask\n1.png,x,m.png\n2.png,y,\n".into(),
        npy("<f8", true, "(2, 2)", &doubles(&[1.0; 4])),
        npy("<U1", false, "(2,)", b"a\0\0\0b\0\0\0"),
        matlab(&[("X", 2, &[1.0; 6]), ("y", 2, &[1.0, 2.0])]),
        xlsx(&[("S", "label,a\nx,1\ny,2")]),
    ]
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_table_is_read_or_named(bytes in damaged(tables()), [turned, joined, model] in any::<[bool; 3]>()) {
        let folder = Folder::new();
        let path = folder.file("sample.csv", bytes);
        let options = TableOptions {
            samples_in_columns: turned,
            label_sheet: joined.then(|| path.clone()),
            columns: model.then(|| vec!["b".into(), "a".into()]),
            allow_missing: true,
            ..TableOptions::default()
        };
        match Table::read(&path, &options) {
            Err(error) => prop_assert_eq!(error.path, path),
            Ok(table) => {
                prop_assert_eq!(table.values.len(), table.rows.len() * table.columns.len());
                prop_assert!(table.labels.is_none_or(|labels| labels.len() == table.rows.len()));
            }
        }
    }
}
