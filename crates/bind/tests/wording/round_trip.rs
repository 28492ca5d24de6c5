//! What is printed must read back with the meaning that it was printed from.

use gherkinz_bind::wording::Wording;
use gherkinz_bind::{Options, bind, read_sentence};
use gherkinz_diagnostic::{Sources, Span};
use gherkinz_engine::replay::{Replayer, Script, Verdict};
use gherkinz_engine::{Binding, Query, Trace, Transition, Value, World, solve};
use gherkinz_scenario::{Vocabulary, read_feature};
use gherkinz_z::{Machine, Name, Op, Term};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::sentences::{SENTENCES, SHOP, predicate};

/// Names that the language has its own use for, or could confuse.
#[rustfmt::skip]
const NAMES: [&str; 24] = [
    "credit", "useToday", "isOpen", "a", "s", "x1", "in", "item", "items", "max\\_size", "holds",
    "number", "numberOfSeats", "currentLevel", "level", "error", "result", "it", "previousLevel",
    "seconds", "user", "Total", "outcome", "n_1",
];
const OPERATIONS: [&str; 6] = ["PayIn", "Up", "Set\\_all", "Refuse", "Add", "Half"];
const TYPES: &str = r"\begin{zed} [PERSON] \also WORD ::= none | empty | no | yes | one | notReady \also
    BOX ::= shut | full \ldata \num \rdata \end{zed}";

/// A set in Z, and some of its members.
#[derive(Debug, Clone)]
struct Shape(&'static str, Vec<Value>);

fn shape() -> impl Strategy<Value = Shape> {
    let number = || (-20..2_000_i64).prop_map(Value::Int).boxed();
    let person = || (0..2_u32).prop_map(Value::Atom).boxed();
    let word = || (0..6_u32).prop_map(Value::Atom).boxed();
    let set = |member: BoxedStrategy<Value>| vec(member, 0..3).prop_map(Value::set).boxed();
    let pair = |left, right| Strategy::prop_map((left, right), |(a, b)| Value::pair(a, b)).boxed();
    let numbered = |key: fn(usize) -> Value, item: BoxedStrategy<Value>| {
        let pairs = move |items: Vec<Value>| {
            Value::set(items.into_iter().enumerate().map(|(at, item)| Value::pair(key(at), item)))
        };
        vec(item, 0..3).prop_map(pairs).boxed()
    };
    let (place, owner) = (|at| Value::Int(at as i64 + 1), |at| Value::Atom(at as u32));
    let boxed = number().prop_map(|content| Value::Variant(1, content.into())).boxed();
    let shapes = [
        (r"\num", number()),
        ("WORD", word()),
        ("PERSON", person()),
        ("BOX", boxed),
        (r"\power PERSON", set(person())),
        (r"\power WORD", set(word())),
        (r"\power \num", set(number())),
        (r"\power (\power PERSON)", set(set(person()))),
        (r"PERSON \cross \num", pair(person(), number())),
        (r"PERSON \rel WORD", set(pair(person(), word()))),
        (r"\num \rel PERSON", set(pair((1..3_i64).prop_map(Value::Int).boxed(), person()))),
        (r"PERSON \pfun \num", numbered(owner, number())),
        (r"PERSON \pfun \power PERSON", numbered(owner, set(person()))),
        (r"\seq PERSON", numbered(place, person())),
        (r"\seq \num", numbered(place, number())),
    ];
    select(shapes.to_vec())
        .prop_flat_map(|(z, value)| vec(value, 4).prop_map(move |values| Shape(z, values)))
}

/// Each operation stores its input in one variable, and gives out the old value.
fn registers(variables: &[(&str, Shape)], operations: &[&str]) -> Machine {
    let declarations = variables.iter().map(|(name, Shape(z, _))| format!("{name} : {z}"));
    let state = declarations.collect::<Vec<_>>().join("; ");
    let mut latex =
        format!(r"{TYPES} \begin{{zed}} State \defs [{state}] \also Init \defs [State']");
    for (operation, (name, Shape(z, _))) in operations.iter().zip(variables) {
        let others = variables.iter().filter(|(other, _)| other != name);
        let frame: String =
            others.map(|(other, _)| format!(r" \land {other}' = {other}")).collect();
        latex += &format!(
            r" \also {operation} \defs [\Delta State; {name}?, {name}! : {z} |
               {name}' = {name}? \land {name}! = {name}{frame}]"
        );
    }
    crate::machine(&(latex + r" \end{zed}"))
}

fn walk(variables: &[(&str, Shape)], operations: &[&str], calls: &[usize]) -> Trace {
    let start = variables.iter().map(|(name, shape)| (Name::new(name), shape.1[0].clone()));
    let mut trace = Trace { start: start.collect(), steps: Vec::new() };
    for (step, &at) in calls.iter().enumerate() {
        let (name, value) = (Name::new(variables[at].0), &variables[at].1.1[step + 1]);
        let before = trace.last_state();
        let one = |name, value: &Value| Binding::from_iter([(name, value.clone())]);
        trace.steps.push(Transition {
            operation: Name::new(operations[at]),
            case: Name::new(operations[at]),
            inputs: one(name.decorated("?"), value),
            outputs: one(name.decorated("!"), before.get(name).expect("a whole state")),
            after: before.with(&one(name, value)),
        });
    }
    trace
}

fn read_back(gherkin: &str, machine: &Machine) -> Script {
    let mut sources = Sources::default();
    let file = sources.add("walk.feature", format!("Feature: Walk\n{gherkin}"));
    let (feature, mut diagnostics) = read_feature(&sources, file);
    let options = Options { specification: Some(machine), ..Options::default() };
    let mut bound = bind(feature.as_slice(), &Vocabulary::default(), options);
    diagnostics.append(&mut bound.diagnostics);
    assert_eq!(diagnostics, [], "{gherkin}");
    bound.model.scenarios.remove(0).script
}

#[test]
fn a_sentence_means_its_predicate() {
    let machine = crate::machine(SHOP);
    let world = World { types: machine.types.clone(), ..World::default() };
    let variables = &machine.operations[0].cases[0].variables;
    let fault = |(latex, english): &(&str, &str)| {
        let keyword = if latex.contains(['\'', '!']) { "Then" } else { "Given" };
        let english = &format!("{keyword} {english}");
        let at = Span::new(Sources::default().add("sentence", english), 0..english.len());
        let read = read_sentence(
            english,
            at,
            &machine,
            &[],
            Some(Name::new("Act")),
            &Vocabulary::default(),
        );
        let (written, read) = match read {
            Ok(read) => (predicate(&machine, latex), read),
            Err(errors) => return Some(format!("{english}: {}", errors[0].message)),
        };
        // A sentence about one member leaves the others to the frame, so it may say less.
        let is_partial = latex.contains("holds'") || latex.contains("balance'");
        let agree =
            Term::op(if is_partial { Op::Implies } else { Op::Iff }, [written, read.clone()]);
        let conjuncts = machine.operations[0].cases[0].terms().chain([agree.negated()]);
        let differ = solve(&world, &Query::new(variables.clone(), conjuncts.collect()));
        (!differ.is_unsatisfiable()).then(|| format!("{english}: read as {read:?}"))
    };
    assert_eq!(SENTENCES.iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..Config::default() })]

    #[test]
    fn a_trace_passes_on_its_machine_and_a_wrong_one_does_not(
        names in subsequence(&NAMES, 3),
        shapes in vec(shape(), 3),
        operations in subsequence(&OPERATIONS, 3),
        calls in vec(0..3_usize, 1..4),
    ) {
        let variables: Vec<_> = names.into_iter().zip(shapes).collect();
        let machine = registers(&variables, &operations);
        let world = World { types: machine.types.clone(), ..World::default() };
        let verdict = |trace: &Trace| {
            let gherkin = Wording::of_machine(&machine).steps(trace, &world).to_gherkin("A walk");
            let script = read_back(&gherkin, &machine);
            (Replayer::new(&machine, &world).replay(&script).verdict, gherkin)
        };
        let mut trace = walk(&variables, &operations, &calls);
        let (right, gherkin) = verdict(&trace);
        prop_assert_eq!(right, Verdict::Pass, "{}", gherkin);

        let (name, Shape(_, values)) = &variables[0];
        let after = &mut trace.steps.last_mut().unwrap().after;
        if let Some(other) = values.iter().find(|value| after.get(Name::new(name)) != Some(value)) {
            after.insert(Name::new(name), other.clone());
            let (wrong, gherkin) = verdict(&trace);
            prop_assert_eq!(wrong, Verdict::Contradicted, "{}", gherkin);
        }
    }
}
