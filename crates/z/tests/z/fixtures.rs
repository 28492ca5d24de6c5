//! Each `.tex` file in `machines/` and `errors/` has a snapshot of what it gives beside it.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::mutate::mutants;
use crate::support::{describe, good_specifications, latex, read, tex_files};

fn snapshots(folder: &str) -> Vec<String> {
    let snapshot = |(path, text): (std::path::PathBuf, String)| {
        let name = path.file_stem().expect("a file name").to_string_lossy().into_owned();
        let described = describe(&text);
        insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, described);
        });
        described
    };
    tex_files(&format!("tests/z/{folder}")).into_iter().map(snapshot).collect()
}

#[test]
fn specifications_give_their_machines() {
    assert!(snapshots("machines").iter().all(|described| !described.contains("Error:")));
}

#[test]
fn faulty_specifications_give_all_their_errors() {
    assert!(snapshots("errors").iter().all(|described| described.starts_with("Error:")));
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    for (path, text) in good_specifications() {
        let saved = [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace("  ", "\t"),
            text.replace('\n', "  \n"),
            text.trim_end().to_owned(),
            format!("{text}Größe, “quoted” and 大きさ in prose.\n"),
        ];
        for variant in saved {
            assert_eq!(read(&variant), read(&text), "{}", path.display());
        }
    }
}

#[test]
fn a_directive_after_a_byte_order_mark_is_obeyed() {
    let text =
        "\u{feff}%%inrel \\near\n\\begin{axdef} \\_ \\near \\_ : \\nat \\rel \\nat \\end{axdef}";
    assert_eq!(read(text).map(|specification| specification.paragraphs.len()), Ok(2));
}

#[test]
fn every_specification_reads_back_from_its_print_at_any_width() {
    for ((path, text), width) in good_specifications().into_iter().cartesian_product([10, 40, 200])
    {
        let specification = read(&text).unwrap();
        assert_eq!(read(&latex(&specification, width)), Ok(specification), "{}", path.display());
    }
}

#[test]
fn a_mutant_gives_a_machine_or_an_error_at_a_line() {
    for (_, text) in good_specifications() {
        for (mutant, change) in mutants(&text, 7).take(40) {
            let described = describe(&mutant);
            let first_error = described.lines().nth(1).filter(|_| described.starts_with("Error"));
            assert!(
                first_error.is_none_or(|label| label.starts_with("  line")),
                "{change}\n{described}"
            );
        }
    }
}

#[test]
fn the_manuals_example_has_the_parts_that_it_says() {
    let page = include_str!("../../../../docs/z.md");
    let example = page.split("```").find_map(|block| block.strip_prefix("latex")).unwrap();
    let described = describe(example);
    assert_eq!(
        described.lines().filter(|line| !line.starts_with(' ')).collect_vec(),
        [
            "state (level : ℤ) Tank",
            "init Init",
            "Fill(litres? : ℤ) -> (), case FillOk",
            "Fill(litres? : ℤ) -> (), case Full",
            "invariant Invariant",
            "always AlwaysRising",
            "reachable ReachableFull",
        ]
    );
}
