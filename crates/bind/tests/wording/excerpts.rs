//! A wording reads a scenario against a part of its machine as `bind` does against the whole.

use gherkinz_bind::wording::Wording;
use gherkinz_bind::{Model, Options, bind};
use gherkinz_diagnostic::Sources;
use gherkinz_scenario::{Vocabulary, read_feature};
use gherkinz_z::Machine;

fn library() -> Machine {
    let many =
        |pattern: &str| (0..80).map(|at| pattern.replace('#', &at.to_string())).collect::<String>();
    let operation = r"\also NAME \defs [\Delta S; by? : \nat; r! : REPORT | count' = count + by?]";
    let named = ["Add", "AddBook", "Login", "DoLock", "ReturnLate", "Pay", r"Op\_1\_2", "PayFine"];
    crate::machine(&format!(
        r"\begin{{axdef}} {} dailyLimit : \nat \end{{axdef}}
          \begin{{zed}} REPORT ::= {} ok | tooLate | fined \ldata \nat \rdata \also
          S \defs [count : \nat] \also Init \defs [S'] {} {}
          \also Quote \defs [\Xi S; lateFee! : \nat] \end{{zed}}",
        many("limit#, "),
        many("reason# | "),
        many(&operation.replace("NAME", "Step#")),
        named.map(|name| operation.replace("NAME", name)).concat(),
    ))
}

#[test]
fn a_scenario_means_what_it_does_on_the_whole_machine() {
    let machine = library();
    let wording = Wording::of_machine(&machine);
    let script = |model: Model| Some(format!("{:?}", model.scenarios.first()?.script));
    for (when, name) in [
        ("operation Step17 is called", Some("Step17")),
        ("operation \"Op_1_2\" is called", Some("Op")),
        ("I add 2\nThen it should succeed", Some("ok")),
        ("the clerk adds a book", Some("AddBook")),
        ("the clerk logs in", Some("Login")),
        ("the clerk locks", Some("DoLock")),
        ("the clerk returns 2", Some("ReturnLate")),
        ("the clerk paid a fine", Some("PayFine")),
        ("I add 2\nThen it should be refused with \"too late\"", Some("tooLate")),
        ("I add 2\nThen the count should be at most the daily limit", Some("dailyLimit")),
        ("I add 2\nThen this holds:\n\"\"\"\nr! = fined~limit41\n\"\"\"", Some("fined")),
        ("the clerk adds 2\nThen the late fee should be 2", None),
        ("the clerk sings", None),
    ] {
        let gherkin = format!("Scenario:\nWhen {when}\nThen the count should be 2\n");
        let mut sources = Sources::default();
        let file = sources.add("", format!("Feature:\n{gherkin}"));
        let options = Options { specification: Some(&machine), ..Options::default() };
        let whole =
            bind(read_feature(&sources, file).0.as_slice(), &Vocabulary::default(), options);
        let read = wording.read(&gherkin, &[]);
        let terms = |model: &Model| -> Vec<_> {
            let calls = model.scenarios.iter().flat_map(|it| &it.script.calls);
            calls.flat_map(|call| &call.expected).map(|it| it.term.clone()).collect()
        };
        assert_eq!(read.as_ref().map(terms).unwrap_or_default(), terms(&whole.model), "{when}");
        let read = read.and_then(script);
        assert_eq!(read, script(whole.model), "{when}");
        assert_eq!(read.is_some(), name.is_some(), "{when}: {:?}", whole.diagnostics);
        assert!(read.iter().zip(name).all(|(script, name)| script.contains(name)), "{when}");
    }
}
