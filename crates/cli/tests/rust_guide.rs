//! The programs of `docs/rust.md` run on the demo's pictures.

macro_rules! run {
    ($name:literal) => {{
        let source = include_str!(concat!("../../../docs/examples/", $name));
        assert!(include_str!("../../../docs/rust.md").contains(source), $name);
        assert!(source.lines().count() < 20);
        mod example {
            include!(concat!("../../../docs/examples/", $name));
            pub(super) fn run() {
                main().unwrap()
            }
        }
        example::run();
    }};
}

/// It is alone in this file, since it changes the folder of the process.
#[test]
fn the_examples_run() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    assert_eq!(chromarank_cli::run(["chromarank".into(), "demo".into()]), 0);
    run!("narrow.rs");
    run!("whole.rs");
}
