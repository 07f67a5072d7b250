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
    let Data::Images(entries, _) = data else { panic!("it was read as a table") };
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
    let text = "Path;Label;group;mask;age\ntiles\\1.png;01;7;m.png;61\n2.png;01;8;;45\n";
    let found = entries(labelled(folder.file("set/list.csv", text)).unwrap());
    let first = Entry {
        path: folder.path("set/tiles/1.png"),
        relative: "tiles/1.png".into(),
        label: Some("01".into()),
        group: Some("7".into()),
        mask: Some(folder.path("set/m.png")),
        label_mask: None,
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

#[test]
fn a_manifest_is_known_by_its_images_and_has_the_groups_of_a_table() {
    let folder = folder_of(&["1.png", "2.png", "3.png"]);
    for name in ["filename", "image", "Tile"] {
        let text = format!("age,{name},label,slide_id\n30,1.png,x,a\n41,2.png,x,a\n35,3.png,x,b\n");
        let listed = entries(labelled(folder.file("list.csv", text)).unwrap());
        assert_eq!(listed[1].path, folder.path("2.png"));
        assert_eq!(
            listed.into_iter().flat_map(|entry| entry.group).collect::<Vec<_>>(),
            names("a a b")
        );
    }
}

#[test]
fn the_parts_of_a_data_set_are_no_classes() {
    for files in [
        &["training_set/a/1.png", "test_set/a/2.png"][..],
        &["trainset/a/1.png", "holdout/a/2.png"],
        &["fold1/a/1.png", "fold2/a/2.png"],
        &["seg_train/a/1.png", "seg_test/a/2.png", "seg_pred/3.png"],
        &["train/good/1.png", "test/cut/2.png", "ground_truth/cut/2_mask.png"],
    ] {
        assert_refused(labelled(folder_of(files).root()), &["already divided"]);
    }
    assert!(labelled(folder_of(&["train/1.png", "bus/2.png", "test_tube/3.png"]).root()).is_ok());
}

#[test]
fn masks_and_overviews_beside_their_images_are_no_samples() {
    let folder = folder_of(&[
        "a/1.tif",
        "a/1.tif.ovr",
        "a/1_mask.png",
        "b/images/2.png",
        "b/masks/2.png",
        "b/face_mask.png",
    ]);
    let relative = |data| entries(data).into_iter().map(|it| it.relative).collect::<Vec<_>>();
    let expected = ["a/1.tif", "b/face_mask.png", "b/images/2.png"].map(Path::new);
    assert_eq!(relative(labelled(folder.root()).unwrap()), expected);

    for (files, samples) in [
        (&["a/img_1.png", "a/mask_1.png", "a/2.png", "a/2_cp_masks.png", "a/2_mask_1.png"][..], 2),
        (&["a/1.png", "b/2.png", "masks/1.png", "masks/2.png"], 2),
        (&["a/with_mask/1.png", "a/plain/1.png", "mask/1.png"], 3),
    ] {
        assert_eq!(entries(labelled(folder_of(files).root()).unwrap()).len(), samples, "{files:?}");
    }
    assert_refused(
        labelled(folder_of(&["images/a/1.png", "masks/a/1.png"]).root()),
        &["their masks"],
    );

    let folder = folder_of(&["a/1.png", "a/1_mask.png", "b/1.png", "b/1-Mask.png"]);
    let mut data = labelled(folder.root()).unwrap();
    data.set_masks(folder.root()).unwrap();
    let masks: Vec<_> = entries(data).into_iter().flat_map(|entry| entry.mask).collect();
    assert_eq!(masks, [folder.path("a/1_mask.png"), folder.path("b/1-Mask.png")]);
}

#[cfg(target_os = "linux")]
#[test]
fn classes_named_in_another_encoding_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    for name in [b"\xe4\xf3\xe1", b"\xe2\xff\xe7"] {
        let class = folder.root().join(std::ffi::OsStr::from_bytes(name));
        std::fs::create_dir(&class).unwrap();
        std::fs::write(class.join("1.png"), "").unwrap();
    }
    let listed = entries(labelled(folder.root()).unwrap());
    assert_ne!(listed[0].label, listed[1].label);
}

#[test]
fn label_masks_come_from_a_manifest_or_a_folder() {
    let folder = folder_of(&["i/1.png", "i/2.png", "i/3.png", "m/1_labels.png", "m/2.geojson"]);
    let masks = |data| Vec::from_iter(entries(data).into_iter().map(|it| (it.mask, it.label_mask)));
    let [one, two] = ["m/1_labels.png", "m/2.geojson"].map(|name| Some(folder.path(name)));
    for column in ["labels", "Label_Mask", "mask"] {
        let text = format!("path,{column}\ni/1.png,m/1_labels.png\ni/2.png,m/2.geojson\n");
        let found = masks(labelled(folder.file("list.csv", text)).unwrap());
        assert_eq!(found, [(None, one.clone()), (None, two.clone())], "{column}");
    }
    let both = folder.file("list.csv", "path,mask,labels\ni/1.png,m/1_labels.png,m/2.geojson\n");
    assert_eq!(masks(labelled(both).unwrap()), [(one.clone(), two.clone())]);

    let mut data = Data::inputs(&[folder.path("i")], &TableOptions::default()).unwrap();
    data.set_label_masks(folder.path("m")).unwrap();
    assert_eq!(masks(data.clone()), [(None, one), (None, two), (None, None)]);
    folder.file("other/9.png", "");
    assert_refused(data.set_label_masks(folder.path("other")), &["holds no mask", "1.png"]);
}
