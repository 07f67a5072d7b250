//! Folders and manifests as users bring them.

#[path = "../../file/tests/support/mod.rs"]
mod support;

use chromarank_io::{Data, Entry, GroupPattern, Result, TableOptions};
use std::path::Path;
use support::{Folder, assert_refused};

const PIXEL: &str = "P2 1 1 255 0";

fn folder_of(files: &[&str]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|name| _ = folder.file(name, PIXEL));
    folder
}

fn labelled(path: impl AsRef<Path>) -> Result<Data> {
    Data::labelled(path, &TableOptions::default())
}

fn entries(data: Data) -> Vec<Entry> {
    let Data::Images(entries) = data else { panic!("it was read as a table") };
    entries
}

#[test]
fn litter_is_ignored_and_every_image_is_listed_in_order() {
    let images = ["a b/1.png", "a b/2.BMP", "a b/deep/3.heic", "a b/no extension", "é/ü.tif"];
    let folder = folder_of(&images);
    for litter in
        [".DS_Store", "é/._x.png", "é/Thumbs.db", "README.txt", "__MACOSX/é/x.png", ".git/x.png"]
    {
        folder.file(litter, "litter");
    }
    let found = entries(labelled(folder.root()).unwrap());
    assert!(found.iter().map(|entry| &entry.relative).eq(images.map(Path::new)));
    assert!(
        found
            .iter()
            .map(|entry| entry.label.as_deref().unwrap())
            .eq(["a b", "a b", "a b", "a b", "é"])
    );
}

#[test]
fn no_image_or_class_is_dropped_silently() {
    let folder = folder_of(&["a/1.png", "loose.png"]);
    assert_refused(labelled(folder.root()), &["loose.png", "no class"]);
    assert!(!Data::inputs(&[folder.root()], &TableOptions::default()).unwrap().has_labels());
    let folder = folder_of(&["a/1.png", "b/notes.txt"]);
    assert_refused(labelled(folder.root()), &["class without images"]);
    assert_refused(labelled(folder.path("b")), &["holds no images"]);
    assert_refused(labelled(folder.path("c")), &["cannot be read"]);
}

#[test]
fn a_bad_file_among_inputs_is_listed_to_fail_alone() {
    let folder = folder_of(&["z.png"]);
    let paths = [folder.path("z.png"), folder.path("absent.png"), folder.file("a.doc", "text")];
    let found = entries(Data::inputs(&paths, &TableOptions::default()).unwrap());
    assert!(found.iter().map(|entry| &entry.path).eq(&paths));
}

#[test]
fn manifest_paths_are_relative_to_the_manifest() {
    let folder = folder_of(&["set/tiles/1.png"]);
    let text = "Path;Label;group;mask;age\ntiles\\1.png;01;7;m.png;61\n2.png;1;8;;45\n";
    let found = entries(labelled(folder.file("set/list.csv", text)).unwrap());
    let first = Entry {
        path: folder.path("set/tiles/1.png"),
        relative: "tiles/1.png".into(),
        label: Some("01".into()),
        group: Some("7".into()),
        mask: Some(folder.path("set/m.png")),
    };
    assert_eq!((&found[0], &found[1].mask), (&first, &None));
    assert_refused(
        labelled(folder.file("a.csv", "path,label\n1.png,x\n2.png,\n")),
        &["row 3 has no label"],
    );
    assert_refused(labelled(folder.file("b.csv", "path\n1.png\n")), &["has no labels"]);
}

#[test]
fn saved_features_are_a_table_even_beside_their_images() {
    let folder = folder_of(&["1.png"]);
    let text = "path,label,region,a,b,c,d,e,f,g,h,i,j\n1.png,x,4,0,1,2,3,4,5,6,7,8,9\n";
    let Data::Table(table) = labelled(folder.file("features.csv", text)).unwrap() else {
        panic!("it was read as a manifest")
    };
    assert_eq!((table.rows, table.columns), (names("1.png"), names("a b c d e f g h i j")));
}

#[test]
fn groups_are_the_first_capture_of_every_path() {
    let folder = folder_of(&["a/p1_x.png", "b/p2_x.png"]);
    let mut data = labelled(folder.root()).unwrap();
    assert_refused(data.set_groups(&"/(p1)_".parse().unwrap()), &["p2_x.png", "does not match"]);
    for (pattern, cause) in [("p1", "captures nothing"), ("(p", "unclosed")] {
        assert!(pattern.parse::<GroupPattern>().unwrap_err().to_string().contains(cause));
    }
    data.set_groups(&r"/(p\d)_x".parse().unwrap()).unwrap();
    assert!(entries(data).into_iter().map(|entry| entry.group.unwrap()).eq(["p1", "p2"]));
}

#[test]
fn masks_are_found_by_path_or_by_a_stem_that_is_unique() {
    let folder =
        folder_of(&["set/a/1.jpg", "set/b/1.jpg", "set/b/2.jpg", "masks/a/1.png", "masks/2.png"]);
    let mut data = labelled(folder.path("set")).unwrap();
    assert_refused(data.set_masks(folder.path("masks")), &["1.jpg", "has no mask"]);
    folder.file("masks/b/1.tif", PIXEL);
    data.set_masks(folder.path("masks")).unwrap();
    let masks =
        ["masks/a/1.png", "masks/b/1.tif", "masks/2.png"].map(|name| Some(folder.path(name)));
    assert!(entries(data).into_iter().map(|entry| entry.mask).eq(masks));
}

#[test]
fn a_mask_among_the_images_is_not_one_of_them() {
    let folder = folder_of(&["1.png", "mask.png"]);
    let mut data = Data::inputs(&[folder.root()], &TableOptions::default()).unwrap();
    data.set_masks(folder.path("mask.png")).unwrap();
    let found: Vec<_> = entries(data).into_iter().map(|entry| (entry.path, entry.mask)).collect();
    assert_eq!(found, [(folder.path("1.png"), Some(folder.path("mask.png")))]);
}

fn names(list: &str) -> Vec<String> {
    list.split(' ').map(String::from).collect()
}
