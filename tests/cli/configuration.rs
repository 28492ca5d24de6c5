use pretty_assertions::assert_eq;

use crate::common::{Run, Scratch};
use crate::{ACCOUNT, SPEC, starter};

fn two_models() -> Scratch {
    let scratch = starter();
    let bank =
        "[models.bank]\npaths = \"bank\"\noutput = \"specs/bank.tex\"\ntitle = \"Our bank\"\n";
    scratch.copy("tests/cases/bank").write("gherkinz.toml", scratch.read("gherkinz.toml") + bank);
    scratch
}

#[test]
fn every_model_goes_to_its_output_from_any_folder() {
    let scratch = two_models();
    Run::of(scratch.command(&["generate"]).current_dir(scratch.path("bank"))).exits(0);
    assert!(scratch.read("specs/bank.tex").contains(r"\title{Our bank}"));
    assert!(scratch.read(SPEC).contains(r"\title{An account}"));
    scratch.run("generate --check").exits(0);
}

#[test]
fn a_model_is_chosen_by_name_or_by_path() {
    let scratch = two_models();
    scratch.run("generate --model bank").exits(0);
    assert!(!scratch.path(SPEC).exists());
    assert_eq!(scratch.run("generate bank").stdout, scratch.read("specs/bank.tex"));
    scratch.run("generate --model bnak").exits(2).says("it has bank, main");
    scratch.run("generate -o one.tex").exits(2).says("--model");
}

#[test]
fn an_error_in_one_model_stops_all_writing_but_not_all_reports() {
    let scratch = two_models();
    scratch.edit(ACCOUNT, "should be 40", "shuold be 40").run("generate").exits(2);
    assert!(!scratch.path("specs").exists());
    let json = scratch.run("trace --format json").exits(2).json();
    let models = &json["models"];
    assert_eq!(
        [&json["status"], &models[0]["status"], &models[1]["status"]],
        ["error", "success", "error"]
    );
    assert_eq!(models[1]["diagnostics"][0]["places"][0]["file"], ACCOUNT);
}

#[test]
fn a_models_vocabulary_adds_to_the_shared_one() {
    let scratch = starter();
    let expected = scratch.run("explain --format fol").exits(0).stdout;
    scratch.edit(ACCOUNT, "the customer deposits 30", "30 goes ka-ching");
    scratch.edit(ACCOUNT, "the balance should be 40", "the stash should be 40");
    let vocabulary = r#"
[vocabulary.parameters]
noise = ["ka-ching", "clink"]
[vocabulary.nouns]
stash = "balance"
[models.main.vocabulary.steps]
"{int} goes {noise}" = "the customer deposits {1}"
"#;
    scratch.write("gherkinz.toml", scratch.read("gherkinz.toml") + vocabulary);
    assert_eq!(scratch.run("explain --format fol").exits(0).stdout, expected);
    let mut elsewhere = Scratch::new().command(&["explain", "--format", "fol"]);
    elsewhere.current_dir(std::env::temp_dir()).arg(scratch.path("features"));
    assert_eq!(Run::of(&mut elsewhere).stdout, expected);
}

#[test]
fn a_fault_in_the_file_is_shown_at_its_line() {
    for (lines, message) in [
        ("paths = \"a\"\nouptut = \"b\"", "unknown field `ouptut`"),
        ("output = \"a\"\npaths = 3", "a string, or a list of strings"),
        ("output = \"a\"\npaths = []", "has no paths"),
        ("paths = 'a'\noutput = “b”", "straight quotation marks"),
        ("paths = 'a'\noutput =\u{a0}'b'", "no-break space"),
        ("paths = 'a'\noutput = \"specs\\main.tex\"", "write `/` in a path"),
        ("paths = 'a'\noutput = \"specs\\till.tex\"", "write `/` in a path"),
        ("paths = \"a\"\nset-size = 0", "from 1 to 10000"),
        ("paths = \"a\"\ntags = \"@a or\"", "not a tag expression"),
        ("paths = \"a\"\nvocabulary.steps.\"{colour}\" = \"x\"", "colour"),
    ] {
        let scratch = Scratch::new();
        scratch.write("gherkinz.toml", format!("[models.a]\n{lines}\n"));
        scratch.run("generate").exits(2).says(message).says("gherkinz.toml:3");
    }
}

#[test]
fn two_models_cannot_share_an_output() {
    let scratch = two_models();
    let config = scratch.read("gherkinz.toml");
    for spelling in ["./specs/main.tex", "bank/../specs/main.tex"] {
        scratch.write("gherkinz.toml", config.replace("specs/bank.tex", spelling));
        scratch.run("generate").exits(2).says("the same output");
    }
}

#[test]
fn a_size_must_name_a_given_set() {
    let run = Scratch::with("tests/models/bank.tex").run("check bank.tex --size PERSON=3");
    run.exits(2).says("`PERSON`, which is not a given set");
}

#[test]
fn a_hand_written_model_does_not_stop_the_commands_that_need_scenarios() {
    let scratch = starter();
    let config = scratch.read("gherkinz.toml") + "[models.z]\npaths = 'bank.tex'\n";
    scratch.copy("tests/models/bank.tex").write("gherkinz.toml", &config);
    for command in ["generate", "generate --check", "verify", "explain", "trace", "questions"] {
        scratch.run(command).exits(0);
    }
    scratch.run("check").exits(0).prints("241 states").prints("101 states");
    scratch.run("generate --model z").exits(2).says("takes feature files");
    scratch.write("gherkinz.toml", config + "[models.v]\npaths = 'bank'\nspec = 'bank.tex'\n");
    scratch.copy("tests/cases/bank").run("generate --check").exits(0);
}

#[test]
fn a_file_of_a_model_is_verified_against_the_models_output() {
    let scratch = starter();
    scratch.run("verify").exits(2).says("run `gherkinz generate`");
    scratch.run("generate").exits(0);
    scratch.run(&format!("verify {ACCOUNT}")).exits(0).prints("4 pass");
}

#[test]
fn tags_need_match_in_only_one_model_or_one_version() {
    let scratch = two_models();
    scratch.write("old.feature", scratch.read(ACCOUNT)).run("generate").exits(0);
    scratch.edit(ACCOUNT, "  Scenario: Paying in", "  @fast\n  Scenario: Paying in");
    scratch.run("verify --tags @fast").exits(0).prints("1 scenario: 1 pass");
    scratch.run("verify --tags @typo").exits(2).says("matches the tags");
    scratch.run("diff old.feature features --tags @fast").exits(0).prints("Deposit is a new");
}
