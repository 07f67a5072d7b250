//! An interrupt stops every output of the process, so this test has a process to itself.

use chromarank_file::{Output, discard_unfinished};

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let create = || Output::create(folder.path().join("result.csv"), [""; 0]);
    let mut output = create().unwrap();
    output.append(vec![b'x'; 1 << 20]).unwrap();
    discard_unfinished();
    assert!(create().is_err());
    assert!(output.finish().is_err());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
