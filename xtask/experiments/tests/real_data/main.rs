//! Tests on the public data sets in `CHROMARANK_DATA`. One whose data is absent is reported as
//! ignored, which the standard harness could decide only when it is compiled.

mod images;
mod tables;
mod textures;

use libtest_mimic::{Arguments, Trial};
use std::path::Path;

/// The data that a test needs, and the test, which is given its path.
macro_rules! trials {
    ($($needs:literal => $test:path,)*) => {
        vec![$(trial(stringify!($test), $needs, $test)),*]
    };
}

fn trial(name: &str, needs: &str, test: fn(&Path)) -> Trial {
    let folder = std::env::var_os("CHROMARANK_DATA").unwrap_or("../shared/data".into());
    let path = xtask::root().join(folder).join(needs);
    let is_absent = !path.exists();
    let run = move || {
        test(&path);
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(is_absent)
}

fn main() {
    let trials = trials![
        "formats" => images::every_listed_file_decodes_to_its_size_and_sum,
        "formats" => images::copies_of_a_picture_are_identical,
        "formats" => images::lossy_copies_are_close,
        "tables/colon.csv" => tables::conic_paper_on_colon,
        "tables/umist32.csv" => tables::conic_paper_on_pairs_of_faces,
        "tables/west.csv" => tables::conic_is_ahead_of_a_tuned_svm_on_eight_tables,
        "../expected/counts.csv" => textures::counts_equal_those_of_an_independent_program,
        "textures/outex13" => textures::the_default_keeps_its_accuracy_on_outex,
        "textures/plantleaves" => textures::the_default_keeps_its_accuracy_on_leaves,
        "field/uc-merced.csv" => textures::the_default_learns_from_few_photographs,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
