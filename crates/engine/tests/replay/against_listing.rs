//! The verdict on generated operations is the one that listing every state gives.

use fastrand::Rng;
use gherkinz_engine::replay::{Condition, Verdict};
use gherkinz_engine::{Binding, Bounds, Value, World, evaluate, holds};
use gherkinz_z::Op;
use itertools::{Itertools, iproduct};

use crate::Subject;

fn comparison(rng: &mut Rng, left: &[&str], right: &[&str]) -> String {
    let mut pick = |words: &[&str]| words[rng.usize(..words.len())].to_owned();
    let relation = pick(&["=", "=", "=", r"\neq", "<", r"\leq", ">"]);
    format!("{} {relation} {}", pick(left), pick(right))
}

/// Results stay within their types, so that no verdict rests on a type's limit.
fn case(rng: &mut Rng) -> String {
    let values = ["0", "1", "2", "x", "y", "i?", "2 - x"];
    let guard = comparison(rng, &["x", "y", "i?"], &values);
    let effect = comparison(rng, &["x'"], &values);
    format!(
        r"[\Delta S; i? : 0 \upto 2 | {guard} \land {effect} \land 0 \leq x' \leq 2 \land y' = y]"
    )
}

/// Each situation is the state and inputs, and then the results to try on it.
fn listed_verdict(
    subject: &Subject,
    text: &str,
    situations: impl Iterator<Item = (Binding, Vec<Binding>)>,
) -> Verdict {
    let (world, script) = (world_of_three(subject), subject.script(text));
    let (operation, call) = (subject.machine.operations[0].predicate(), &script.calls[0]);
    let all = |conditions: &[Condition], binding: &Binding| {
        conditions.iter().all(|it| holds(&it.term, &world, binding) == Ok(true))
    };
    let meant = situations
        .filter(|(before, _)| all(&script.given, before) && all(&call.conditions, before));
    let situations = meant
        .map(|(before, results)| {
            let outcomes = results.iter().map(|result| before.with(result));
            let outcomes = outcomes.filter(|it| holds(&operation, &world, it) == Ok(true));
            outcomes.map(|it| all(&call.expected, &it)).collect_vec()
        })
        .collect_vec();
    let some = |test: &dyn Fn(&Vec<bool>) -> bool| situations.iter().any(test);
    if !some(&|met| !met.is_empty()) {
        Verdict::OutsidePrecondition
    } else if !some(&|met| met.contains(&true)) {
        Verdict::Contradicted
    } else if some(&|met| met.contains(&true) && met.contains(&false)) {
        Verdict::UnderSpecified
    } else if some(&|met| !met.contains(&true)) {
        Verdict::Conditional
    } else {
        Verdict::Pass
    }
}

/// A replay makes room for `A`, `B` and one more.
fn world_of_three(subject: &Subject) -> World {
    World { bounds: Bounds { set_size: 3, ..Bounds::default() }, ..subject.world() }
}

fn binding<const N: usize>(values: [(&str, Value); N]) -> Binding {
    values.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn numbers() -> impl Iterator<Item = (Binding, Vec<Binding>)> {
    iproduct!(0..3, 0..3, 0..3).map(|(x, y, i)| {
        let [x, y, i] = [x, y, i].map(Value::Int);
        let after = (0..3).map(|after| binding([("x'", Value::Int(after)), ("y'", y.clone())]));
        let after = after.collect();
        (binding([("x", x), ("y", y), ("i?", i)]), after)
    })
}

#[test]
fn verdicts_agree_with_listing_every_state() {
    let mut seen = Vec::new();
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let tex = format!(
            r"\begin{{zed}} S \defs [x, y : 0 \upto 2] \also Init \defs [S' | x' = 0 \land y' = 0]
              \also Op \defs {} \end{{zed}}",
            (0..rng.usize(1..4)).map(|_| case(rng)).join(r" \lor ")
        );
        let mut value = |step: &str| match rng.u8(..3) {
            0 => String::new(),
            _ => format!("{step} = {};", rng.u8(..3)),
        };
        let (x, y, i) = (value("given x"), value("given y"), value("when i?"));
        let expected = comparison(rng, &["x'"], &["0", "1", "2", "x", "i?"]);
        let script = format!("{x} {y} call Op; {i} then {expected}");
        let subject = Subject::new(&tex);
        let verdict = subject.replay(&script).verdict;
        assert_eq!(verdict, listed_verdict(&subject, &script, numbers()), "{tex}\n{script}");
        seen.push(verdict);
    }
    assert_eq!(seen.iter().unique().count(), 5);
}

/// Every function and set over three individuals, with the results of the operation's equations.
fn collections(subject: &Subject) -> impl Iterator<Item = (Binding, Vec<Binding>)> {
    let (world, conjuncts) =
        (world_of_three(subject), subject.machine.operations[0].predicate().conjuncts());
    let entry = |key| {
        [None, Some(0), Some(1)]
            .map(|value| Some(Value::pair(Value::Atom(key), Value::Int(value?))))
    };
    let functions = (0..3)
        .map(entry)
        .multi_cartesian_product()
        .map(|pairs| Value::set(pairs.into_iter().flatten()));
    let sets = (0..3).map(Value::Atom).powerset().map(Value::set);
    iproduct!(functions, sets, 0..2).map(move |(function, set, input)| {
        let before = binding([("f", function), ("s", set), ("p?", Value::Atom(input))]);
        let equations = conjuncts.iter().filter_map(|conjunct| conjunct.as_binary(Op::Eq));
        let results = equations.filter_map(|(after, value)| {
            Some((
                after.as_var().filter(|name| name.is_primed())?,
                evaluate(value, &world, &before).ok()?,
            ))
        });
        let results = vec![results.collect()];
        (before, results)
    })
}

#[test]
fn verdicts_on_single_members_agree_with_listing_every_collection() {
    let mut seen = Vec::new();
    for seed in 0..250 {
        let rng = &mut Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let guard =
            pick(&["true", r"p? \in s", r"p? \notin \dom f", r"p? \in \dom f \land f(p?) > 0"]);
        let function = pick(&["f", r"f \oplus \{p? \mapsto 1\}", r"\{p?\} \ndres f"]);
        let set = pick(&["s", r"s \cup \{p?\}", r"s \setminus \{p?\}"]);
        let tex = format!(
            r"\begin{{zed}} [P] \also S \defs [f : P \pfun 0 \upto 1; s : \power P] \also
              Init \defs [S' | f' = \emptyset \land s' = \emptyset] \also
              Op \defs [\Delta S; p? : P | {guard} \land f' = {function} \land s' = {set}] \end{{zed}}"
        );
        let mut fact = |prime: &str| {
            let facts = [
                r"X \in s@",
                r"X \notin s@",
                r"X \notin \dom f@",
                r"X \in \dom f@",
                "f@(X) = 0",
                "f@(X) = 1",
            ];
            pick(&facts).replace('X', pick(&["A", "B"])).replace('@', prime)
        };
        let given = [fact(""), fact(""), fact("")].map(|fact| format!("given {fact};")).join(" ");
        let expected = fact("'");
        let script = format!(r"given A \neq B; {given} call Op; when p? = A; then {expected}");
        let subject = Subject::new(&tex);
        let start = subject.script(&script).given;
        let is_start = |(before, _): (Binding, _)| {
            start.iter().all(|it| holds(&it.term, &world_of_three(&subject), &before) == Ok(true))
        };
        let listed = match collections(&subject).any(is_start) {
            true => listed_verdict(&subject, &script, collections(&subject)),
            false => Verdict::Contradicted,
        };
        assert_eq!(subject.replay(&script).verdict, listed, "{tex}\n{script}");
        seen.push(listed);
    }
    assert_eq!(seen.iter().unique().count(), 4);
}
