//! `train` and `evaluate` with several sources.

use crate::{Desk, cells};
use chromarank::colour::Image;
use chromarank::texture::synthetic::Material;
use serde_json::Value;

/// Besides `photos`, `new/wood/<n>.png` and `loose/<n>.png` of moss, which `extra.csv` lists.
fn with_more() -> Desk {
    let desk = Desk::with_photos();
    for i in 0..2 {
        desk.image(&format!("new/wood/{i}.png"), &Material::Wood.picture(48, 48, 20 + i));
        desk.image(&format!("loose/{i}.png"), &Material::Moss.picture(48, 48, 30 + i));
    }
    desk.write("extra.csv", "path,label\nloose/0.png,moss\nloose/1.png,moss\n");
    desk
}

fn evaluate(desk: &Desk, words: &str) -> Value {
    desk.json(&format!("evaluate {words} --classifier nearest --folds 2"))
}

fn says(report: &Value, part: &str, text: &str) -> bool {
    report["account"][part].to_string().contains(text)
}

fn table(header: &str, row: impl Fn(usize, &str, f64) -> String) -> String {
    let rows = (0..6).map(|i| row(i, ["x", "y"][i % 2], (i % 2 * 10) as f64 + 0.1 * i as f64));
    rows.fold(format!("{header}\n"), |text, row| text + &row + "\n")
}

#[test]
fn folders_and_manifests_train_the_model_of_one_list() {
    let desk = with_more();
    let ran = desk.run("train photos new extra.csv -o a.model");
    for text in ["22 samples of 3 classes", "2 in new", "the sub-folders and column `label`"] {
        assert!(ran.err.contains(text), "{}", ran.err);
    }
    let rows = ["granite", "moss", "wood"].map(|class| {
        (0..6).map(|i| format!("photos/{class}/{i}.png,{class}\n")).collect::<String>()
    });
    let more = "new/wood/0.png,wood\nnew/wood/1.png,wood\nloose/0.png,moss\nloose/1.png,moss\n";
    desk.write("all.csv", format!("path,label\n{}{more}", rows.concat()));
    desk.ok("train all.csv -o b.model");
    assert!(desk.read("a.model") == desk.read("b.model"));
}

#[test]
fn a_file_counts_once_and_has_one_label() {
    let desk = with_more();
    let twice = evaluate(&desk, "photos ./photos/");
    assert!(twice["samples"] == 18 && says(&twice, "set_aside", "./photos/ (given again)"));
    desk.write("again.csv", "path,label\nnew/../photos/wood/0.png,wood\nloose/0.png,moss\n");
    let again = evaluate(&desk, "photos again.csv");
    assert!(again["samples"] == 19 && says(&again, "set_aside", "1 image(s) that an earlier"));
    desk.write("other.csv", "path,label\nphotos/wood/0.png,moss\n");
    let causes = ["photos/wood/0.png", "`wood` in photos", "`moss` in other.csv"];
    desk.fails("train photos other.csv -o m.model", 1, &causes);
}

#[test]
fn masks_make_one_file_several_samples() {
    let desk = with_more();
    desk.image("left.png", &half(0));
    desk.image("right.png", &half(1));
    desk.write("a.csv", "path,label,mask\nloose/0.png,moss,left.png\n");
    desk.write("b.csv", "path,label,mask\nloose/0.png,wood,right.png\n");
    let report = evaluate(&desk, "photos a.csv b.csv");
    assert!(report["samples"] == 20 && says(&report, "notes", "1 image(s) count again"));
    desk.fails("evaluate photos extra.csv b.csv", 1, &["loose/0.png", "one label"]);
}

#[test]
fn groups_go_by_name_and_outlast_a_repeat() {
    let desk = with_more();
    desk.write("a.csv", "path,label,lot\nloose/0.png,moss,p\nloose/1.png,moss,p\n");
    desk.write("b.csv", "path,label,lot\nnew/wood/0.png,wood,p\nnew/wood/1.png,wood,q\n");
    let report = evaluate(&desk, "photos a.csv b.csv --group-column lot");
    assert_eq!(report["units"], 18 + 2);
    assert!(says(&report, "notes", "photos has no groups"));
    assert_eq!(evaluate(&desk, "photos new a.csv b.csv --group-column lot")["units"], 18 + 2);
    assert_eq!(evaluate(&desk, r"photos new extra.csv --groups (\d)\.png")["units"], 6);

    desk.image("later.png", &Material::Wood.picture(48, 48, 60));
    desk.write("test.csv", "path,label,lot\nlater.png,wood,q\n");
    for sources in ["photos new b.csv", "photos b.csv new"] {
        let report = desk.json(&format!("evaluate {sources} --test test.csv --group-column lot"));
        assert_eq!(report["results"][0]["leaks"], 1, "{sources}");
    }
}

#[test]
fn sheet_options_spare_folders_and_spellings_are_noted() {
    let desk = with_more();
    desk.write("kinds.csv", "path,kind\nloose/0.png,Moss\nloose/1.png,Moss\n");
    let report = evaluate(&desk, "photos kinds.csv --label-column kind");
    assert!(report["classes"] == 4 && says(&report, "notes", "`Moss` and `moss` differ only"));
    desk.fails("evaluate photos new --label-column kind", 1, &["photos", "is a folder"]);
}

fn half(side: usize) -> Image<'static> {
    let values = (0..48 * 48).map(|at| if at % 48 / 24 == side { 255u8 } else { 0 });
    Image::new(48, 48, 1, values.collect::<Vec<_>>()).unwrap()
}

#[test]
fn namesakes_do_not_share_a_mask() {
    let desk = with_more();
    for (class, i) in ["granite", "moss", "wood"].iter().flat_map(|it| (0..6).map(move |i| (it, i)))
    {
        desk.image(&format!("masks/{class}/{i}.png"), &half(0));
    }
    let command = "train photos new --mask masks -o m.model";
    desk.fails(command, 1, &["new/wood/0.png", "photos/wood/0.png", "sub-folder"]);
    (0..2).for_each(|i| desk.image(&format!("masks/new/wood/{i}.png"), &half(1)));
    desk.ok(command);
    desk.ok("train photos new --mask masks/wood/0.png -o m.model");

    desk.image("both/loose/0.png", &Material::Wood.picture(48, 48, 40));
    desk.image("both/7.png", &Material::Wood.picture(48, 48, 41));
    desk.image("both/7_mask.png", &half(0));
    desk.image("both/0_mask.png", &half(0));
    desk.write("both/inner.csv", "path,label\nloose/0.png,wood\n7.png,wood\n");
    desk.write("outer.csv", "path,label\nloose/0.png,moss\n");
    desk.fails("train outer.csv both/inner.csv --mask both -o m.model", 1, &["itself a sample"]);
}

#[test]
fn tables_are_matched_by_name() {
    let desk = with_more();
    desk.write("a.csv", table("label,u,v", |_, class, u| format!("{class},{u},-50.5")));
    desk.write(
        "b.csv",
        table("v,w,label,u", |_, class, u| format!("-50.5,0.5,{class},{}", u + 0.03)),
    );
    let report = evaluate(&desk, "a.csv b.csv --scale none --predictions p.csv");
    assert!(report["samples"] == 12 && report["account"]["features"] == 2);
    assert!(says(&report, "set_aside", "in b.csv, column `w`"));
    let text = String::from_utf8(desk.read("p.csv")).unwrap();
    assert!(
        ["a.csv:1", "b.csv:1"].iter().all(|name| cells(&text).iter().any(|row| row[0] == *name))
    );
    let tested = desk.json("evaluate a.csv b.csv --test a.csv --classifier nearest");
    assert_eq!(tested["results"][0]["leaks"], 6);
    desk.write("c.csv", table("label,u,v", |_, class, u| format!("{class},{},-50.5", u + 0.03)));
    desk.ok("train a.csv b.csv -o b.model");
    desk.ok("train a.csv c.csv -o c.model");
    assert!(desk.read("b.model") == desk.read("c.model"));

    desk.fails("train b.csv a.csv -o m.model", 1, &["a.csv: has no column `w`"]);
    desk.fails("train photos a.csv -o m.model", 1, &["a.csv: it holds a table"]);
    desk.fails("train a.csv extra.csv -o m.model", 1, &["extra.csv: it holds images"]);
}

#[test]
fn a_label_sheet_serves_several_tables_only_by_name() {
    let desk = Desk::new();
    let mut labels = String::from("sample,label\n");
    for (name, shift) in [("a", 0.0), ("b", 0.03)] {
        let rows = table("sample,u", |i, _, u| format!("{name}{i},{}", u + shift));
        desk.write(&format!("{name}.csv"), rows);
        labels += table("", |i, class, _| format!("{name}{i},{class}")).trim_start();
    }
    desk.write("labels.csv", labels);
    let report = evaluate(&desk, "a.csv b.csv --label-sheet labels.csv");
    assert!(report["samples"] == 12 && report["results"][0]["accuracy"] == 1.0);
    desk.write("bare.csv", table("label", |_, class, _| class.into()));
    desk.ok("train a.csv --label-sheet bare.csv -o m.model");
    desk.fails("train a.csv b.csv --label-sheet bare.csv -o m.model", 1, &["bare.csv", "several"]);
}

#[test]
fn no_source_is_replaced_and_a_painted_mask_has_one_image() {
    let desk = with_more();
    desk.write("extra.txt", desk.read("extra.csv"));
    desk.fails("train photos extra.txt -o extra.txt --overwrite", 1, &["also an input"]);
    desk.fails("evaluate photos new --report new/wood/1.png --overwrite", 1, &["also an input"]);
    desk.write("x.png", desk.read("loose/0.png"));
    let painted = "train loose/0.png loose/1.png --labels x.png --window 16 -o m.model";
    desk.fails(painted, 2, &["--labels", "one image"]);
    desk.fails("train photos nowhere -o m.model", 1, &["nowhere", "cannot be read"]);
}
