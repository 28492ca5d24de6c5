use pretty_assertions::assert_eq;

use crate::common::{Run, Scratch, repository};
use crate::{ACCOUNT, starter};

#[test]
fn output_does_not_depend_on_how_the_files_are_named() {
    let scratch = Scratch::with("tests/cases/bank");
    let expected = scratch.run("generate bank").exits(0).stdout;
    for line in [
        "generate ./bank/",
        "generate bank/upkeep.feature bank/account.feature bank/money.feature",
        "generate bank/money.feature bank ./bank/../bank/money.feature",
    ] {
        assert_eq!(scratch.run(line).exits(0).stdout, expected, "{line}");
    }
    let inside = Run::of(scratch.command(&["generate", "."]).current_dir(scratch.path("bank")));
    assert_eq!(inside.stdout, expected);
    let alone = Run::of(scratch.command(&["generate", "bank"]).env("RAYON_NUM_THREADS", "1"));
    assert_eq!(alone.stdout, expected);
    std::fs::rename(scratch.path("bank"), scratch.path("moved")).unwrap();
    assert_eq!(scratch.run("generate moved").stdout, expected);
}

#[test]
fn files_as_windows_saves_them_give_the_same_output() {
    let scratch = starter();
    let expected = scratch.run("generate -o -").exits(0).stdout;
    for name in [ACCOUNT, "gherkinz.toml"] {
        let windows = format!("\u{feff}{}", scratch.read(name).replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [windows.into_bytes(), utf16] {
            assert_eq!(scratch.write(name, bytes).run("generate -o -").exits(0).stdout, expected);
        }
    }
}

#[test]
fn an_accent_is_the_same_however_it_was_typed() {
    let generate = |letter: &str| {
        let (name, noun) = (format!("{letter}.feature"), format!("gr{letter}sse"));
        let scratch = starter();
        scratch.write(&name, scratch.read(ACCOUNT).replace("balance", &noun));
        scratch.run(&format!("generate {name}")).exits(0).stdout
    };
    assert_eq!(generate("o\u{308}"), generate("ö"));
}

#[test]
fn another_encoding_is_an_error_at_its_line() {
    let scratch = Scratch::new();
    scratch.write("a.feature", b"Feature: A\n  Scenario: Gr\xf6\xdfe\n");
    scratch.run("generate a.feature").exits(2).says("a.feature:2").says("save the file as UTF-8");
}

#[test]
fn a_folder_gives_its_feature_files_and_no_hidden_ones() {
    let scratch = starter();
    std::fs::remove_file(scratch.path("gherkinz.toml")).unwrap();
    let expected = scratch.run("generate").exits(0).stdout;
    for name in ["features/.#account.feature", "features/.old/a.feature", "features/steps.rb"] {
        scratch.write(name, "not Gherkin");
    }
    assert_eq!(scratch.run("generate").exits(0).stdout, expected);
}

#[test]
fn what_is_no_model_is_named() {
    let scratch = Scratch::with("tests/models/bank.tex");
    scratch.write("empty/notes.txt", "").write("a.feature", "");
    scratch.run("generate").exits(2).says("gherkinz init");
    scratch.run("generate missing").exits(2).says("cannot read missing");
    scratch.run("generate empty").exits(2).says("no .feature files in empty");
    scratch.run("generate a.feature").exits(2).says("no scenarios");
    scratch.run("generate a.feature bank.tex").exits(2).says("bank.tex on its own");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let scratch = Scratch::new();
    let file = std::fs::File::create(scratch.path("big.feature")).unwrap();
    file.set_len(gherkinz::input::MAX_FILE_BYTES + 1).unwrap();
    scratch.run("generate big.feature").exits(2).says("limit of 32 MiB");
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let typos = repository("tests/cases/broken/typos.feature");
    let coloured = |variables: &[&str]| {
        let scratch = Scratch::new();
        let mut command = scratch.command(&["generate"]);
        command.arg(&typos).envs(variables.iter().map(|name| (name, "1")));
        Run::of(&mut command).exits(2).stderr.contains('\u{1b}')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn no_depth_of_nesting_overflows_the_stack() {
    let scratch = starter();
    let feature = scratch.read(ACCOUNT);
    for depth in [10, 30, 60, 120, 250, 500, 1_000, 20_000] {
        let bracketed = format!("{}1{}", "(0 + ".repeat(depth), ")".repeat(depth));
        for sum in [bracketed, format!("1{}", " + 0".repeat(depth))] {
            let tex = format!(
                "\\begin{{schema}}{{S}} x : 0 \\upto 1 \\end{{schema}}
                \\begin{{schema}}{{Init}} S' \\where x' = 0 \\end{{schema}}
                \\begin{{schema}}{{Set}} \\Delta S \\where x' = {sum} \\end{{schema}}"
            );
            scratch.write("deep.tex", tex);
            scratch.write(ACCOUNT, feature.replace("be 40", &format!("be 39 + {sum}")));
            for line in ["check deep.tex", "generate features"] {
                let run = scratch.run(line);
                let refused = depth > 10 && run.code == Some(2);
                assert!(run.code == Some(0) || refused, "{line} at depth {depth}: {run:?}");
            }
        }
    }
}
