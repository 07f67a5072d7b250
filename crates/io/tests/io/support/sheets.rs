use std::io::{Cursor, Write};

pub(crate) fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

pub(crate) fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Named matrices of so many rows, with their values column by column.
pub(crate) fn matlab(variables: &[(&str, usize, &[f64])]) -> Vec<u8> {
    let words = |words: [usize; 2]| words.map(|word| (word as u32).to_le_bytes()).concat();
    let element = |kind, data: &[u8]| {
        let padding = vec![0; data.len().next_multiple_of(8) - data.len()];
        [&words([kind, data.len()]), data, &padding].concat()
    };
    let mut file = format!("{:124}\0\x01IM", "MATLAB 5.0 MAT-file").into_bytes();
    for &(name, rows, values) in variables {
        let (class, size) =
            (element(6, &words([6, 0])), element(5, &words([rows, values.len() / rows])));
        let parts = [class, size, element(1, name.as_bytes()), element(9, &doubles(values))];
        file.extend(element(14, &parts.concat()));
    }
    file
}

/// Named worksheets, each given as lines of cells between commas. A quote keeps a number as text.
pub(crate) fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        let stored = zip::write::SimpleFileOptions::default();
        zip.start_file(name, stored.compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATION}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (name, text) in sheets {
        list += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
        let rows: String = text.lines().zip(1..).map(|(line, row)| xlsx_row(line, row)).collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        add(&format!("xl/worksheets/{name}.xml"), sheet);
    }
    let book = link("book", "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", format!("<Relationships>{book}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{list}</sheets></workbook>"#),
    );
    zip.finish().unwrap().into_inner()
}

fn xlsx_row(line: &str, row: usize) -> String {
    let cell = |(text, column): (&str, char)| match text.parse::<f64>() {
        _ if text.is_empty() => String::new(),
        Ok(number) => format!(r#"<c r="{column}{row}"><v>{number}</v></c>"#),
        Err(_) => {
            let text = text.trim_start_matches('\'');
            format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#)
        }
    };
    format!(r#"<row r="{row}">{}</row>"#, line.split(',').zip('A'..).map(cell).collect::<String>())
}
