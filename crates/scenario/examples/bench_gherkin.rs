//! Times the feature reader and the vocabulary on generated files.
//!
//! ```text
//! cargo run --release -p gherkinz-scenario --example bench_gherkin
//! ```

use std::time::{Duration, Instant};

use gherkinz_diagnostic::{Diagnostic, Sources};
use gherkinz_scenario::{Feature, Vocabulary, read_feature};

const RUNS: usize = 5;
const OUTLINE: &str = "Scenario Outline: Paying\n  Given the balance is <before>\n  \
    When the customer pays <amount>\n  Then the balance should be <after>\n  \
    Examples:\n    | before | amount | after |\n";

fn main() -> Result<(), Diagnostic> {
    for count in [10_000, 100_000] {
        let shapes = [
            ("scenarios", repeat(count, scenario)),
            ("tagged scenarios", repeat(count, |n| format!("@REQ-{n}\n{}", scenario(n)))),
            (
                "outline rows",
                OUTLINE.to_owned() + &repeat(count, |n| format!("| {n} | 1 | {n} |\n")),
            ),
            ("steps", scenario(0) + &repeat(count, |n| format!("  And the level is {n}\n"))),
            ("lines of description", repeat(count, |n| format!("  Some words about case {n}\n"))),
        ];
        for (name, body) in shapes {
            let mut sources = Sources::default();
            let file = sources.add(name, format!("Feature: Benchmark\n{body}"));
            let time = best(|| assert_eq!(read_feature(&sources, file).1, []));
            println!("{count:>7} {name:<22}{time:>10.1?}");
        }
    }
    let mut sources = Sources::default();
    let file = sources.add("steps", format!("Feature:\n{}", repeat(10_000, scenario)));
    let feature = read_feature(&sources, file).0.ok_or(Diagnostic::error("no feature"))?;
    [10, 100, 1_000].into_iter().try_for_each(|entries| vocabulary(&feature, entries))
}

fn vocabulary(feature: &Feature, entries: usize) -> Result<(), Diagnostic> {
    let span = feature.scenarios[0].span;
    let mut vocabulary = Vocabulary::default();
    vocabulary.add_step("the customer pays {int}", &["I pay {1}".to_owned()], span)?;
    for n in 1..entries {
        vocabulary.add_step(&format!("the {{word}} number{n} is set to {{int}}"), &[], span)?;
    }
    let steps = feature.scenarios.iter().flat_map(|scenario| &scenario.steps);
    let time = best(|| {
        let fresh = vocabulary.clone();
        let matched = steps.clone().filter(|step| matches!(fresh.rewrite(step), Ok(Some(_))));
        assert_eq!(matched.count(), feature.scenarios.len());
    });
    println!("{:>7} steps, {entries:>4} entries   {time:>10.1?}", steps.count());
    Ok(())
}

fn scenario(n: usize) -> String {
    format!(
        "Scenario: Paying {n}\n  Given the balance is {n}\n  And the card is valid\n  \
         When the customer pays {n}\n  Then the balance should be 0\n\n"
    )
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn best(run: impl Fn()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        run();
        start.elapsed()
    };
    (0..RUNS).map(time).min().unwrap_or_default()
}
