//! One system, from its examples to a verdict on the draft.

use fastrand::Rng;
use gherkinz_analysis::questions::questions;
use gherkinz_z::{Notation, Role, print_term};
use itertools::Itertools;

use crate::compare::Drafted;
use crate::examples;
use crate::truth::{Point, System};

const MOST_ROUNDS: usize = 60;

#[derive(Clone, Copy)]
pub enum Trial {
    Numbers,
    Collections,
    FromBoundary,
    FromAnywhere,
}

pub enum Verdict {
    Exact,
    Wrong(String),
    /// Which includes a draft that fails one of its own scenarios.
    NotDrafted(String),
}

/// The questions that one operation was asked.
#[derive(Clone, Copy, Default)]
pub struct Asked {
    pub in_all: usize,
    /// Those up to the last answer that left the draft wrong, and one more.
    pub until_exact: usize,
}

/// Each operation is compared with the truth at `samples` random states and inputs.
pub fn run(trial: Trial, seed: u64, samples: usize) -> (Verdict, Vec<Asked>) {
    let rng = &mut Rng::with_seed(seed);
    let system = System::random(matches!(trial, Trial::Collections), rng);
    let converses = matches!(trial, Trial::FromBoundary | Trial::FromAnywhere);
    let choose = match trial {
        Trial::Numbers | Trial::Collections => examples::around_boundaries,
        Trial::FromBoundary => examples::one_boundary,
        Trial::FromAnywhere => examples::any_two,
    };
    let mut points: Vec<Vec<Point>> =
        system.operations.iter().map(|operation| choose(operation, rng)).collect();
    let mut asked = vec![Asked::default(); points.len()];
    loop {
        let feature = examples::feature(&system, &points).unwrap_or_default();
        let drafted = match Drafted::new(&feature) {
            Ok(drafted) => drafted,
            Err(error) => {
                return (Verdict::NotDrafted(format!("seed {seed}: {error}\n{feature}")), asked);
            }
        };
        let mut verdict = Verdict::Exact;
        for (at, truth) in system.operations.iter().enumerate() {
            if let Some(point) = drafted.difference(at, truth, samples, rng) {
                asked[at].until_exact = asked[at].in_all + 1;
                verdict = Verdict::Wrong(format!(
                    "seed {seed}: {truth:?}\n  differs at {point:?}\n  {}\n{feature}",
                    cases(&drafted, at)
                ));
            }
        }
        // One question for each operation, as the answer changes what is worth asking next.
        let goes_on = converses && asked.iter().all(|asked| asked.in_all < MOST_ROUNDS);
        let open = goes_on.then(|| {
            questions(&drafted.model, &drafted.machine, &drafted.world, points.len()).questions
        });
        let open =
            open.into_iter().flatten().unique_by(|question| question.operation).collect_vec();
        if open.is_empty() {
            return (verdict, asked);
        }
        for question in open {
            let at = drafted
                .machine
                .operations
                .iter()
                .position(|operation| operation.name == question.operation)
                .unwrap_or(0);
            points[at].push(drafted.point(&question.situation, rng));
            asked[at].in_all += 1;
        }
    }
}

fn cases(drafted: &Drafted, operation: usize) -> String {
    let mut cases = drafted.machine.operations[operation].cases.iter().map(|case| {
        let written = case.conjuncts.iter().filter(|conjunct| conjunct.role == Role::Written);
        written.map(|conjunct| print_term(&conjunct.term, Notation::Unicode)).join("; ")
    });
    cases.join("\n  ")
}
