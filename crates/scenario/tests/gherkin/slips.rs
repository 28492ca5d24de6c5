use pretty_assertions::assert_eq;

use crate::{messages, read, scenarios};

fn hints(text: &str) -> Vec<String> {
    read(text).2.into_iter().flat_map(|diagnostic| diagnostic.hints).collect()
}

#[test]
fn a_slip_in_a_step_keyword_is_an_error_wherever_it_stands() {
    for slip in ["Gvien", "given", "GIVEN", "Given:", "Givne", "Give", "Givenn", "gvien"] {
        for above in ["", "Some words\n", "A sentence.\n", "Given x\n"] {
            let text = format!("Feature:\nScenario: s\n{above}{slip} the level is 1\nWhen b");
            assert_eq!(hints(&text), ["write `Given`"], "{text}");
            assert!(scenarios(&text)[0].ends_with("Given the level is 1; When b"), "{text}");
        }
    }
}

#[test]
fn a_scenario_all_in_lower_case_has_an_error_on_each_line() {
    assert_eq!(
        hints("feature:\nscenario: s\ngiven a\nand b\nwhen c\nthen d"),
        [
            "write `Feature:`",
            "write `Scenario:`",
            "write `Given`",
            "write `And`",
            "write `When`",
            "write `Then`",
        ]
    );
}

#[test]
fn a_slip_in_a_heading_is_an_error() {
    for slip in ["Scenaro:", "scenario:", "SCENARIO:", "Scenario :", "Scenario", "Scenario 1:"] {
        for above in ["", "A sentence.\n", "Scenario: t\nGiven x\n"] {
            let text = format!("Feature:\n{above}{slip} s\nGiven a");
            assert_eq!(hints(&text), ["write `Scenario:`"], "{text}");
        }
    }
    assert_eq!(hints("Feature:\nBackgound:\nGiven a"), ["write `Background:`"]);
    assert_eq!(hints("Feature:\nScenario outline: s\nGiven a"), ["write `Scenario Outline:`"]);
    assert_eq!(
        hints("Feature:\nScenario: s\nGiven <a>\nExamles:\n|a|\n|1|"),
        ["write `Examples:`"]
    );
    let french = "# language: fr\nFonctionnalité:\nScenario: s\nSoit a\nalors b";
    assert_eq!(hints(french), ["write `Scénario:`", "write `Alors`"]);
}

#[test]
fn prose_stays_description() {
    for prose in [
        "The customer pays",
        "They pay first",
        "Give the customer a receipt",
        "Whenever it rains",
        "The card is kept\nwhen the PIN is wrong",
        "It is kept\nand the bank is told",
        "It is kept\ngiven that the PIN is wrong.",
        "Rules:\n- one\n- two",
        "Background information follows",
        "Note: nothing",
    ] {
        let text = format!("Feature:\n{prose}\nScenario: s\n{prose}\nGiven a");
        assert_eq!(messages(&text), [""; 0], "{text}");
        assert_eq!(scenarios(&text), ["s: Given a"]);
    }
    let list =
        "Feature:\nScenarios:\n* one\n* two\nWhen it rains, we stay in.\nScenario: s\nGiven a";
    assert_eq!(messages(list), [""; 0]);
}

#[test]
fn steps_under_no_heading_are_pointed_out() {
    assert_eq!(
        messages("Feature:\nTest: t\nGiven a\nWhen b\nThen c"),
        ["4: these lines look like steps, but are only description"]
    );
}
