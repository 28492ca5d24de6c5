use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::{Step, Vocabulary};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{read, show};

fn step(lines: &str) -> Step {
    let feature = read(&format!("Feature:\nScenario:\n{lines}")).1.expect("it has a heading");
    feature.scenarios[0].steps[0].clone()
}

fn rewritten(entries: &[(&str, &[&str])], lines: &str) -> Result<Option<Vec<Step>>, Diagnostic> {
    let step = step(lines);
    let mut vocabulary = Vocabulary::default();
    let colours = [("rouge", "red"), ("vert", "green"), ("vert clair", "lime")];
    vocabulary.add_parameter("colour", &colours.map(|(a, b)| (a.into(), b.into())), step.span)?;
    for (expression, sentences) in entries {
        let sentences: Vec<_> = sentences.iter().map(ToString::to_string).collect();
        vocabulary.add_step(expression, &sentences, step.span)?;
    }
    vocabulary.rewrite(&step)
}

fn rewrite(expression: &str, sentences: &[&str], lines: &str) -> String {
    match rewritten(&[(expression, sentences)], lines) {
        Ok(Some(steps)) => steps.iter().map(show).collect::<Vec<_>>().join("; "),
        Ok(None) => "no match".to_owned(),
        Err(error) => error.message,
    }
}

#[test]
fn each_parameter_type_takes_its_own_values() {
    for (parameter, written, meant) in [
        ("{int}", "-1,200", "-1,200"),
        ("{number}", "12.50", "12.50"),
        ("{money}", "$5", "$5"),
        ("{money}", "5.50 EUR", "5.50 EUR"),
        ("{word}", "größe", "größe"),
        ("{string}", "'a b'", "\"a b\""),
        ("{string}", "« Ada »", "\"Ada\""),
        ("{value}", "\"a b\"", "\"a b\""),
        ("{}", "the old price", "the old price"),
        ("{colour}", "Vert  clair", "lime"),
    ] {
        let result = rewrite(
            &format!("I say {parameter}"),
            &["x is {1}"],
            &format!("Given I say {written}"),
        );
        assert_eq!(result, format!("Given x is {meant}"));
    }
    for (parameter, written) in [("{int}", "1.5"), ("{number}", "1,5"), ("{colour}", "bleu")] {
        assert_eq!(rewrite(parameter, &[], &format!("Given {written}")), "no match");
    }
}

#[test]
fn optional_text_alternatives_case_and_spacing_match() {
    let expression = r"I'm adding/buying {int} item(s) \(net\)";
    for text in ["I'm adding 1 item (net)", "i’m  BUYING 1 items (net)"] {
        assert_eq!(rewrite(expression, &["I add {int}"], &format!("When {text}")), "When I add 1");
    }
}

#[test]
fn a_step_may_stand_for_several_sentences_or_none() {
    let sentences = ["Given the level is {2}", "the name is \"{1}\"", "When I start"];
    assert_eq!(
        rewrite("{string} starts at {int}", &sentences, "When \"Ada\" starts at 3"),
        "Given the level is 3; Given the name is \"Ada\"; When I start"
    );
    assert_eq!(rewrite("I open the page", &[], "Given I open the page"), "");
}

#[test]
fn a_table_goes_to_the_sentence_that_announces_it_or_to_the_last() {
    let lines = "Given ces comptes\n|a|";
    assert_eq!(rewrite("ces comptes", &["these:", "x"], lines), r#"Given these: ["a"]; Given x"#);
    assert_eq!(rewrite("ces comptes", &["x", "these"], lines), r#"Given x; Given these ["a"]"#);
}

#[test]
fn placeholders_follow_their_values() {
    let lines = "When je paie $<sum>\nExamples:\n|sum|\n|25|";
    let steps = rewritten(&[("je paie {money}", &["the user pays {1}"])], lines).unwrap().unwrap();
    let placeholder = &steps[0].placeholders[0];
    assert_eq!((&*placeholder.name, &steps[0].text[placeholder.range.clone()]), ("sum", "25"));
}

#[test]
fn ambiguity_is_an_error() {
    let error = rewritten(&[("pay {int}", &[]), ("pay {word}", &[])], "When pay 5").unwrap_err();
    assert_eq!(error.message, "two vocabulary entries match this step");
    assert_eq!(
        rewrite("{} and {}", &["{1}"], "When a and b and c"),
        "this step matches its vocabulary entry in two ways"
    );
    assert_eq!(rewrite("{} and {}", &["{2}"], "When a and b"), "When b");
}

#[test]
fn a_faulty_entry_is_refused() {
    for (expression, sentence, message) in [
        ("{size}", "x", "there is no parameter type `{size}`"),
        ("{int}", "{2}", "`{2}` does not name one parameter"),
        ("{int} {int}", "{int}", "`{int}` does not name one parameter"),
        ("{int}", "{1", "a `{` in this entry's sentence is never closed"),
        ("a", " ", "this entry's sentence is empty"),
        ("a (b", "x", "this is not a Cucumber Expression"),
    ] {
        let result = rewrite(expression, &[sentence], "Given a");
        assert!(result.starts_with(message), "{result}");
    }
}

#[test]
fn a_suggestion_has_a_parameter_for_each_value() {
    assert_eq!(
        Vocabulary::suggest(&step("Then Ada's R2 shows \"on\" at $4.50 (net)")),
        r#"[vocabulary.steps]
"Ada's R2 shows {string} at ${number} \\(net\\)" = ["the NOUN should be {1}", "the NOUN should be {2}"]"#
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 100, ..Config::default() })]

    #[test]
    fn a_suggested_entry_matches_its_step(text in r#"a[aé1 .,$'"{}()/\\*+-]{0,14}"#) {
        let lines = format!("When {text}");
        let suggestion = Vocabulary::suggest(&step(&lines));
        // These strings are spelt alike in TOML and JSON.
        let (key, sentence) = suggestion.lines().last().unwrap().rsplit_once(" = ").unwrap();
        let [key, sentence] = [key, sentence].map(|text| serde_json::from_str::<String>(text).unwrap());
        let result = rewrite(&key, &[&sentence], &lines);
        prop_assert!(result.starts_with("When the user VERBS"), "{key}: {result}");
    }
}
