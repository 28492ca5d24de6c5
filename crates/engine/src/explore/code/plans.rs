//! Compiles plans. Each choice is a loop, and a failed check goes back to the innermost one.

use gherkinz_z::{Name, Op, Term, Variable};
use itertools::Itertools;

use super::assembler::{Assembler, Written};
use super::terms::has_comprehension;
use super::{Label, Opcode, Register, Solution};
use crate::enumerate::plan::{Branch, Choice, Limit, Plan, Source, Step, Then};
use crate::evaluate::Evaluator;
use crate::explore::layout::Layout;
use crate::{Binding, Prepared};

/// The size of a choice is foreseen only if it takes no more than this to work out.
const SIZING_STEPS: u64 = 100;

impl Assembler<'_> {
    /// A routine that reports each solution of a case. Its unknowns end with the primed state.
    pub fn solutions(
        &mut self,
        state: &[Variable],
        layout: &Layout,
        case: &Prepared,
    ) -> Option<Label> {
        self.search(state, &case.plan, |this, retry| {
            let register = |unknown: &Variable| Some(this.scope.get(unknown.name)?.1);
            let mut parameters: Vec<Register> =
                case.unknowns.iter().map(register).collect::<Option<_>>()?;
            let after = parameters.split_off(parameters.len() - state.len());
            let changes = (0..).zip(layout.fields.iter().zip(after));
            let changes = changes.filter(|(before, (_, after))| before != after);
            let changes = changes.map(|(_, (field, after))| (*field, after)).collect();
            let number = Register::try_from(this.code.solutions.len()).ok()?;
            this.code.solutions.push(Solution { parameters, changes });
            this.write(Opcode::Report, [number, 0, 0], retry);
            Some(())
        })
    }

    /// Whether a plan that has a solution is sure to try more than this many values, as it starts
    /// by choosing from fixed sets with nothing to rule a choice out.
    pub fn is_sure_to_exceed(&self, plan: &Plan, steps: u64) -> bool {
        let is_choice = |step: &&Step| matches!(step, Step::Choose(_) | Step::Ensured(_));
        let leading = plan.steps.iter().skip_while(|step| !is_choice(step)).take_while(is_choice);
        let choices =
            leading.filter_map(|step| if let Step::Choose(it) = step { Some(it) } else { None });
        // With no variable given a value, only what is fixed can be worked out.
        let nothing = Binding::default();
        let size = |choice: &Choice| {
            let mut evaluator = Evaluator::new(self.world, &nothing, SIZING_STEPS);
            let size = match &choice.source {
                Source::Members(set) if choice.pattern.as_var().is_some() => {
                    evaluator.int(&Term::op(Op::Card, [set.clone()])).ok()?
                }
                Source::Numbers(limits) => {
                    let (low, high) = evaluator.ends(limits).ok()??;
                    high?.saturating_sub(low?).saturating_add(1)
                }
                Source::Members(_) | Source::Sets { .. } => return None,
            };
            u64::try_from(size).ok()
        };
        // The first value of each choice is free.
        let own = choices.map_while(size).fold(1, u64::saturating_mul) / 2 > steps;
        own || matches!(&plan.then, Then::Apart(parts) if !plan.steps.iter().any(|step| is_choice(&step)) && parts.iter().any(|part| self.is_sure_to_exceed(part, steps)))
    }

    /// A routine that ends as undefined if the probe has a solution.
    pub fn probe(&mut self, state: &[Variable], probe: &Plan) -> Option<Label> {
        self.search(state, probe, |this, _| {
            this.end(Opcode::Undefined);
            Some(())
        })
    }

    fn search(
        &mut self,
        state: &[Variable],
        plan: &Plan,
        on_solution: impl FnOnce(&mut Self, Label) -> Written,
    ) -> Option<Label> {
        self.routine(state, |this| {
            let exhausted = this.label();
            let retry = this.plan(plan, exhausted)?;
            on_solution(this, retry)?;
            this.place(exhausted);
            this.end(Opcode::Finish);
            Some(())
        })
    }

    /// The code goes on with a solution in scope. Gives the label that looks for another.
    fn plan(&mut self, plan: &Plan, mut retry: Label) -> Written<Label> {
        let mut is_ensured = false;
        for step in &plan.steps {
            self.undefined = retry;
            match step {
                Step::Ensured(_) if is_ensured => {}
                Step::Check(predicate) | Step::Ensured(predicate) => {
                    self.demand(predicate, true, retry)?
                }
                Step::Fails(term) => {
                    let failed = self.label();
                    self.undefined = failed;
                    self.value(term)?;
                    self.jump(retry);
                    self.place(failed);
                }
                Step::Assign(name, term) => {
                    let register = self.value(term)?;
                    self.bind(Variable { name: *name, ty: term.ty().clone() }, register);
                }
                Step::Choose(choice) => {
                    is_ensured = !matches!(&choice.source, Source::Numbers(l) if l.may_be_open());
                    retry = self.choice(choice, retry)?;
                }
            }
        }
        match &plan.then {
            Then::Done => Some(retry),
            Then::Apart(parts) => {
                parts.iter().try_fold(retry, |retry, part| self.plan(part, retry))
            }
            Then::Either { names, branches } => self.either(names, branches, retry),
        }
    }

    fn choice(&mut self, choice: &Choice, exhausted: Label) -> Written<Label> {
        let chosen = self.temporary()?;
        let (opcode, operands) = match (&choice.source, choice.pattern.as_var()) {
            (Source::Numbers(limits), _) if !limits.may_be_open() => {
                let low = self.tightest(Opcode::Larger, &limits.lows)?;
                let high = self.tightest(Opcode::Smaller, &limits.highs)?;
                self.write(Opcode::FirstNumber, [chosen, low, high], exhausted);
                (Opcode::NextNumber, [chosen, low, high])
            }
            (Source::Members(set), Some(_)) if self.is_mask(set) && !has_comprehension(set) => {
                (Opcode::NextMember, [chosen, self.unary(Opcode::Move, set)?, 0])
            }
            _ => return self.offer(choice, exhausted),
        };
        let retry = self.here();
        self.write(opcode, operands, exhausted);
        self.bind(Variable { name: choice.names[0], ty: choice.pattern.ty().clone() }, chosen);
        Some(retry)
    }

    fn tightest(&mut self, pick: Opcode, limits: &[Limit]) -> Written<Register> {
        let terms =
            limits.iter().filter(|limit| limit.when.is_none()).map(|limit| limit.value.clone());
        let fixed = |term: &Term| self.fixed_value(term)?.as_int();
        let numbers = terms.clone().filter_map(|term| fixed(&term));
        let best = if pick == Opcode::Larger { numbers.max() } else { numbers.min() };
        let terms =
            terms.filter(|term| fixed(term).is_none()).chain(best.map(Term::int)).collect_vec();
        self.fold(pick, &terms)
    }

    /// The branches leave their values in common registers, so what follows is written only once.
    fn either(&mut self, names: &[Name], branches: &[Branch], exhausted: Label) -> Written<Label> {
        let (resume, joined, depth) = (self.temporary()?, self.label(), self.scope.len());
        let shared: Vec<Register> =
            names.iter().map(|_| self.temporary()).collect::<Option<_>>()?;
        let mut results = Vec::new();
        for branch in branches {
            self.branches_left = self.branches_left.checked_sub(1)?;
            let next_branch = self.label();
            let retry = self.plan(branch.plan(), next_branch)?;
            results.clear();
            for (name, to) in names.iter().zip(&shared) {
                let (variable, from) = self.scope.get(*name)?.clone();
                self.copy(*to, from);
                results.push((variable, *to));
            }
            self.write(Opcode::Remember, [resume, 0, 0], retry);
            self.jump(joined);
            self.scope.truncate(depth);
            self.place(next_branch);
        }
        self.jump(exhausted);
        let retry = self.here();
        self.write(Opcode::Resume, [resume, 0, 0], exhausted);
        self.place(joined);
        results.into_iter().for_each(|(variable, register)| self.bind(variable, register));
        Some(retry)
    }
}
