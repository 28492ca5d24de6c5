//! Hands circuits to CaDiCaL. The only module that knows the solver.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use pindakaas::solver::cadical::Cadical;
use pindakaas::solver::{Assumptions, LearnCallback, SolveResult};
use pindakaas::{ClauseDatabase, ClauseDatabaseTools, Lit, Valuation};

use super::circuit::{Bit, Circuit, Gate, Model};

pub enum Outcome {
    Satisfied(Model),
    Unsatisfiable,
    OutOfBudget,
}

/// Gates become clauses only once something depends on them.
pub struct Solver {
    cadical: Cadical,
    /// By gate number.
    literals: Vec<Option<Lit>>,
    conflicts: Arc<AtomicU32>,
}

impl Solver {
    /// The search starts by trying to make `preferred` hold, in order. With none, it is CaDiCaL's
    /// own, which does better on hard problems.
    pub fn new(circuit: &Circuit, preferred: &[Bit]) -> Self {
        let mut cadical = Cadical::default();
        let in_order = i32::from(!preferred.is_empty());
        for (option, value) in
            [("reverse", in_order), ("phase", 1 - in_order), ("lucky", 0), ("ilb", 1)]
        {
            cadical.set_option(option, value);
        }
        // The solver does not report its conflicts, but it learns a clause from each.
        let conflicts = Arc::new(AtomicU32::new(0));
        let counter = Arc::clone(&conflicts);
        cadical.set_learn_callback(Some(move |_: &mut dyn Iterator<Item = Lit>| {
            counter.fetch_add(1, Ordering::Relaxed);
        }));
        let mut solver = Self { cadical, literals: Vec::new(), conflicts };
        for bit in preferred {
            solver.literal(circuit, *bit);
        }
        solver
    }

    /// How many conflicts all searches so far have met.
    pub fn conflicts(&self) -> u32 {
        self.conflicts.load(Ordering::Relaxed)
    }

    pub fn require(&mut self, circuit: &Circuit, bit: Bit) {
        let mut pending = vec![bit];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(bit) = pending.pop() {
            let clause = match &circuit.gates()[bit.gate()] {
                Gate::And(bits) if !bit.is_negated() => {
                    pending.extend(bits.iter().rev().filter(|bit| seen.insert(**bit)));
                    // Another gate may share this one, and should know that it holds.
                    let Some(literal) = self.emitted(bit) else { continue };
                    vec![literal]
                }
                Gate::And(bits) => bits.iter().map(|bit| self.literal(circuit, !*bit)).collect(),
                _ => vec![self.literal(circuit, bit)],
            };
            self.add(&clause);
        }
    }

    pub fn solve(&mut self, circuit: &Circuit, assumed: &[Bit], conflicts: u32) -> Outcome {
        let assumed: Vec<Lit> = assumed.iter().map(|bit| self.literal(circuit, *bit)).collect();
        self.cadical.set_limit("conflicts", i32::try_from(conflicts).unwrap_or(i32::MAX));
        match self.cadical.solve_assuming(assumed) {
            SolveResult::Satisfied(values) => Outcome::Satisfied(circuit.simulate(|gate| {
                self.literals.get(gate).copied().flatten().is_some_and(|lit| values.value(lit))
            })),
            SolveResult::Unsatisfiable(_) => Outcome::Unsatisfiable,
            SolveResult::Unknown => Outcome::OutOfBudget,
        }
    }

    fn emitted(&self, bit: Bit) -> Option<Lit> {
        let literal = (*self.literals.get(bit.gate())?)?;
        Some(if bit.is_negated() { !literal } else { literal })
    }

    fn literal(&mut self, circuit: &Circuit, bit: Bit) -> Lit {
        self.literals.resize(circuit.gates().len(), None);
        let mut pending = Vec::new();
        loop {
            if let Some(literal) = self.emitted(bit) {
                return literal;
            }
            let next = pending.pop().unwrap_or(bit.gate());
            if self.literals[next].is_some() {
                continue;
            }
            let gate = &circuit.gates()[next];
            let operands = gate.operands().iter();
            match operands.clone().map(|bit| self.emitted(*bit)).collect::<Option<Vec<Lit>>>() {
                Some(operands) => self.literals[next] = Some(self.define(gate, &operands)),
                None => {
                    pending.push(next);
                    pending.extend(operands.rev().map(|bit| bit.gate()));
                }
            }
        }
    }

    fn define(&mut self, gate: &Gate, operands: &[Lit]) -> Lit {
        let out = self.cadical.new_lit();
        match gate {
            Gate::False => self.add(&[!out]),
            Gate::Input => {}
            Gate::And(_) => {
                operands.iter().for_each(|operand| self.add(&[!out, *operand]));
                self.add(&operands.iter().map(|lit| !*lit).chain([out]).collect::<Vec<_>>());
            }
            Gate::Xor(_) => {
                let (a, b) = (operands[0], operands[1]);
                for clause in [[a, b, !out], [!a, !b, !out], [a, !b, out], [!a, b, out]] {
                    self.add(&clause);
                }
            }
            Gate::If(_) => {
                let (condition, a, b) = (operands[0], operands[1], operands[2]);
                for (unless, taken) in [(!condition, a), (condition, b)] {
                    self.add(&[unless, !taken, out]);
                    self.add(&[unless, taken, !out]);
                }
            }
            Gate::Majority(_) => {
                for (a, b) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (operands[a], operands[b])) {
                    self.add(&[!a, !b, out]);
                    self.add(&[a, b, !out]);
                }
            }
        }
        out
    }

    fn add(&mut self, clause: &[Lit]) {
        // An error only foretells that the next search will find no solution.
        let _ = self.cadical.add_clause_from_slice(clause);
    }
}
