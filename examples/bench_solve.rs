//! Times the SAT back end: `cargo run --release --example bench_solve`.
//!
//! Each figure is the median of several runs, and includes reading the model.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use gherkinz::input::{Document, Loaded, Settings};
use gherkinz_analysis::find::{Request, conflicts, find, with_open_constants};
use gherkinz_analysis::induction::{Effort, Status, prove};
use gherkinz_diagnostic::{Sources, Span};
use gherkinz_engine::{Method, Query, World, solve};
use gherkinz_z::{Term, Type, TypeDefinition, Variable, read_predicate};

const RUNS: usize = 5;
const SMALL_QUERIES: usize = 1_000;
const EVERYONE: &str =
    r"\dom year = STUDENT \land \dom code = COURSE \land \dom experience = LECTURER";

fn main() -> anyhow::Result<()> {
    time("courses: 2 courses, 4 lecturers, 10 students", || courses([2, 4, 10], None, true))?;
    time("courses: 20, 40, 100", || courses([20, 40, 100], None, true))?;
    time("courses: 1, 4, 8, with the reason", || courses([1, 4, 8], None, false))?;
    time("courses: Unsubscribe at 2, 4, 10", || courses([2, 4, 10], Some("Unsubscribe"), true))?;
    time("bank: the invariant, up to 1,000,000,000", bank)?;
    time("1,000 small queries over open numbers", small_queries)
}

fn time(name: &str, run: impl Fn() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        run().context(name.to_owned())?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{:8.3} s  {name}", times[RUNS / 2].as_secs_f64());
    Ok(())
}

fn document(path: &str) -> anyhow::Result<Document> {
    Document::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path))
}

fn predicate(text: &str, types: &[TypeDefinition], variables: &[Variable]) -> anyhow::Result<Term> {
    let at = Span::new(Sources::default().add("predicate", text), 0..text.len());
    read_predicate(text, at, types, variables).map_err(|errors| anyhow!("{errors:?}"))
}

fn courses(sizes: [u32; 3], operation: Option<&str>, exists: bool) -> anyhow::Result<()> {
    let mut settings = Settings::default();
    settings
        .sizes
        .extend(["COURSE", "LECTURER", "STUDENT"].map(String::from).into_iter().zip(sizes));
    let loaded = Loaded::from_documents(vec![document("models/courses.tex")?], &settings)?;
    let (machine, world) = with_open_constants(loaded.machine(), &loaded.bounds);
    let request = Request {
        operation: operation.and_then(|name| machine.operation(name.into())),
        constraints: vec![predicate(EVERYONE, &machine.types, &machine.state.variables)?],
        ..Request::default()
    };
    ensure!(find(&machine, &world, &request).solutions.len() == usize::from(exists));
    ensure!(exists || conflicts(&machine, &world, &request).iter().any(|found| found.minimal));
    Ok(())
}

fn bank() -> anyhow::Result<()> {
    let mut account = document("cases/bank/account.feature")?;
    for range in ["between 1 and 20", "between 1 and 5"] {
        ensure!(account.text.contains(range));
        account.text = account.text.replace(range, "between 1 and 1,000,000,000");
    }
    let others = [document("cases/bank/money.feature")?, document("cases/bank/upkeep.feature")?];
    let documents = [account].into_iter().chain(others).collect();
    let loaded = Loaded::from_documents(documents, &Settings::default())?;
    let (machine, world) = with_open_constants(loaded.machine(), &loaded.bounds);
    let proofs = prove(&machine, &world, &Effort::default());
    ensure!(matches!(&proofs[..], [Status::Proved(_)]));
    Ok(())
}

/// Asks where two limits on a withdrawal disagree. In every other query they do not.
fn small_queries() -> anyhow::Result<()> {
    let unknowns = ["balance", "amount?", "balance'"]
        .map(|name| Variable { name: name.into(), ty: Type::Int });
    for number in 0..SMALL_QUERIES {
        let (old, new) = (5_000 + number, 5_000 + number + number % 2 * 20);
        let text = format!(
            r"balance \in \nat \land amount? \in \nat_1 \land balance' \in \nat \land
              balance' = balance - amount? - 2 \land amount? > {old} \land amount? \leq {new}"
        );
        let query = Query::new(unknowns.to_vec(), predicate(&text, &[], &unknowns)?.conjuncts());
        let answer = solve(&World::default(), &Query { method: Method::Sat, ..query });
        ensure!(answer.solutions.len() == number % 2);
    }
    Ok(())
}
