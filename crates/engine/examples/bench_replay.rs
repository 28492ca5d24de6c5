//! Times the soundness check that `generate` makes of every scenario, on one thread.
//!
//! `cargo run --release -p gherkinz-engine --example bench_replay`

use std::time::Instant;

use gherkinz_diagnostic::{Sources, Span};
use gherkinz_engine::World;
use gherkinz_engine::replay::{Call, Condition, Replayer, Script, Stance};
use gherkinz_z::{Machine, Term, Type, elaborate, read};
use itertools::Itertools;

const VARIABLES: usize = 400;
const OPERATIONS: usize = 200;
const SCENARIOS: usize = 10_000;

fn specification() -> String {
    let state = (0..VARIABLES).map(|at| format!("v{at}")).join(", ");
    let mut tex = format!(r"S \defs [{state} : \nat] \also Init \defs [S' | v0' = 0]");
    for op in 0..OPERATIONS {
        let (a, b) = (2 * op, 2 * op + 1);
        let rest = (0..VARIABLES).filter(|at| at / 2 != op);
        let frame = rest.map(|at| format!("v{at}' = v{at}")).join(r" \\ ");
        tex += &format!(
            r" \end{{zed}} \begin{{schema}}{{Ok{op}}} \Delta S \\ n? : \nat \where n? \leq v{a} \\
               v{a}' = v{a} - n? \\ v{b}' = v{b} + 1 \\ {frame} \end{{schema}} \begin{{zed}}
               Op{op} \defs Ok{op} \lor [\Xi S; n? : \nat | n? > v{a}]"
        );
    }
    format!(r"\begin{{zed}} {tex} \end{{zed}}")
}

/// With `whole`, the scenario also gives the variable that the call only counts in.
fn scenario(at: usize, whole: bool, span: Span) -> Script {
    let is = |name: String, value: usize| Condition {
        term: Term::equal(Term::var(name.as_str().into(), Type::Int), Term::int(value as i64)),
        span,
        stance: Stance::Example,
    };
    let op = at % OPERATIONS;
    let (before, amount) = (at % 97, at % 53);
    let mut given = vec![is(format!("v{}", 2 * op), before)];
    given.extend(whole.then(|| is(format!("v{}", 2 * op + 1), 1)));
    let call = Call {
        operation: format!("Op{op}").as_str().into(),
        span,
        conditions: vec![is("n?".into(), amount)],
        expected: vec![is(format!("v{}'", 2 * op), before.checked_sub(amount).unwrap_or(before))],
        expects_refusal: amount > before,
        otherwise: false,
    };
    Script { given, calls: vec![call], individuals: Vec::new() }
}

fn time(label: &str, machine: &Machine, scripts: &[Script]) {
    let (world, start) = (World::default(), Instant::now());
    let replayer = Replayer::new(machine, &world);
    assert!(scripts.iter().all(|script| replayer.check_sound(script).is_ok()));
    println!("{} scenarios, {label}: {:.0?}", scripts.len(), start.elapsed());
}

fn main() {
    let mut sources = Sources::default();
    let file = sources.add("bench.tex", specification());
    let machine = elaborate(&read(&sources, file).expect("readable Z")).expect("a machine");
    for (label, whole) in [("fully determined", true), ("one number left out", false)] {
        let scripts = (0..SCENARIOS).map(|at| scenario(at, whole, Span::new(file, 0..0)));
        time(label, &machine, &scripts.collect_vec());
    }
}
