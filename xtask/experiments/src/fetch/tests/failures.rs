//! Whatever goes wrong, the message says what, and a set is whole or absent.

use super::server::{Reply, serve};
use super::{Files, pictures, small, tar, zip};
use crate::catalogue::{Checksum, Set};
use crate::fetch::download::Client;
use crate::fetch::store::Store;
use chromarank::Data;
use std::path::Path;
use std::time::Duration;
use tempfile::tempdir;

fn leaves() -> Files {
    pictures(&["c01_001.png", "c01_002.png", "c02_001.png", "c02_002.png"])
}

fn at(url: String) -> Set {
    Set { url: Some(url), ..small("plantleaves", 2, 4) }
}

/// The message of the failure, or nothing.
fn fetch(set: &Set, data: &Path) -> String {
    let client = Client::new(Duration::from_secs(1), Duration::ZERO, None);
    let failure = Store::open(data).unwrap().download_all(&[set], &client).pop();
    assert_eq!(data.join(".fetch/drafts").read_dir().unwrap().count(), 0);
    match failure {
        Some(_) => assert!(!set.path(data).exists()),
        None => set.verify(&Data::labelled(set.path(data)).unwrap()).unwrap(),
    }
    failure.map(|(_, error)| format!("{error:#}")).unwrap_or_default()
}

#[test]
fn a_troubled_download_resumes_where_it_stopped() {
    let script = [Reply::Page(503), Reply::CutAt(700), Reply::StallAt(1500), Reply::Whole];
    let (url, offsets) = serve(tar(&leaves()), &script);
    assert_eq!(fetch(&at(url), tempdir().unwrap().path()), "");
    assert!(offsets.try_iter().collect::<Vec<_>>().ends_with(&[700, 1500]));
}

#[test]
fn a_server_without_ranges_starts_again() {
    let (url, _) = serve(zip(&leaves()), &[Reply::CutAt(700), Reply::FromTheStart]);
    assert_eq!(fetch(&at(url), tempdir().unwrap().path()), "");
}

#[test]
fn the_next_run_takes_up_an_interrupted_one() {
    let script = [&[Reply::CutAt(700); 4][..], &[Reply::Whole]].concat();
    let ((url, offsets), data) = (serve(zip(&leaves()), &script), tempdir().unwrap());
    let set = at(url);
    assert!(fetch(&set, data.path()).contains("stopped after 700 bytes"));
    std::fs::create_dir_all(data.path().join(".fetch/drafts/left/by/a/kill")).unwrap();
    assert_eq!(fetch(&set, data.path()), "");
    assert_eq!(offsets.try_iter().last(), Some(700));
}

#[test]
fn a_wrong_checksum_discards_the_download() {
    let ((url, offsets), data) = (serve(tar(&leaves()), &[Reply::Whole]), tempdir().unwrap());
    let set = Set { checksum: Some(Checksum::Md5("0".repeat(32))), ..at(url) };
    assert!(fetch(&set, data.path()).contains("its checksum is"));
    assert_eq!(fetch(&Set { checksum: None, ..set }, data.path()), "");
    assert_eq!(offsets.try_iter().collect::<Vec<_>>(), [0, 0]);
}

#[test]
fn bad_content_is_named() {
    let data = tempdir().unwrap();
    let outside = data.path().join("outside.png");
    let damaged = [&leaves()[..3], &[("c02_002.png".into(), b"no picture".to_vec())]].concat();
    for (file, reply, message) in [
        (vec![], Reply::Page(404), "404"),
        (vec![], Reply::Page(200), "web page"),
        (b"\n<!doctype html>".to_vec(), Reply::Whole, "web page"),
        (tar(&leaves())[..700].to_vec(), Reply::Whole, "cut short"),
        (tar(&pictures(&["../../../outside.png"])), Reply::Whole, "outside its folder"),
        (zip(&pictures(&["../../../outside.png"])), Reply::Whole, "outside its folder"),
        (zip(&pictures(&[outside.to_str().unwrap()])), Reply::Whole, "outside its folder"),
        (zip(&leaves()[1..].to_vec()), Reply::Whole, "found 3 images"),
        (zip(&damaged), Reply::Whole, "c02_002.png"),
    ] {
        let failure = fetch(&at(serve(file, &[reply]).0), data.path());
        assert!(failure.contains(message), "{failure:?} lacks {message:?}");
    }
    assert!(!outside.exists());
}

#[test]
fn a_closed_port_is_unreachable() {
    // The near end of a connection accepts none, and keeps the port from other tests' servers.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let held = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let set = at(format!("http://{}/set", held.local_addr().unwrap()));
    assert!(fetch(&set, tempdir().unwrap().path()).starts_with("cannot reach"));
}
