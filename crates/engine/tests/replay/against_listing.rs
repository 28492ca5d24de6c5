//! The verdict on generated operations is the one that listing every state gives.

use fastrand::Rng;
use gherkinz_engine::replay::{Condition, Verdict};
use gherkinz_engine::{Binding, Value, holds};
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

fn listed_verdict(subject: &Subject, text: &str) -> Verdict {
    let (world, script) = (subject.world(), subject.script(text));
    let (operation, call) = (subject.machine.operations[0].predicate(), &script.calls[0]);
    let all = |conditions: &[Condition], binding: &Binding| {
        conditions.iter().all(|it| holds(&it.term, &world, binding) == Ok(true))
    };
    let mut situations = Vec::new();
    for (x, y, i) in iproduct!(0..3, 0..3, 0..3) {
        let binding = |after: i64| -> Binding {
            let values = [("x", x), ("y", y), ("i?", i), ("x'", after), ("y'", y)];
            values.into_iter().map(|(name, value)| (name.into(), Value::Int(value))).collect()
        };
        if all(&script.given, &binding(0)) && all(&call.conditions, &binding(0)) {
            let outcomes =
                (0..3).map(binding).filter(|it| holds(&operation, &world, it) == Ok(true));
            situations.push(outcomes.map(|it| all(&call.expected, &it)).collect_vec());
        }
    }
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
        assert_eq!(verdict, listed_verdict(&subject, &script), "{tex}\n{script}");
        seen.push(verdict);
    }
    assert_eq!(seen.iter().unique().count(), 5);
}
