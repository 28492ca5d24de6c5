//! Times reading, elaborating and printing specifications of growing size.
//!
//! `cargo run --release -p gherkinz-z --example bench_z`

use std::hint::black_box;
use std::time::{Duration, Instant};

use gherkinz_diagnostic::Sources;
use gherkinz_z::{Notation, elaborate, lay_out, read};
use itertools::Itertools;

fn main() {
    println!("variables operations      bytes       read  elaborate      print");
    for (variables, operations) in
        [(4, 4), (20, 25), (20, 250), (20, 2500), (200, 250), (1000, 250)]
    {
        let mut sources = Sources::default();
        let file = sources.add("bench.tex", specification(variables, operations));
        let tree = read(&sources, file).expect("good syntax");
        elaborate(&tree).expect("a machine");
        let print =
            || tree.paragraphs.iter().map(|p| lay_out(p, Notation::Latex, 64)).collect_vec();
        let times = [best(|| read(&sources, file)), best(|| elaborate(&tree)), best(print)];
        let times = times.iter().map(|time| format!("{time:>10.1?}")).join(" ");
        println!("{variables:9} {operations:10} {:10} {times}", sources.get(file).text.len());
    }
}

fn best<T>(mut work: impl FnMut() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..7).map(time).min().unwrap_or_default()
}

/// Shaped like a draft: each operation changes one variable or is refused.
fn specification(variables: usize, operations: usize) -> String {
    let lines = |line: &dyn Fn(usize) -> String| (0..variables).map(line).join(" \\\\\n");
    let schema = |name: &str, declarations: &str, predicates: &str| {
        format!(
            "\\begin{{schema}}{{{name}}}\n{declarations}\n\\where\n{predicates}\n\\end{{schema}}\n"
        )
    };
    let operation = |n: usize| {
        let x = format!("x{}", n % variables);
        let effect = |v| format!("x{v}' = x{v}{}", if v == n % variables { " + n?" } else { "" });
        let parameters = r"State \\ n? : 1 \upto 9 \\ outcome! : OUTCOME";
        let ok = format!(r"{x} + n? \leq 99 \\ outcome! = ok \\ {}", lines(&effect));
        let refused = format!(r"{x} + n? > 99 \\ outcome! = refused");
        schema(&format!("Ok{n}"), &format!(r"\Delta {parameters}"), &ok)
            + &schema(&format!("Refused{n}"), &format!(r"\Xi {parameters}"), &refused)
            + &format!("\\begin{{zed}} Op{n} \\defs Ok{n} \\lor Refused{n} \\end{{zed}}\n")
    };
    r"\begin{zed} OUTCOME ::= ok | refused \end{zed}".to_owned()
        + &schema("State", &lines(&|v| format!(r"x{v} : \nat")), r"x0 \leq 99")
        + &schema("Init", "State'", &lines(&|v| format!("x{v}' = 0")))
        + &(0..operations).map(operation).join("")
}
