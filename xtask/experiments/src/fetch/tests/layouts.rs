//! Each release's layout, in small.

use super::{Files, pictures, small, tar, zip};
use crate::catalogue::{Set, members};
use crate::fetch::store::Store;
use chromarank::Data;
use std::path::Path;
use tempfile::tempdir;

/// The imported classes and their sizes.
fn import(set: &Set, from: &Path) -> anyhow::Result<String> {
    let folder = tempdir()?;
    Store::open(folder.path())?.import(set, from)?;
    let data = Data::labelled(set.path(folder.path()))?;
    let sizes =
        members(&data).into_iter().map(|(class, samples)| format!("{class}:{}", samples.len()));
    Ok(sizes.collect::<Vec<_>>().join(" "))
}

fn import_bytes(set: &Set, bytes: &[u8]) -> anyhow::Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    import(set, file.path())
}

#[test]
fn every_layout_gives_its_classes() {
    for (name, samples, files, classes) in [
        (
            "epistroma",
            3,
            "EpiStroma/Epithelium/1.png,EpiStroma/stroma_2.png,EpiStroma/epithelium_3.png",
            "epithelium:2 stroma:1",
        ),
        (
            "kth-tips",
            2,
            "KTH_TIPS/linen/44-scale_3_im_1_col.png,KTH_TIPS/cotton/46-scale_3_im_1_col.png,KTH_TIPS/README",
            "cotton:1 linen:1",
        ),
        (
            "kth-tips-grey",
            2,
            "KTH_TIPS/linen/44-scale_3_im_1_grey.png,KTH_TIPS/cotton/46-scale_3_im_1_grey.png",
            "cotton:1 linen:1",
        ),
        (
            "kth-tips2b",
            3,
            "KTH-TIPS2-b/wool/sample_a/a.png,KTH-TIPS2-b/wool/sample_d/d.png,KTH-TIPS2-b/cork/sample_b/b.png,KTH-TIPS2-b/cork/x.pdf",
            "cork:1 wool:2",
        ),
        (
            "kylberg-sintorn",
            12,
            "canesugar01-r000.png,canesugar01-r040.png,rice01-r000.png",
            "canesugar01:6 rice01:6",
        ),
        (
            "mondialmarmi",
            12,
            "AcquaMarina_A_00_01.bmp,AcquaMarina_A_10_01.bmp,AcquaMarina_B_00_02.bmp",
            "acquamarina_a:6 acquamarina_b:6",
        ),
        (
            "papsmear",
            2,
            "smear2005/New database pictures/normal_columnar/1-001.BMP,smear2005/New database pictures/normal_columnar/1-001-d.bmp,smear2005/New database pictures/light_dysplastic/2-001.BMP",
            "light_dysplastic:1 normal_columnar:1",
        ),
        (
            "plantleaves",
            2,
            "Leaves/c01_001_a_w01.png,Leaves/c20_001_a_w01.png,__MACOSX/._c01_001_a_w01.png",
            "c01:1 c20:1",
        ),
        ("rawfoot", 18, "0001-01.png,0001-46.png,0068-01.png", "0001:12 0068:6"),
        (
            "curet",
            2,
            "curetgrey/sample01/1.png,curetgrey/sample06/1.png,curetgrey/sample12/1.png",
            "sample06:1 sample12:1",
        ),
    ] {
        let files = pictures(&files.split(',').collect::<Vec<_>>());
        for archive in [tar(&files), zip(&files)] {
            assert_eq!(
                import_bytes(&small(name, 2, samples), &archive).unwrap(),
                classes,
                "{name}"
            );
        }
    }
}

#[test]
fn outex_takes_its_classes_from_the_lists_of_its_own_suite() {
    let suite = |number: u8, images: &[&str]| -> Files {
        let lists =
            [("000/train.txt", "1\r\n000000.bmp 0\r\n"), ("000/test.txt", "1\n000020.bmp 1\n")];
        let files = pictures(images)
            .into_iter()
            .chain(lists.map(|(name, text)| (name.into(), text.into())));
        files.map(|(name, bytes)| (format!("Outex_TC_000{number}/{name}"), bytes)).collect()
    };
    let images = ["images/000000.bmp", "images/000020.bmp", "images/000039.bmp"];
    let archive = zip(&[suite(13, &images[..2]), suite(14, &images)].concat());
    assert_eq!(import_bytes(&small("outex13", 2, 2), &archive).unwrap(), "c001:1 c002:1");
    assert_eq!(import_bytes(&small("outex14", 2, 3), &archive).unwrap(), "c001:1 c002:2");
}

#[test]
fn faces_and_tables_become_tables() {
    let face = |name: &str| (name.to_owned(), b"P5 3 2 255\nabcdef".to_vec());
    let set = Set { columns: Some(6), ..small("umist", 2, 2) };
    assert_eq!(
        import_bytes(&set, &tar(&vec![face("1a/face/0.pgm"), face("1b/0.pgm")])).unwrap(),
        "1a:1 1b:1"
    );
    let (set, table) =
        (Set { columns: Some(2), ..small("colon", 2, 2) }, b"label,a,b\nn,1,2\nt,3,4\n");
    assert_eq!(import_bytes(&set, table).unwrap(), "n:1 t:1");
    assert!(import_bytes(&small("colon", 2, 2), table).is_err());
}

#[test]
fn a_folder_of_classes_is_taken_as_it_is() {
    let folder = tempdir().unwrap();
    for (class, bytes) in pictures(&["a", "b"]) {
        std::fs::create_dir(folder.path().join(&class)).unwrap();
        std::fs::write(folder.path().join(class).join("1.png"), bytes).unwrap();
    }
    assert_eq!(import(&small("rawfoot", 2, 2), folder.path()).unwrap(), "a:1 b:1");
}
