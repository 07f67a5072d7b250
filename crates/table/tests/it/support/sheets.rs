use std::io::{Cursor, Write};

pub(crate) fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

pub(crate) fn doubles(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn words(words: [usize; 2]) -> Vec<u8> {
    words.map(|word| (word as u32).to_le_bytes()).concat()
}

fn element(kind: usize, data: &[u8]) -> Vec<u8> {
    let padding = vec![0; data.len().next_multiple_of(8) - data.len()];
    [&words([kind, data.len()]), data, &padding].concat()
}

fn variable(name: &str, class: usize, size: [usize; 2], body: Vec<u8>) -> Vec<u8> {
    let (class, size) = (element(6, &words([class, 0])), element(5, &words(size)));
    element(14, &[class, size, element(1, name.as_bytes()), body].concat())
}

/// Named matrices of so many rows, with their values column by column.
pub(crate) fn matlab(variables: &[(&str, usize, &[f64])]) -> Vec<u8> {
    let mut file = format!("{:124}\0\x01IM", "MATLAB 5.0 MAT-file").into_bytes();
    for &(name, rows, values) in variables {
        file.extend(variable(name, 6, [rows, values.len() / rows], element(9, &doubles(values))));
    }
    file
}

/// A compressed cell array of text, to append to a MATLAB file.
pub(crate) fn matlab_texts(name: &str, texts: &[&str]) -> Vec<u8> {
    let cell = |text: &&str| variable("", 4, [1, text.len()], element(16, text.as_bytes()));
    let cells = variable(name, 1, [texts.len(), 1], texts.iter().flat_map(cell).collect());
    let coded = super::deflate(&cells);
    [words([15, coded.len()]), coded].concat()
}

/// A cell array of rows of numbers, to append likewise.
pub(crate) fn matlab_cells(name: &str, rows: &[&[f64]]) -> Vec<u8> {
    let cell = |row: &&[f64]| variable("", 6, [1, row.len()], element(9, &doubles(row)));
    variable(name, 1, [1, rows.len()], rows.iter().flat_map(cell).collect())
}

pub(crate) fn matlab_sparse(name: &str, size: [usize; 2]) -> Vec<u8> {
    variable(name, 5, size, Vec::new())
}

/// Named worksheets, each given as lines of cells between commas. A quote keeps a number as text.
pub(crate) fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    workbook(sheets, "")
}

/// One worksheet, in which ranges such as `A2:A3` are merged.
pub(crate) fn merged_xlsx(text: &str, ranges: &[&str]) -> Vec<u8> {
    let ranges: String = ranges.iter().map(|it| format!(r#"<mergeCell ref="{it}"/>"#)).collect();
    workbook(&[("S", text)], &format!("<mergeCells>{ranges}</mergeCells>"))
}

fn workbook(sheets: &[(&str, &str)], more: &str) -> Vec<u8> {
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
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData>{more}</worksheet>");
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
