//! Outputs appear whole, and harm nothing.

mod support;

use chromarank_file::Output;
use std::fs;
use std::path::Path;
use support::{Folder, assert_refused};

fn create(path: impl AsRef<Path>) -> Output {
    Output::create(path, [""; 0]).unwrap()
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let folder = Folder::new();
    let path = folder.file("result.csv", "old");
    for (finish, expected) in [(false, "old"), (true, "new")] {
        let mut output = create(&path);
        output.append("new").unwrap();
        if finish {
            output.finish().unwrap()
        } else {
            drop(output)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 1);
    }
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::new();
    let input = folder.file("set/table.csv", "data");
    assert_refused(
        Output::create(folder.path("set/../set/table.csv"), [&input]),
        &["also an input"],
    );
    assert_refused(Output::create(folder.path("set"), [&input]), &["is a folder"]);
    assert_refused(
        Output::create(folder.path("no/out.csv"), [&input]),
        &["out.csv", "cannot be written"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_told_apart() {
    use std::os::fd::AsRawFd;
    let fail =
        |mut output: Output| output.append("row").and_then(|()| output.finish()).unwrap_err();
    let full = fail(create("/dev/full"));
    assert!(full.to_string().contains("No space") && !full.is_closed_pipe());

    let (reader, writer) = std::io::pipe().unwrap();
    let output = create(format!("/dev/fd/{}", writer.as_raw_fd()));
    drop(reader);
    assert!(fail(output).is_closed_pipe());
}
