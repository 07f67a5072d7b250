use super::cell::{Cell, Cells, Measured, Paper, Status, Value};
use super::marks::{Contest, Side, tally};
use super::{DataSets, Report, measure};
use crate::catalogue::Catalogue;
use chromarank::io::png_bytes;
use chromarank::texture::synthetic::Material;
use std::fs;

#[test]
fn the_check_passes_only_when_every_known_cell_is_reproduced() {
    let check = |known: bool, percent: Option<f64>, caveat: Option<&str>| {
        let header = "paper,table,dataset,method,invariance,low,high,known";
        let mut cells = Cells::parse(&format!("{header}\ntexture,2,x,lbp,,70,71,{known}")).unwrap();
        let caveat = caveat.map(String::from);
        cells.0[0].measured = percent.map(|percent| Measured {
            value: Value::Accuracy(percent, None),
            caveat,
            setting: None,
        });
        cells.check().map_err(|error| error.to_string())
    };
    assert_eq!([69.0, 72.0].map(|percent| check(true, Some(percent), None)), [Ok(1), Ok(1)]);
    for (outcome, message) in [
        (check(true, Some(68.9), None), "differs"),
        (check(true, Some(72.1), None), "differs"),
        (check(true, Some(70.5), Some("other data")), "indicative"),
        (check(true, None, None), "not available"),
        (check(false, Some(70.5), None), "no cell"),
    ] {
        assert!(outcome.unwrap_err().contains(message));
    }
}

#[test]
fn the_published_intervals_give_the_papers_own_tally() {
    let cells = Cells::published().unwrap();
    let table = cells.table(Paper::Texture, 2);
    let columns = table.chunk_by(|a, b| a.dataset == b.dataset);
    let contests: Vec<_> =
        columns.map(|column| Contest::new(column, Cell::published).unwrap()).collect();
    assert_eq!(tally(&contests), [5, 1, 4]);
    assert_eq!(contests[5].winner(), Some(Side::Grey));
}

#[test]
fn generated_sets_fill_their_own_cells_and_no_others() {
    let (folder, catalogue) = (tempfile::tempdir().unwrap(), Catalogue::load(None).unwrap());
    for (class, material) in [
        ("curet/sample02", Material::Linen),
        ("curet/sample06", Material::Granite),
        ("curet/sample12", Material::Wood),
        ("papsmear/normal_columnar", Material::Moss),
        ("papsmear/light_dysplastic", Material::Twill),
        ("papsmear/severe_dysplastic", Material::Twill),
    ] {
        let class = folder.path().join("textures").join(class);
        fs::create_dir_all(&class).unwrap();
        for seed in 0..4 {
            fs::write(
                class.join(format!("{seed}.png")),
                png_bytes(&material.picture(24, 24, seed)).unwrap(),
            )
            .unwrap();
        }
    }
    let data_sets = DataSets::open(&catalogue, folder.path()).unwrap();
    let cells = measure(&data_sets).unwrap();
    for cell in &cells.0 {
        let at_hand =
            ["papsmear", "curet", "synthetic"].iter().any(|name| cell.dataset.starts_with(name));
        assert_eq!(
            cell.status(),
            if at_hand { Status::Indicative } else { Status::NotAvailable },
            "{cell:?}"
        );
    }
    assert!(cells.check().is_err());

    Report::new(cells, Vec::new(), &data_sets).unwrap().save(folder.path()).unwrap();
    let csv = fs::read_to_string(folder.path().join("results.csv")).unwrap();
    for row in [
        "texture,papsmear,classes,,2,2,2,indicative,1,",
        "texture,papsmear,largest-class,,204,204,8,indicative,1,",
        "texture,outex13,lbp,rotation,79.5,79.9,,not available,2,",
        "conic,curet-pair2,samples,,95,95,8,indicative,1,",
    ] {
        assert!(csv.contains(row), "{row}");
    }
}
