//! What holds of the tests of any model.

use std::collections::BTreeSet;

use gherkinz::Document;
use gherkinz::analysis::derive::{Options, Standing};
use gherkinz::engine::{Binding, Value, holds};
use gherkinz::render::suite::Suite;
use gherkinz::z::{Name, Term};
use itertools::{Itertools, iproduct};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Run, Scratch};
use crate::{objectives, text, verified};

#[test]
fn savings_gets_at_least_46_cases_and_nothing_is_undecided() {
    let leaves = objectives(&Scratch::with("tests/models/savings.tex"), &["savings.tex"]);
    let statuses: BTreeSet<_> = leaves.iter().map(|leaf| text(&leaf["status"])).collect();
    assert_eq!(statuses, ["case", "unsatisfiable"].into());
    assert!(leaves.iter().map(|leaf| text(&leaf["name"])).all_unique());
    let cases = leaves.iter().filter(|leaf| leaf["status"] == "case");
    let distinct = cases.map(|leaf| (text(&leaf["operation"]), text(&leaf["case"]["z"]))).unique();
    assert!(distinct.count() >= 46);
}

#[test]
fn scenarios_pass_on_a_hand_written_specification() {
    for name in ["bank.tex", "savings.tex", "triangle.tex"] {
        verified(&Scratch::with(&format!("tests/models/{name}")), name, name);
    }
}

#[test]
fn scenarios_pass_on_a_draft_and_keep_its_wording() {
    for (name, step) in [
        ("bank", "When the customer withdraws 1\n"),
        ("library.feature", "When \"PERSON1\" borrows \"BOOK1\"\n"),
        ("heater.feature", "When the user raises the target by 1\n"),
    ] {
        let scratch = Scratch::with(&format!("tests/cases/{name}"));
        scratch.run(&format!("generate {name} -o draft.tex")).exits(0);
        let gherkin = verified(&scratch, name, "draft.tex");
        assert!(gherkin.contains(step), "{gherkin}");
    }
}

#[test]
fn a_call_with_no_place_for_its_value_keeps_its_step() {
    let scratch = Scratch::with("features/infusion-pump.feature");
    scratch.run("generate infusion-pump.feature -o pump.tex").exits(0);
    let gherkin = verified(&scratch, "infusion-pump.feature --operation RequestDose", "pump.tex");
    assert!(
        gherkin.contains("When the patient requests a dose\n    And the dose is 1\n"),
        "{gherkin}"
    );
}

#[test]
fn a_loose_result_is_listed_or_described() {
    let gherkin = verified(&Scratch::with("tests/derive/loose.tex"), "loose.tex", "loose.tex");
    for step in [
        "the light should be one of \"amber\" or \"red\"",
        "the fee should be at least 8",
        "Given the tariff is 1",
        r"\# BAY = 2",
    ] {
        assert!(gherkin.contains(step), "no {step:?} in:\n{gherkin}");
    }
    let leaves = objectives(&Scratch::with("tests/models/triangle.tex"), &["triangle.tex"]);
    let results = leaves.iter().filter_map(|leaf| leaf["case"]["results"].as_array());
    assert_eq!(results.map(Vec::len).collect::<BTreeSet<_>>(), [0, 1, 4].into());
}

#[test]
fn scenarios_fail_on_a_specification_with_a_slip() {
    let scratch = Scratch::with("tests/models/bank.tex");
    verified(&scratch, "bank.tex", "bank.tex");
    let right = scratch.read("bank.tex");
    for (old, new) in [
        (r"0 < amount? < amountLimit", r"0 < amount? \leq amountLimit"),
        ("creditLimit = 21", "creditLimit = 20"),
        ("2 * credit", "2 + credit"),
        (r"kind \neq fresh \\ kind' = kind \\ credit'", r"kind' = kind \\ credit'"),
        (r"kind' = saving \land credit' = credit", "kind' = saving"),
    ] {
        scratch.write("slip.tex", &right).edit("slip.tex", old, new);
        scratch.run("verify derived.feature --spec slip.tex").exits(1);
    }
}

#[test]
fn a_limit_of_the_search_is_not_tested_as_a_rule() {
    let leaves = objectives(&Scratch::with("tests/cases/heater.feature"), &["heater.feature"]);
    let steps = leaves.iter().filter_map(|leaf| leaf["case"]["inputs"]["step?"].as_str());
    let steps = steps.map(|step| step.parse::<i64>().expect("a number"));
    assert_eq!(steps.minmax().into_option(), Some((0, 5)));
}

#[test]
fn the_latex_type_checks_whatever_names_are_taken() {
    let scratch = Scratch::with("tests/derive/loose.tex");
    let taken =
        r"\begin{axdef} CAR1, Signal\_VIS : \nat \where CAR1 = 1 \\ Signal\_VIS = 2 \end{axdef}";
    scratch.write("loose.tex", scratch.read("loose.tex") + taken);
    let tex = scratch.run("tests loose.tex --format tex --pruned").exits(0).stdout;
    assert!(tex.contains(r"Admit\_VIS \defs \pre Admit"), "{tex}");
    let mut sources = gherkinz_diagnostic::Sources::default();
    let file = sources.add("tests.tex", tex);
    let tree = gherkinz::z::read(&sources, file).expect("readable Z");
    gherkinz::z::type_check(&tree).expect("well-typed Z");
}

fn compile(program: &str, args: &[&str]) {
    for model in ["tests/models/savings.tex", "tests/derive/loose.tex", "tests/cases/bank"] {
        let (scratch, name) = (Scratch::with(model), model.rsplit('/').next().expect("a name"));
        scratch
            .write("out.tex", scratch.run(&format!("tests {name} --format tex")).exits(0).stdout);
        Run::of(scratch.program(program).args(args).arg("out.tex")).exits(0);
    }
}

#[test]
#[ignore = "needs fuzz"]
fn fuzz_accepts_the_latex() {
    compile("fuzz", &[]);
}

#[test]
#[ignore = "needs pdflatex"]
fn pdflatex_compiles_the_latex() {
    compile("pdflatex", &["-interaction=nonstopmode", "-halt-on-error"]);
}

#[test]
fn an_operation_with_no_value_is_a_finding() {
    let scratch = Scratch::new();
    scratch.write(
        "ratio.tex",
        r"\begin{schema}{S} n : 0 \upto 3 \end{schema}
          \begin{schema}{Init} S' \where n' = 1 \end{schema}
          \begin{schema}{Share} \Xi S \\ part! : \num \where n < 2 \\ part! = 6 \div n \end{schema}",
    );
    let run = scratch.run("tests ratio.tex --tactic ranges:n:0");
    run.exits(1).prints("it divides by zero").prints("part! = 6");
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::with("tests/cases/library.feature");
    let [one, four] = ["1", "4"].map(|threads| {
        let mut command = scratch.command(&["tests", "library.feature", "--from-init"]);
        Run::of(command.env("RAYON_NUM_THREADS", threads)).exits(0).stdout
    });
    assert_eq!(one, four);
}

fn guard() -> impl Strategy<Value = String> {
    let number =
        || prop::sample::select(&["x", "y", "i?", "1", "2", "x + i?", "y - i?", "2 * x"][..]);
    let sign = prop::sample::select(&["<", r"\leq", "=", r"\neq", ">", r"\geq"][..]);
    let atom = (number(), sign, number()).prop_map(|(a, sign, b)| format!("{a} {sign} {b}"));
    atom.prop_recursive(2, 4, 2, |inner| {
        let word = prop::sample::select(&[r"\land", r"\lor", r"\implies", r"\iff"][..]);
        (inner.clone(), word, inner).prop_map(|(a, word, b)| format!("({a}) {word} ({b})"))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// Against trying every value with the reference evaluator.
    #[test]
    fn cases_and_pruning_agree_with_listing(first in guard(), second in guard(), third in guard()) {
        let tex = format!(
            r"\begin{{schema}}{{S}} x, y : 0 \upto 2 \end{{schema}}
              \begin{{schema}}{{Init}} S' \where x' = 0 \\ y' = 0 \end{{schema}}
              \begin{{zed}}
                A \defs [\Delta S; i? : 0 \upto 2 | ({first}) \land x' = x + i? \land y' = y] \also
                B \defs [\Delta S; i? : 0 \upto 2 | ({second}) \land x' = x \land (({third}) \implies y' > i?)] \also
                Op \defs A \lor B
              \end{{zed}}"
        );
        let loaded = gherkinz::load(vec![Document::new("random.tex", tex)]).expect("a model");
        let suite = Suite::derive(&loaded, Options::default()).expect("tests");
        let (tests, operation) = (&suite.tests[0], suite.machine.operations[0].predicate());
        let is_true = |term: &Term, values: &Binding| holds(term, &suite.world, values) == Ok(true);
        let bind = |names: &[&str], values: &[i64]| -> Binding {
            names.iter().map(|name| Name::new(name)).zip(values.iter().copied().map(Value::Int)).collect()
        };
        let results = |situation: &Binding| {
            let all = iproduct!(0..3, 0..3).map(|(x, y)| bind(&["x'", "y'"], &[x, y]));
            all.filter(|after| is_true(&operation, &situation.with(after))).collect_vec()
        };
        for (at, objective) in tests.leaves() {
            let conditions = Term::and(tests.conditions(at));
            if let Some(case) = tests.case_of(objective) {
                prop_assert!(is_true(&conditions, &case.situation()));
                prop_assert_eq!(&case.expected.results, &results(&case.situation()));
                prop_assert_eq!(case.expected.results.is_empty(), !tests.is_valid(at));
                continue;
            }
            prop_assert_eq!(&objective.standing, &Standing::Unsatisfiable);
            let situations = iproduct!(0..3, 0..3, -4..7).map(|(x, y, i)| bind(&["x", "y", "i?"], &[x, y, i]));
            let mut members = situations.filter(|it| is_true(&conditions, it));
            let case = tests.lineage(at).into_iter().find_map(|it| it.case.filter(|_| it.tactic.name() == "dnf"));
            let own = suite.machine.operations[0].cases.iter().find(|it| Some(it.name) == case);
            let applies = |it: &Binding| match own {
                Some(own) => results(it).iter().any(|after| is_true(&own.predicate(), &it.with(after))),
                None => results(it).is_empty() != tests.is_valid(at),
            };
            prop_assert!(!members.any(|it| applies(&it)), "{} was pruned", objective.name);
        }
    }
}
