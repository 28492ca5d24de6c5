use crate::common::{Scratch, list, text};

fn asked(scratch: &Scratch, path: &str) -> Vec<serde_json::Value> {
    let json = scratch.run(&format!("questions {path} --format json")).exits(0).json();
    list(&json["questions"]).to_vec()
}

fn gherkin(question: &serde_json::Value) -> String {
    text(&question["gherkin"]).to_lowercase()
}

#[test]
fn the_wallet_is_asked_about_spending_past_the_daily_count() {
    let questions = asked(&Scratch::with("tests/cases/wallet.feature"), "wallet.feature");
    assert!((1..=12).contains(&questions.len()));
    let mut spending = questions.iter().filter(|question| question["operation"] == "Spend");
    assert!(
        spending.any(|question| gherkin(question).contains("use today is 3")),
        "{questions:#?}"
    );
}

#[test]
fn a_transfer_within_one_account_is_asked_about() {
    let questions = asked(&Scratch::with("tests/cases/transfers.feature"), "transfers.feature");
    let names_one_account_twice = |text: String| {
        let call = text.lines().find(|line| line.contains("when the clerk")).unwrap().to_owned();
        let names: Vec<&str> = call.split('"').skip(1).step_by(2).collect();
        names.len() == 2 && names[0] == names[1]
    };
    assert!(questions.iter().map(gherkin).any(names_one_account_twice), "{questions:#?}");
}

/// Whichever suggested answer the author picks, the model drafts and the question is gone.
#[test]
fn every_suggested_answer_can_be_pasted_in() {
    for file in ["wallet.feature", "cash-machine.feature", "heater.feature"] {
        let scratch = Scratch::with(&format!("tests/cases/{file}"));
        let original = scratch.read(file);
        for question in asked(&scratch, file) {
            let scenario = text(&question["gherkin"]);
            for choice in list(&question["choices"]) {
                let steps = list(choice).iter().map(|step| format!("    Then {}\n", text(step)));
                scratch.write(
                    "answered.feature",
                    format!("{original}\n{scenario}{}", steps.collect::<String>()),
                );
                let again = asked(&scratch, "answered.feature");
                assert!(again.iter().all(|other| other["gherkin"] != scenario), "{scenario}");
            }
        }
    }
}

#[test]
fn a_model_that_states_everything_has_no_questions() {
    let scratch = Scratch::new();
    scratch.write(
        "lamp.feature",
        "Feature: Lamp
  Scenario: On
    Given the lamp is off
    When the user presses the switch
    Then the lamp should be on

  Scenario: Off
    Given the lamp is on
    When the user presses the switch
    Then the lamp should be off
",
    );
    scratch.run("questions lamp.feature").exits(0).prints("nothing open");
}
