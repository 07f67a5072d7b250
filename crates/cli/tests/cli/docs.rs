//! The manual's commands run, and it names every option.

use crate::{Desk, Ran, workspace};

fn page(name: &str) -> String {
    std::fs::read_to_string(workspace().join(name)).unwrap()
}

#[test]
fn the_commands_of_the_readme_and_the_guide_run_in_order() {
    let desk = Desk::new();
    let text = page("README.md") + &page("docs/guide.md");
    desk.ok("demo");
    let commands: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("chromarank "))
        .filter(|line| line.contains("chromarank-demo"))
        .collect();
    assert!(commands.len() > 8);
    for line in commands {
        let words = line.split(" #").next().unwrap().replace('\'', "");
        let ran = Ran::of(&mut desk.command(&words));
        assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    }
}

#[test]
fn every_option_is_in_the_manual() {
    let (desk, manual) = (Desk::new(), page("docs/command-line.md") + &page("docs/inputs.md"));
    for command in ["demo", "features", "evaluate", "train", "predict", "map", "inspect"] {
        let help = desk.ok(&format!("{command} --help"));
        assert!(help.contains("Example"));
        for option in
            help.split([' ', ',', '\n']).filter(|word| word.starts_with("--") && *word != "--help")
        {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
    assert!(desk.ok("completions bash").contains("--lighting"));
}
