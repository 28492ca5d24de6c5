//! A scenario is read against an excerpt of a machine as it is against the whole.

use gherkinz_bind::wording::Wording;
use gherkinz_bind::{Options, bind};
use gherkinz_diagnostic::Sources;
use gherkinz_scenario::{Vocabulary, read_feature};
use gherkinz_z::Machine;

fn library() -> Machine {
    let fillers = (0..40).map(|at| format!("Step{at}"));
    let named = ["Add", "AddBook", "Login", "DoLock", "ReturnLate", "Pay", r"Op\_1\_2", "PayFine"];
    let operations: String = (fillers.chain(named.map(String::from)))
        .map(|name| format!(r"\also {name} \defs [\Delta S; by? : \nat | count' = count + by?]"))
        .collect();
    crate::machine(&format!(
        r"\begin{{zed}} S \defs [count : \nat] \also Init \defs [S'] {operations}
          \also Quote \defs [\Xi S; lateFee! : \nat] \end{{zed}}"
    ))
}

/// The calls and what is expected of them, or the errors.
fn reading(gherkin: &str, machine: &Machine) -> Result<String, Vec<String>> {
    let mut sources = Sources::default();
    let file = sources.add("", gherkin);
    let options = Options { specification: Some(machine), ..Options::default() };
    let bound = bind(read_feature(&sources, file).0.as_slice(), &Vocabulary::default(), options);
    match &bound.model.scenarios[..] {
        [scenario] => Ok(format!("{:?}", scenario.script)),
        _ => Err(bound.diagnostics.into_iter().map(|it| it.message).collect()),
    }
}

#[test]
fn an_excerpt_has_few_operations_and_gives_the_same_reading() {
    let machine = library();
    let wording = Wording::of_machine(&machine);
    for (when, operation) in [
        ("operation Step17 is called", Some("Step17")),
        ("operation \"Op_1_2\" is called", Some(r"Op\_1\_2")),
        ("I add 2", Some("Add")),
        ("the clerk adds a book", Some("AddBook")),
        ("the clerk logs in", Some("Login")),
        ("the clerk locks", Some("DoLock")),
        ("the clerk returns 2", Some("ReturnLate")),
        ("the clerk paid a fine", Some("PayFine")),
        ("the clerk adds 2\nThen the late fee should be 2", None),
        ("the clerk sings", None),
    ] {
        let gherkin = format!("Feature:\nScenario:\nWhen {when}\nThen the count should be 2\n");
        let excerpt = wording.excerpt(&gherkin).expect("it is checked on the machine");
        assert!(excerpt.operations.len() < 8, "{when}");
        let read = reading(&gherkin, &excerpt);
        assert_eq!(read, reading(&gherkin, &machine), "{when}");
        assert_eq!(read.is_ok(), operation.is_some(), "{when}: {read:?}");
        assert!(read.iter().zip(operation).all(|(script, name)| script.contains(name)), "{when}");
    }
}
