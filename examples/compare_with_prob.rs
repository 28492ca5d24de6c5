//! Compares `check` with what probcli 1.15.1 printed for the specifications of punt-labs/z-spec,
//! as their authors recorded it. The counts leave out ProB's set-up states and steps.
//!
//! `cargo run --example compare_with_prob -- FOLDER`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use gherkinz::Document;
use gherkinz::analysis::check::{Kind, Options, check};
use gherkinz::engine::Bounds;
use gherkinz_diagnostic::Severity;

struct Recorded {
    file: &'static str,
    /// States and transitions.
    counts: Option<(u64, u64)>,
    /// What fails the check, and the operation if ProB names one.
    finding: Option<(Kind, Option<&'static str>)>,
}

const DEADLOCK: Option<(Kind, Option<&str>)> = Some((Kind::Deadlock, None));
const RECORDED: [Recorded; 7] = [
    Recorded { file: "search-panel.tex", counts: Some((7, 37)), finding: None },
    Recorded {
        file: "unreachable-operation-bad.tex",
        counts: Some((3, 15)),
        finding: Some((Kind::OperationNeverHappens, Some("Freeze"))),
    },
    Recorded {
        file: "xi-frame-bad.tex",
        counts: Some((3, 9)),
        finding: Some((Kind::OperationNeverHappens, Some("RejectWithdraw"))),
    },
    Recorded { file: "deadlock-bad.tex", counts: None, finding: DEADLOCK },
    Recorded { file: "covered-then-deadlock-bad.tex", counts: None, finding: DEADLOCK },
    Recorded { file: "hidden-deadlock-bad.tex", counts: None, finding: DEADLOCK },
    Recorded {
        file: "no-initial-state-bad.tex",
        counts: None,
        finding: Some((Kind::NoInitialState, None)),
    },
];

fn agrees(folder: &Path, recorded: &Recorded) -> anyhow::Result<bool> {
    let loaded = gherkinz::load(vec![Document::read(&folder.join(recorded.file))?])?;
    let bounds = Bounds { set_size: 1, ..Bounds::default() };
    let checked = check(loaded.machine(), &bounds, &Options::default())?;
    let counts = (checked.exploration.states, checked.exploration.transitions);
    let failures = checked.findings.iter().filter(|it| it.diagnostic.severity > Severity::Warning);
    let failures: Vec<_> =
        failures.map(|it| (it.kind, it.operation.map(|op| op.as_str()))).collect();
    let agrees = recorded.counts.is_none_or(|recorded| recorded == counts)
        && recorded.finding.map_or(failures.is_empty(), |finding| failures.contains(&finding));
    let verdict = if agrees { "agrees" } else { "DIFFERS" };
    println!("{verdict:8}{:32}{counts:?} {failures:?}", recorded.file);
    Ok(agrees)
}

fn main() -> anyhow::Result<ExitCode> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    let folder = folder.context("give the folder that holds the specifications")?;
    let results = RECORDED.iter().map(|recorded| agrees(&folder, recorded));
    let all_agree = results.collect::<anyhow::Result<Vec<_>>>()?.into_iter().all(|agrees| agrees);
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
