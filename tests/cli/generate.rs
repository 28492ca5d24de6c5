use pretty_assertions::assert_eq;
use similar::{ChangeTag, TextDiff};

use crate::common::Scratch;
use crate::{ACCOUNT, HOSTILE, SPEC, starter, titled};

const UNREADABLE: &str = "
  @wip
  Scenario: Gibberish
    Given the balance is 1
    When the customer deposits 2
    Then the balance shuold be 3
";

fn append(scratch: &Scratch, name: &str, text: &str) {
    scratch.write(name, scratch.read(name) + text);
}

#[test]
fn a_file_gets_what_standard_output_gets() {
    let scratch = starter();
    let printed = scratch.run("generate features").exits(0).stdout;
    assert!(!scratch.path(SPEC).exists());
    assert_eq!(scratch.run("generate features -o deep/er/a.tex").exits(0).stdout, "");
    assert_eq!(scratch.read("deep/er/a.tex"), printed);
    assert_eq!(scratch.run("generate -o -").exits(0).stdout, printed);
}

#[test]
fn every_format_marks_what_was_inferred() {
    let scratch = starter();
    for (file, predicate, mark) in [
        ("a.tex", "balance' = balance + amount?", "% inferred"),
        ("a.txt", "= balance + amount?", "(inferred)"),
        ("a.md", "= balance + amount?", "(inferred)"),
        ("a.html", "<var>balance</var> + <var>amount</var>?", "class=\"line inferred\""),
    ] {
        scratch.run(&format!("generate features -o {file}")).exits(0);
        let text = scratch.read(file);
        assert!(text.lines().any(|line| line.contains(predicate) && line.contains(mark)), "{text}");
        assert!(text.contains("Assumptions") && text.contains("Paying in"), "{text}");
    }
}

#[test]
fn a_configured_file_never_gets_another_format() {
    let scratch = starter();
    scratch.run("generate --format text").exits(0).prints("┌─ Init");
    assert!(!scratch.path(SPEC).exists());
}

#[test]
fn check_prints_the_difference_and_writes_nothing() {
    let scratch = starter();
    scratch.run("generate --check").exits(1).says("out of date");
    assert!(!scratch.path(SPEC).exists());
    scratch.run("generate").exits(0);
    scratch.run("generate --check").exits(0).says("up to date");
    let before = scratch.read(SPEC);
    scratch.edit(ACCOUNT, "* the balance is 0", "* the balance is 7");
    scratch.run("generate --check").exits(1).prints("-  balance' = 0").prints("+  balance' = 7");
    assert_eq!(scratch.read(SPEC), before);
    scratch.run("generate features --check").exits(2).says("-o FILE");
}

#[test]
fn an_edited_or_foreign_file_is_replaced_only_by_force() {
    for file in ["a.tex", "a.txt", "a.md", "a.html"] {
        let scratch = starter();
        let command = format!("generate features -o {file}");
        scratch.run(&command).exits(0);
        let generated = scratch.read(file);
        for (content, reason) in [
            (generated.replace("Paying in", "Paying up"), "was edited"),
            (generated.replacen('\n', " my note\n", 1), "was edited"),
            (format!("% my note\n{generated}"), "was edited"),
            (generated.replace("(format 1,", "(format 2,"), "another version"),
            ("my own work".to_owned(), "not written by gherkinz"),
        ] {
            scratch.write(file, &content).run(&command).exits(2).says(reason).says("--force");
            assert_eq!(scratch.read(file), content);
        }
        scratch.run(&format!("{command} --force")).exits(0);
        assert_eq!(scratch.read(file), generated);
    }
}

#[test]
fn a_windows_checkout_is_not_an_edit() {
    let scratch = starter();
    scratch.run("generate").exits(0);
    scratch.write(SPEC, format!("\u{feff}{}", scratch.read(SPEC).replace('\n', "\r\n")));
    scratch.run("generate --check").exits(0);
    scratch.edit(ACCOUNT, "Paying in", "Paying up").run("generate").exits(0);
    assert!(scratch.read(SPEC).contains("Paying up"));
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = starter();
    for (input, output) in
        [(ACCOUNT, "./features/../features/account.feature"), ("gherkinz.toml", "gherkinz.toml")]
    {
        let before = scratch.read(input);
        scratch.run(&format!("generate --force -o {output}")).exits(2).says("is an input");
        assert_eq!(scratch.read(input), before);
    }
}

#[test]
fn a_scenario_that_fits_changes_three_lines_of_the_difference() {
    let scratch = starter();
    let before = scratch.run("generate features").exits(0).stdout;
    let another = "Scenario: Paying in a little
    Given the balance is 12
    When the customer deposits 5
    Then the balance should be 17

  Scenario Outline:";
    let after = scratch.edit(ACCOUNT, "Scenario Outline:", another).run("generate features").stdout;
    let diff = TextDiff::from_lines(&before, &after);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    assert_eq!(changed.count(), 3, "{}", diff.unified_diff());
}

#[test]
fn an_error_leaves_the_old_file() {
    let scratch = starter();
    scratch.run("generate").exits(0);
    let before = scratch.read(SPEC);
    append(&scratch, ACCOUNT, UNREADABLE);
    let run = scratch.run("generate --force").exits(2).says("the balance shuold be 3");
    assert_eq!((run.stdout, scratch.read(SPEC)), (String::new(), before));
}

#[test]
fn keep_going_lists_what_it_left_out() {
    let scratch = starter();
    append(&scratch, ACCOUNT, UNREADABLE);
    scratch.write("features/torn.feature", "This is not Gherkin\n");
    for format in ["tex", "text", "markdown", "html"] {
        let run = scratch.run(&format!("generate features --keep-going --format {format}"));
        run.exits(0).says("shuold").prints("Left out").prints("Gibberish").prints("torn.feature");
    }
}

#[test]
fn tags_select_scenarios() {
    let scratch = starter();
    let whole = scratch.run("generate features").exits(0).stdout;
    append(&scratch, ACCOUNT, UNREADABLE);
    let selected = scratch.run_args(&["generate", "features", "--tags", "not @wip"]).exits(0);
    assert_eq!(selected.stdout, whole);
    scratch.run_args(&["generate", "--tags", "@a and"]).exits(2).says("not a tag expression");
}

#[test]
fn tags_that_select_nothing_are_no_pass() {
    let scratch = starter();
    scratch.run("generate").exits(0);
    for command in ["generate", "verify", "check", "explain", "diff features features"] {
        scratch.run(&format!("{command} --tags @typo")).exits(2).says("matches the tags");
    }
    scratch.run("verify --tags @initial").exits(0);
}

#[test]
fn strict_prints_no_draft_that_has_assumptions() {
    assert_eq!(starter().run("generate features --strict").exits(2).stdout, "");
}

#[test]
fn the_probcli_limits_cover_every_input_and_set_size() {
    let scratch = starter();
    scratch.edit(ACCOUNT, "between 1 and 50", "between 1 and 4000");
    // Withdraw has two cases, with 4,000 amounts each.
    let run = scratch.run("generate features").exits(0).prints("probcli FILE -model_check -strict");
    run.prints("-p MAX_OPERATIONS 10000 -p MAX_INITIALISATIONS 10 ");
    scratch.edit("gherkinz.toml", "output =", "set-size = 5\noutput =");
    scratch.run("generate features").exits(0).prints("-p DEFAULT_SETSIZE 5\n");
}

#[test]
fn a_specification_keeps_the_set_size_that_its_initial_state_needs() {
    let scratch = Scratch::with("tests/cases/transfers.feature");
    scratch.run("generate transfers.feature -o a.tex").exits(0);
    // Three accounts can take their first balances in six ways.
    assert!(scratch.read("a.tex").contains("MAX_INITIALISATIONS 10 -p DEFAULT_SETSIZE 3"));
    let states =
        |model| scratch.run(&format!("check {model} --format json")).json()["states"].take();
    assert_eq!(states("a.tex").as_u64().unwrap(), states("transfers.feature"));
}

#[test]
fn a_scaled_number_has_its_unit_named() {
    let feature = "Feature: Till
  Scenario: Paying
    Given the total is $1.50
    When the customer pays $0.25
    Then the total should be $1.75
";
    let run = Scratch::new().write("a.feature", feature).run("generate a.feature --format text");
    run.exits(0).prints("total is in units of $0.01.");
}

#[test]
fn markdown_and_text_show_titles_as_text() {
    let scratch = Scratch::new();
    scratch.write("a.feature", titled(&HOSTILE.join(" ")));
    let markdown = scratch.run("generate a.feature --format markdown").exits(0).stdout;
    for markup in ["<script", "</details>", "**bold**", "[a](b)", " | cell", "@octocat", "`tick`"] {
        assert!(!markdown.contains(markup), "{markup} in {markdown}");
    }
    let text = scratch.run("generate a.feature --format text").exits(0).prints(HOSTILE[0]).stdout;
    assert!(!text.contains(['\u{1b}', '\u{202e}']));
}

/// Files whose scenarios differ only in their numbers are read once, which must not show.
#[test]
fn files_with_the_same_wording_keep_their_own_names_numbers_and_errors() {
    let scratch = Scratch::new();
    let write = |title: &str, when: &str, [before, after]: [u32; 2]| {
        let steps =
            format!("Given the level is {before}\n{when}\nThen the level should be {after}");
        scratch.write(format!("{title}.feature"), format!("Feature: {title}\nScenario:\n{steps}"));
    };
    write("Rise", "When the tide is high", [3, 4]);
    write("Fall", "When the tide is high", [9, 8]);
    let run = scratch.run("generate . --format text").exits(0);
    run.prints("┌─ Rise").prints("level' = level + 1").prints("┌─ Fall").prints("level - 1");

    write("Rise", "When the tide turns\nAnd 1 2 3 (", [3, 4]);
    write("Fall", "When the tide turns\nAnd 1 2 3 (", [9, 8]);
    scratch.run("generate .").exits(2).says("Rise.feature:5").says("Fall.feature:5");
}
