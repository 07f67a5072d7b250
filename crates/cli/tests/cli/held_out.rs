//! `evaluate --predictions`.

use crate::{Desk, cells};
use chromarank::OutputKind;
use chromarank::texture::synthetic::Material;

const HEADER: &str = "label,predicted,confidence,unknown,novelty,wrong,tested";

fn written(desk: &Desk, words: &str) -> String {
    desk.ok(&format!("evaluate {words} --predictions p.csv"));
    String::from_utf8(desk.read("p.csv")).unwrap()
}

#[test]
fn a_wrong_label_comes_first_and_the_surest_answer_last() {
    let desk = Desk::with_photos();
    desk.image("photos/moss/stray.png", &Material::Wood.picture(48, 48, 50));
    let text = written(&desk, "photos --repeats 3");
    let rows = cells(&text);
    assert_eq!((rows[0].join(","), rows.len()), (format!("path,{HEADER}"), 1 + 19));
    assert!(rows[1][0].ends_with("stray.png"));
    assert_eq!([&rows[1][1..3], &rows[1][6..]], [["moss", "wood"], ["3", "3"]]);
    let right = rows.iter().filter(|row| row[6] == "0");
    let confidences: Vec<f64> = right.map(|row| row[3].parse().unwrap()).collect();
    assert!(confidences.len() > 12 && confidences.is_sorted());
    assert!(desk.json("evaluate photos --predictions p.csv").get("predictions").is_none());
}

#[test]
fn only_tested_windows_are_listed_with_their_places() {
    let desk = Desk::with_photos();
    desk.image("new/wood/a.png", &Material::Wood.picture(48, 24, 50));
    for _ in 0..2 {
        let text = written(&desk, "photos --test new --window 24 --classifier nearest");
        let rows = cells(&text);
        assert_eq!(rows[0].join(","), format!("path,{HEADER},x,y,width,height"));
        let mut places: Vec<_> = rows[1..].iter().map(|row| row[8..].join(" ")).collect();
        places.sort();
        assert_eq!(places, ["0 0 24 24", "24 0 24 24"]);
    }
}

#[test]
fn names_and_labels_stay_text() {
    let desk = Desk::new();
    desk.write("t.csv", "id,label,u\n=a,@x,0.1\nb,@x,0.2\nc,y,5.1\nd,y,5.3\n");
    let text = written(&desk, "t.csv --folds 2 --classifier nearest");
    assert!(text.starts_with("row,label,") && text.contains("\n'=a,'@x,'@x,"), "{text}");
}

#[test]
fn it_is_no_other_kind_of_file() {
    let desk = Desk::with_photos();
    written(&desk, "photos --classifier nearest");
    let kinds = [OutputKind::HeldOut, OutputKind::Predictions, OutputKind::Features];
    let is = |name| kinds.map(|kind| kind.is_kind_of(&desk.path(name)));
    assert_eq!(is("p.csv"), [true, false, false]);
    for header in
        ["", "path", "path,label", "path,label,predicted", &format!("path,{HEADER},notes")]
    {
        desk.write("mine.csv", format!("{header}\nphotos/wood/0.png,wood\n"));
        assert_eq!(is("mine.csv"), [false; 3], "{header}");
    }
    desk.fails("evaluate p.csv --predictions p.csv --overwrite", 1, &["also an input"]);
    desk.fails("evaluate photos --predictions p.xlsx", 2, &["CSV"]);
    desk.fails("evaluate photos --predictions a --report photos/../a", 2, &["their own"]);
    assert!(!desk.path("a").exists());
}
