use crate::{Desk, cells, workspace};
use chromarank::colour::{Depth, Range};
use chromarank::texture::synthetic::Material;

#[test]
fn a_model_names_what_it_knows_and_flags_what_it_does_not() {
    let desk = Desk::with_photos();
    desk.ok("train photos -o m.model");
    desk.image("new/a.png", &Material::Wood.picture(48, 48, 3));
    desk.image("new/b.png", &Material::Linen.picture(48, 48, 0));
    desk.write("new/c.png", "broken");
    let ran = desk.fails("predict m.model new --probabilities", 1, &["c.png"]);
    let rows = cells(&ran.out);
    assert_eq!(
        rows[0],
        ["path", "label", "confidence", "unknown", "novelty", "p(granite)", "p(moss)", "p(wood)"]
    );
    assert_eq!(
        [rows[1][1], rows[1][3], rows[2][3], rows[1][2]],
        ["wood", "false", "true", rows[1][7]]
    );
    assert!(desk.run("predict m.model photos").err.contains("accuracy 100.0% (18 of 18)"));
    assert_eq!(
        desk.json("inspect m.model")["classes"],
        serde_json::json!(["granite", "moss", "wood"])
    );
    assert!(desk.ok("inspect m.model").contains("covariance_s"));
}

#[test]
fn one_class_flags_what_differs_despite_a_stray_picture() {
    let desk = Desk::with_photos();
    (0..12).for_each(|i| {
        desk.image(&format!("good/ok/{i}.png"), &Material::Granite.picture(48, 48, i))
    });
    desk.image("good/ok/stray.png", &Material::Linen.picture(48, 48, 0));
    desk.ok("train good -o m.model");
    let out = desk.ok("predict m.model photos");
    assert!(
        cells(&out)[1..].iter().all(|row| (row[3] == "true") != row[0].contains("granite")),
        "{out}"
    );
}

#[test]
fn the_file_is_the_same_for_any_number_of_threads() {
    let desk = Desk::with_photos();
    for options in ["", "--lighting varied", "--window 24", "--descriptor lbp --classifier svm"] {
        desk.ok(&format!("train photos -o a.model --threads 1 {options}"));
        desk.ok(&format!("train photos -o b.model --threads 3 {options}"));
        assert!(desk.read("a.model") == desk.read("b.model"), "{options}");
    }
}

#[test]
fn other_depths_are_converted_only_where_that_is_clear() {
    let (desk, grey) =
        (Desk::new(), |material: Material, seed| material.picture(48, 48, seed).to_grey());
    for (material, i) in (0..5).flat_map(|i| [(Material::Marble, i), (Material::Twill, i)]) {
        desk.image(&format!("grey/{material}/{i}.png"), &grey(material, i));
    }
    desk.ok("train grey -o m.model");
    let words = |top| {
        grey(Material::Marble, 9).rescaled(Range::BYTE, Depth::U16, Range::new(0.0, top).unwrap())
    };
    desk.image("8.png", &grey(Material::Marble, 9));
    desk.image("rgb.png", &Material::Marble.picture(48, 48, 9));
    desk.image("16.png", &words(65535.0));
    desk.image("12.png", &words(4095.0));
    let answer =
        |input: &str| cells(&desk.ok(&format!("predict m.model {input}")))[1][1..].join(" ");
    for same in ["rgb.png", "16.png", "12.png --range 0,4095", "8.png --range 0,4095"] {
        assert_eq!(answer(same), answer("8.png"), "{same}");
    }
    for material in [Material::Marble, Material::Twill] {
        desk.image(&format!("colour/{material}/a.png"), &material.picture(48, 48, 2));
    }
    assert_eq!(desk.json("evaluate grey --test colour")["results"][0]["unknown"], 0.0);
    desk.fails("predict m.model 12.png", 1, &["12.png", "16-bit", "--range"]);
    desk.fails("predict m.model rgb.png --bands 1,2", 1, &["rgb.png", "2 band"]);
}

#[test]
fn columns_are_matched_by_name() {
    let desk = Desk::new();
    let rows: String = (0..12)
        .map(|i| format!("{},{},{}\n", ["001", "01"][i % 2], i % 2 * 40 + i, i * 7 % 5))
        .collect();
    desk.write("t.csv", format!("label,gene,noise\n{rows}"));
    desk.ok("train t.csv -o t.model");
    desk.write("swapped.csv", "noise,gene\n1,45\n2,3\n");
    let out = desk.ok("predict t.model swapped.csv");
    assert_eq!(
        cells(&out).iter().map(|row| [row[0], row[1]]).collect::<Vec<_>>(),
        [["row", "label"], ["1", "01"], ["2", "001"]]
    );
    assert_eq!(desk.json("inspect t.model")["importance"][0][0], "gene");
    desk.write("short.csv", "noise,other\n1,2\n");
    desk.fails("predict t.model short.csv", 1, &["gene"]);
}

/// Released models must keep opening, with the same answers, in every later version.
#[test]
fn models_of_version_1_keep_their_answers() {
    let (desk, fixtures) = (Desk::new(), workspace().join("fixtures/model"));
    let recorded = std::fs::read_to_string(fixtures.join("expected.txt")).unwrap();
    let runs: Vec<_> = recorded.split("$ chromarank ").skip(1).collect();
    assert!(runs.len() > 10);
    for (words, expected) in runs.into_iter().map(|run| run.split_once('\n').unwrap()) {
        let words = words.replace("OUTPUT", desk.path("labels.png").to_str().unwrap());
        let found = crate::Ran::of(desk.command(&words).current_dir(&fixtures)).out;
        let mut found = cells(&found);
        if words.starts_with("map") {
            // Later versions have more columns after those of version 1.
            found.iter_mut().for_each(|row| row.truncate(5));
        }
        let (found, expected) = (found.concat(), cells(expected).concat());
        assert_eq!(found.len(), expected.len(), "{words}");
        for (found, expected) in found.into_iter().zip(expected) {
            match found.parse::<f64>().ok().zip(expected.parse::<f64>().ok()) {
                Some((a, b)) => assert!((a - b).abs() < 1e-4 * b.max(1.0), "{words}: {a} {b}"),
                None => assert_eq!(found.replace('\\', "/"), expected, "{words}"),
            }
        }
    }
}

#[test]
fn a_column_of_row_numbers_is_no_feature() {
    let desk = Desk::new();
    let rows: String = (1..=12).map(|i| format!("{i},{},{}\n", i / 7, i * 7 % 5)).collect();
    desk.write("t.csv", format!("Nr,label,noise\n{rows}"));
    desk.ok("train t.csv -o t.model");
    assert_eq!(desk.json("inspect t.model")["input"]["columns"], serde_json::json!(["noise"]));
}
