use gherkinz_diagnostic::Sources;
use gherkinz_scenario::{TagFilter, read_features};
use pretty_assertions::assert_eq;

use crate::{messages, read, scenarios};

#[track_caller]
fn reads_as(text: &str, expected: &[&str]) {
    assert_eq!(messages(text), [""; 0]);
    assert_eq!(scenarios(text), expected);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "@t\nFeature: f\n  Scenario: s\n    Given a\n    Then b\n";
    for text in [
        clean.to_owned(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(' ', "\t"),
        clean.replace("Feature", "  Feature"),
        clean.trim_end().to_owned(),
    ] {
        reads_as(&text, &["@t s: Given a; Then b"]);
    }
}

#[test]
fn a_file_with_only_comments_has_no_feature_and_no_error() {
    for text in ["", "\n\n", "# later\n"] {
        let (_, feature, diagnostics) = read(text);
        assert!(feature.is_none() && diagnostics.is_empty());
    }
}

#[test]
fn a_description_may_start_like_a_heading() {
    let text =
        "Feature: f\n Rules apply.\n\n Examples only.\n # no\n Background checks\n\nScenario: s";
    reads_as(text, &["s: "]);
    let description = read(text).1.unwrap().description;
    assert_eq!(description, "Rules apply.\n\nExamples only.\nBackground checks");
}

#[test]
fn conjunctions_take_the_keyword_before_them() {
    reads_as(
        "Feature:\nScenario: s\n* a\nAnd b\nThen c\n* d",
        &["s: Unknown a; Unknown b; Then c; Then d"],
    );
    reads_as(
        "Feature:\nBackground:\nGiven a\nScenario: s\nAnd b\n* c\nWhen d\nBut e",
        &["s: Given a; Given b; Given c; When d; When e"],
    );
}

#[test]
fn rules_hand_down_tags_and_backgrounds_even_after_an_empty_block() {
    let text = "@f\nFeature:\nBackground:\nGiven a\nScenario: empty\nRule: none\n@r\nRule: one\n\
                Background:\nAnd b\n@s @t\nScenario: s\nWhen c\nRule: two\nScenario: u\nWhen d";
    reads_as(
        text,
        &[
            "@f empty: Given a",
            "@f @r @s @t one/s: Given a; Given b; When c",
            "@f two/u: Given a; When d",
        ],
    );
}

#[test]
fn dialects_are_read_with_their_longest_keyword() {
    reads_as(
        "# note\n# language: fr \nFonctionnalité:\nScénario: s\nSoit a\nLorsqu'on b\nEt que c",
        &["s: Given a; When on b; When c"],
    );
    reads_as("#language: ht\nMak:\nSenaryo: s\nLe a\nLe sa a b", &["s: When a; Then b"]);
    reads_as("# language: ja\n機能:\nシナリオ: s\n前提a\nもしb", &["s: Given a; When b"]);
    reads_as("# language: hi\nरूप लेख:\nपरिदृश्य: s\nपरन्तु a\nतब b", &["s: Unknown a; Then b"]);
    assert_eq!(messages("# language: xx\nFeature:"), ["1: `xx` is not a Gherkin language"]);
}

#[test]
fn cells_and_doc_strings_are_unescaped() {
    let text = r#"Feature:
      Scenario: s
        Given a
          | x\|y | \o |
          # between rows
          | \\n  |    |
        And b
          """tex
          x \in S
            Scenario: \"\"\"
          """"#;
    let expected =
        r#"s: Given a ["x|y", "\\o"] ["\\n", ""]; Given b "x \\in S\n  Scenario: \"\"\"""#;
    reads_as(text, &[expected]);
}

#[test]
fn outlines_are_expanded_with_the_places_of_their_values() {
    let text = "Feature:\nScenario Outline: pay <n>\nWhen 1 < <n> <what is it>\n|<n>|\n\
                Examples:\n|n|what is it|\n|5|coins|\n@more\nExamples:\n|what is it|n|\n|<n>|10|";
    reads_as(
        text,
        &[r#"pay 5: When 1 < 5 coins ["5"]"#, r#"@more pay 10: When 1 < 10 <n> ["10"]"#],
    );
    let (sources, feature, _) = read(text);
    let scenario = &feature.unwrap().scenarios[0];
    let step = &scenario.steps[0];
    assert_eq!(sources.text(scenario.row.unwrap()), "|5|coins|");
    assert_eq!(step.placeholders[1].name, "what is it");
    assert_eq!(&step.text[step.placeholders[1].range.clone()], "coins");
}

#[test]
fn an_outline_cannot_lose_values_silently() {
    let outline =
        |rest: &str| messages(&format!("Feature:\nScenario Outline: s\nGiven <a>\n{rest}"));
    assert_eq!(outline(""), ["3: no examples give `<a>` a value"]);
    assert_eq!(outline("|a|\n|1|"), ["3: no examples give `<a>` a value"]);
    assert_eq!(outline("Examples:\n|b|\n|1|\n|2|"), ["3: the examples have no column `a`"]);
    assert_eq!(outline("Examples:\n|a|a|\n|1|2|"), ["5: two columns are called `a`"]);
    assert_eq!(outline("Examples:\n|a|\n|1|2|"), ["6: this row has 2 cells where 1 should be"]);
    let empty = "4: this outline has no rows of examples, so it says nothing";
    assert_eq!(outline("Examples:\n|a|"), [empty]);
}

#[test]
fn every_error_is_reported_and_spares_the_other_scenarios() {
    let text = "Feature:\nScenario: a\nGiven x\nstray\nlines\nScenario: b\nGiven y\n\
                @bad tag\nScenario: c\nGiven z\nBackground:\nScenario: d\nGiven w\n```\nopen";
    assert_eq!(
        messages(text),
        [
            "4: this line does not start with a Gherkin keyword",
            "8: a tag cannot contain a space",
            "11: a background cannot stand here",
            "14: this doc string is never closed",
        ]
    );
    assert_eq!(scenarios(text), ["!a: Given x", "b: Given y", "!@bad c: Given z", "!d: Given w"]);
}

#[test]
fn an_error_in_a_background_damages_its_scenarios() {
    assert_eq!(
        scenarios("Feature:\nBackground:\nGvien a\nScenario: s\nWhen b"),
        ["!s: Given a; When b"]
    );
}

#[test]
fn an_outline_that_expands_too_far_is_refused() {
    let (steps, rows) = ("Given <a>\n".repeat(2_000), "|1|\n".repeat(2_000));
    let text = format!("Feature:\nScenario Outline:\n{steps}Examples:\n|a|\n{rows}");
    assert_eq!(messages(&text), ["2003: the scenarios expand to more than 256 MiB"]);
}

#[test]
fn the_files_of_a_model_share_the_limit_of_expansion() {
    let (step, rows) = ("x".repeat(100_000), "|1|\n".repeat(1_000));
    let text = format!("Feature:\nScenario Outline:\nGiven <a> {step}\nExamples:\n|a|\n{rows}");
    let mut sources = Sources::default();
    let files = ["a", "b", "c", "d"].map(|name| sources.add(name, text.as_str()));
    assert_eq!(read_features(&sources, &files[..2]).0.len(), 2);
    let (features, errors) = read_features(&sources, &files);
    let blamed: Vec<_> = errors.iter().map(|error| error.span().unwrap().file).collect();
    assert_eq!((features.len(), blamed), (0, vec![files[2]]));
}

#[test]
fn a_tag_filter_keeps_declarations_unless_it_rules_them_out() {
    let text = "Feature:\n@fast\nScenario: a\n@fast @wip\nScenario: b\nScenario: c\n\
                @invariant\nScenario: i\n@invariant @wip\nScenario: j";
    let scenarios = read(text).1.unwrap().scenarios;
    let kept = |expression: &str| -> String {
        let filter: TagFilter = expression.parse().unwrap();
        scenarios.iter().filter(|each| filter.keeps(each)).map(|each| each.title.as_str()).collect()
    };
    assert_eq!(kept("@fast"), "abij");
    assert_eq!(kept(&["@fast"; 1_000].join(" or ")), "abij");
    assert_eq!(kept("@fast and not @wip"), "ai");
    assert_eq!(kept(" not (@invariant or @fast) "), "c");
    for bad in ["fast", "@a and", "", &"(".repeat(100), &"(".repeat(2_000), &"not ".repeat(1_000)] {
        assert!(bad.parse::<TagFilter>().is_err());
    }
}

#[test]
fn a_file_with_too_many_lines_or_faults_is_given_up() {
    let long = format!("Feature:{}", "\n".repeat(1_000_001));
    assert_eq!(messages(&long), ["1000001: this file has more than 1000000 lines"]);
    let faulty = format!("Feature:\nScenario:\nGiven a\n|a|\n{}", "|a|b|\n".repeat(20_000));
    let last = messages(&faulty).pop().unwrap();
    assert_eq!(last, "10005: this file has too many faults to be read to its end");
    assert_eq!(scenarios(&faulty), [""; 0]);
}

#[test]
fn a_file_with_too_long_a_line_or_too_many_cells_is_given_up() {
    let long = format!("Feature:\n{}", "a".repeat((1 << 20) + 1));
    assert_eq!(messages(&long), ["2: this line is longer than 1 MiB"]);
    for mark in ["|", "@"] {
        let dense = format!("Feature:\n{}", (mark.repeat(750_001) + "\n").repeat(4));
        assert_eq!(
            messages(&dense),
            ["5: this file has more than 3000000 tags and bars of tables"]
        );
    }
}
