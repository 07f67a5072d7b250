use crate::Desk;
use chromarank::texture::synthetic::Material;

#[test]
fn results_come_in_the_order_asked() {
    let report = Desk::with_photos().json("evaluate photos --descriptor ts,default --classifier nearest,default --protocol half --repeats 5");
    assert_eq!([&report["samples"], &report["classes"], &report["splits"]], [18, 3, 5]);
    let results = report["results"].as_array().unwrap();
    let methods: Vec<_> = results
        .iter()
        .map(|result| format!("{} {}", result["descriptor"], result["classifier"]).replace('"', ""))
        .collect();
    assert_eq!(methods, ["ts nearest", "ts conic", "default nearest", "default conic"]);
    assert_eq!(results[3]["accuracy"], 1.0);
    assert!(results[3]["new_sample_interval"][0].as_f64() < results[3]["interval"][0].as_f64());
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let desk = Desk::with_photos();
    let words = "evaluate photos --descriptor lbp,default --classifier nearest,conic,svm --seed 3";
    assert_eq!(
        desk.json(&format!("{words} --threads 1")),
        desk.json(&format!("{words} --threads 3"))
    );
}

/// Twenty patients of four near-identical tiles, with labels that mean nothing.
#[test]
fn groups_stop_a_leak() {
    let desk = Desk::new();
    for (patient, tile) in (0..20).flat_map(|patient| (0..4).map(move |tile| (patient, tile))) {
        let image = Material::Granite.picture(36, 32, patient).crop(chromarank::colour::Rect {
            x: tile,
            y: 0,
            width: 32,
            height: 32,
        });
        desk.image(&format!("tiles/{}/p{patient}_{tile}.png", patient % 2), &image);
    }
    let accuracy = |words| desk.json(words)["results"][0]["accuracy"].as_f64().unwrap();
    assert!(accuracy("evaluate tiles --classifier nearest --split-copies") > 0.95);
    assert!(accuracy(r"evaluate tiles --split-copies --repeats 4 --groups p(\d+)_") < 0.7);
    desk.fails(r"evaluate tiles --groups tiles.(\d)", 1, &["class"]);
}

/// Each picture is filed under two visits in a row, so the copies link all visits in a chain.
#[test]
fn named_groups_stand_where_copies_would_join_them_all() {
    let desk = Desk::new();
    let mut manifest = String::from("path,label,group\n");
    for (class, material) in [("stone", Material::Granite), ("wood", Material::Wood)] {
        for (seed, visit) in (0..5).flat_map(|seed| [(seed, seed), (seed, seed + 1)]) {
            let (x, width, height) = ((visit - seed) as usize, 64, 64);
            let rect = chromarank::colour::Rect { x, y: 0, width, height };
            let path = format!("tiles/{class}/v{visit}_{seed}.png");
            desk.image(&path, &material.picture(65, 64, seed).crop(rect));
            manifest += &format!("{path},{class},v{visit}\n");
        }
    }
    desk.write("list.csv", manifest);
    for words in [r"evaluate tiles --groups v(\d)_", "evaluate list.csv --group-column group"] {
        let ran = desk.run(words);
        assert!(ran.out.contains("in 6 groups") && ran.err.contains("across the groups"));
    }
    desk.fails("evaluate list.csv", 1, &["`group`", "near copies"]);
}

#[test]
fn a_fixed_test_set_is_scored_and_its_leaks_are_told() {
    let desk = Desk::with_photos();
    desk.image("test/wood/new.png", &Material::Wood.picture(48, 48, 50));
    desk.write("test/moss/copy.png", desk.read("photos/moss/0.png"));
    let ran = desk.run("evaluate photos --test test --json");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        report["results"][0]["confusion"],
        serde_json::json!([[0, 0, 0], [0, 1, 0], [0, 0, 1]])
    );
    assert!(ran.err.contains("copies of training samples"));
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::with_photos();
    let rows: String = (0..6)
        .map(|i| {
            format!(
                "photos/wood/{i}.png,{0}\nphotos/moss/{i}.png,{0}\n",
                ["<b>x</b>", "=1+1"][i % 2]
            )
        })
        .collect();
    desk.write("list.csv", format!("path,label\n{rows}"));
    desk.ok("evaluate list.csv --folds 3 --report page.html");
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    assert!(
        !page.contains("<b>x") && page.contains("&#60;b&#62;x") && page.contains("data:image/png")
    );
    desk.ok("train list.csv -o m.model");
    assert!(!desk.ok("predict m.model photos --probabilities").contains(",=1+1"));
}

#[test]
fn missing_values_are_refused_or_imputed() {
    let desk = Desk::new();
    let rows: String = (0..20)
        .map(|i| {
            format!(
                "{},{},{}\n",
                i % 2,
                if i == 7 { "NA".into() } else { i.to_string() },
                i % 2 * 50 + i
            )
        })
        .collect();
    desk.write("t.csv", format!("label,a,b\n{rows}"));
    desk.fails("evaluate t.csv", 1, &["NA", "--impute"]);
    assert_eq!(desk.json("evaluate t.csv --impute")["results"][0]["accuracy"], 1.0);
    desk.ok("train t.csv --impute -o t.model");
    desk.write("new.csv", "b,a\n60,\n");
    assert_eq!(crate::cells(&desk.ok("predict t.model new.csv"))[1][1], "1");
}

#[test]
fn the_demo_says_that_it_is_synthetic_and_flags_its_stranger() {
    let desk = Desk::new();
    let out = desk.ok("demo -o d");
    assert!(out.contains("synthetic") && desk.path("d/report.html").exists());
    assert!(
        out.lines().any(|line| line.contains("stranger.png") && line.ends_with("true")),
        "{out}"
    );
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    let desk = Desk::with_photos();
    desk.fails("evaluate photos --group-column patient", 1, &["is a folder", "--groups"]);
    desk.fails("evaluate photos --classifier nearest --kernel rbf", 2, &["--kernel"]);
    desk.fails("evaluate photos --groups leaf", 2, &["captures nothing"]);
    desk.fails("evaluate a.csv --test b.csv --label-sheet c.csv", 2, &["--label-sheet"]);
    for part in ["train", "test"] {
        desk.write(&format!("set/{part}/moss/0.png"), desk.read("photos/moss/0.png"));
    }
    desk.fails("evaluate set", 1, &["already divided"]);
}

#[test]
fn rows_of_one_patient_stay_together() {
    let desk = Desk::with_photos();
    let rows = (0..20).map(|i| format!("s{i},{},{},{}\n", i / 2, i / 2 % 2, i * i));
    desk.write(
        "table.csv",
        ["id,Patient ID,label,x\n".into()].into_iter().chain(rows).collect::<String>(),
    );
    assert_eq!(desk.json("evaluate table.csv")["units"], 10);
    let rows = (0..12).map(|i| {
        let class = ["moss", "wood"][i / 6];
        format!("photos/{class}/{}.png,{class},p{}\n", i % 6, i / 2)
    });
    desk.write(
        "list.csv",
        ["path,label,patient\n".into()].into_iter().chain(rows).collect::<String>(),
    );
    assert_eq!(desk.json("evaluate list.csv")["units"], 6);
    assert_eq!(desk.json("evaluate list.csv --ignore-columns patient")["units"], 12);
    desk.write(
        "few.csv",
        "path,class\nphotos/moss/0.png,moss\nphotos/wood/0.png,wood\nphotos/granite/0.png,granite",
    );
    assert_eq!(desk.json("evaluate few.csv --label-column class --test photos")["samples"], 21);

    let sheet = |header: &str, row: fn(usize) -> String| {
        [header.into()].into_iter().chain((0..20).map(row)).collect::<Vec<_>>().join("\n")
    };
    desk.write("bare.csv", sheet("id,x", |i| format!("s{i},{i}.5")));
    desk.write("labels.csv", sheet("id,patient,label", |i| format!("s{i},{},{}", i / 2, i / 10)));
    assert_eq!(desk.json("evaluate bare.csv --label-sheet labels.csv")["units"], 10);
    desk.write("faces.csv", sheet("sex,subject,x", |i| format!("{},{},{i}.5", i % 2, i / 10)));
    assert_eq!(desk.json("evaluate faces.csv --label-column subject")["units"], 20);
    desk.write("same.csv", sheet("subject,label,x", |i| format!("maths,{},{i}.5", i / 10)));
    desk.fails("evaluate same.csv", 1, &["one group", "`subject`"]);
}

#[test]
fn an_open_quote_loses_no_rows() {
    let desk = Desk::new();
    for end in ["", "\n"] {
        desk.write("open.csv", format!("label,x,notes\na,1,\nb,2,\"big\na,3,\nb,4,{end}"));
        desk.fails("train open.csv -o m", 1, &["row 3", "never closes"]);
        desk.write("closed.csv", format!("label,x,notes\na,1,\nb,2,\"big\none\"{end}"));
        assert!(desk.run("train closed.csv -o m").err.contains("2 samples"));
    }
}
