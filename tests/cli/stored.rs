//! What a release wrote or read still opens. The files in `tests/stored` are never regenerated.

use gherkinz::input::Config;
use pretty_assertions::assert_eq;
use serde_json::json;

use crate::common::{Scratch, repository};

const RELEASE: &str = "tests/stored/0.1.0";

fn project() -> Scratch {
    let scratch = Scratch::new();
    for file in repository(RELEASE).read_dir().unwrap() {
        scratch.copy(file.unwrap().path().to_str().unwrap());
    }
    scratch
}

#[test]
fn every_key_of_a_model_is_read() {
    let config = Config::read(&repository(RELEASE).join("gherkinz.toml")).unwrap();
    let [club, strict] = &config.models[..] else { panic!("{:?}", config.models) };
    let file = |name| config.folder.join(name);
    assert_eq!([&club.paths, &strict.paths], [&[file("club.feature")]; 2]);
    assert_eq!((&club.output, &club.spec), (&Some(file("club.tex")), &Some(file("edited.tex"))));
    assert_eq!(club.settings.title.as_deref(), Some("The club's till"));
    assert_eq!((club.settings.strict, strict.settings.strict), (false, true));
    assert_eq!(club.settings.set_size, Some(4));
    assert_eq!(club.settings.sizes, [("PERSON".to_owned(), 3)].into());
}

/// The features draft and pass only with the tags and with every table of the vocabulary.
#[test]
fn the_vocabulary_and_the_partitions_take_effect() {
    let scratch = project();
    scratch.run("verify --model club").exits(0).prints("3 scenarios: 3 pass");
    let run = scratch.run("tests --model club --operation Pay").exits(0);
    run.prints("total + amount? > 150").prints("total ≥ 100");
}

#[test]
fn each_generated_document_is_checked_and_replaced_without_force() {
    let scratch = project();
    scratch.edit("club.feature", "Paying again", "Paying once more");
    for file in ["club.tex", "club.txt", "club.md", "club.html"] {
        let command = format!("generate --model club -o {file}");
        scratch.run(&format!("{command} --check")).exits(1).says("is out of date");
        scratch.run(&command).exits(0);
        assert!(scratch.read(file).contains("Paying once more"), "{file}");
    }
    scratch.run("generate --model club -o edited.tex").exits(2).says("was edited");
}

#[test]
fn each_graph_is_replaced() {
    let scratch = project();
    for file in ["graph.dot", "graph.mmd", "graph.md"] {
        scratch.run(&format!("check --model club --graph {file} --project total")).exits(0);
        assert!(scratch.read(file).contains("total = "), "{file}");
    }
}

#[test]
fn a_specification_keeps_its_set_size_its_units_and_its_saved_walk() {
    let scratch = project();
    let report = scratch.run("check club.tex --format json").exits(0).json();
    assert_eq!([&report["states"], &report["sizes"]], [&json!(240), &json!({ "PERSON": 4 })]);
    let found = scratch.run_args(&["find", "club.tex", "--where", "the total is $1", "--format=z"]);
    found.exits(0).prints("total = 100");
    scratch.run("verify walk.feature --spec club.tex").exits(0).prints("1 pass");
}
