//! Lays down instructions, and hands out registers and labels.

use std::cell::Cell;

use gherkinz_z::{Name, Term, Variable};
use rustc_hash::FxHashMap;

use super::{Call, Code, Instruction, Label, Opcode, Question, Register, Subject};
use crate::enumerate::plan::Choice;
use crate::explore::codec::{Codec, Encoding, Word};
use crate::scope::Scope;
use crate::{MAX_EVALUATION_STEPS, World};

pub(in crate::explore) struct Assembler<'a> {
    pub(super) world: &'a World,
    pub(super) codec: &'a Codec,
    pub(super) code: Code,
    /// The variables that have a value.
    pub(super) scope: Scope<(Variable, Register)>,
    /// The budget for working out a term that depends only on the constants.
    pub(super) folding_steps: Cell<u64>,
    /// Where the code being written goes if a term is undefined.
    pub(super) undefined: Label,
    /// How many more branches the routine being written may have.
    pub(super) branches_left: usize,
    /// The address of each label.
    addresses: Vec<Label>,
    /// Temporaries are handed out upwards, afresh for each routine, and constants downwards.
    temporaries: usize,
    most_temporaries: usize,
    constants: FxHashMap<Word, Register>,
    values: FxHashMap<Term, usize>,
}

/// The most branches compiled for one case. A plan with more is left to the reference evaluator.
const MAX_BRANCHES: usize = 400;

/// Writing fails when the code outgrows the machine.
pub(super) type Written<T = ()> = Option<T>;

impl<'a> Assembler<'a> {
    pub fn new(world: &'a World, codec: &'a Codec) -> Self {
        Self {
            world,
            codec,
            code: Code::default(),
            scope: Scope::default(),
            folding_steps: Cell::new(MAX_EVALUATION_STEPS),
            undefined: 0,
            branches_left: 0,
            addresses: Vec::new(),
            temporaries: 0,
            most_temporaries: 0,
            constants: FxHashMap::default(),
            values: FxHashMap::default(),
        }
    }

    pub fn finish(self) -> Code {
        self.code
    }

    /// Writes code that starts with these variables in the first registers, and gives its address.
    pub(super) fn routine(
        &mut self,
        variables: &[Variable],
        write: impl FnOnce(&mut Self) -> Written,
    ) -> Written<Label> {
        self.scope.truncate(0);
        self.addresses.clear();
        self.temporaries = 0;
        self.branches_left = MAX_BRANCHES;
        for variable in variables {
            let register = self.temporary()?;
            self.bind(variable.clone(), register);
        }
        let start = self.code.instructions.len();
        self.undefined = self.label();
        if write(self).is_none() {
            self.code.instructions.truncate(start);
            return None;
        }
        for instruction in &mut self.code.instructions[start..] {
            instruction.otherwise = self.addresses[instruction.otherwise as usize];
        }
        Label::try_from(start).ok()
    }

    pub(super) fn label(&mut self) -> Label {
        self.addresses.push(0);
        self.addresses.len() as Label - 1
    }

    pub(super) fn place(&mut self, label: Label) {
        self.addresses[label as usize] = self.code.instructions.len() as Label;
    }

    /// A label for the next instruction.
    pub(super) fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub(super) fn write(&mut self, opcode: Opcode, [a, b, c]: [Register; 3], otherwise: Label) {
        self.code.instructions.push(Instruction { opcode, a, b, c, otherwise });
    }

    pub(super) fn jump(&mut self, to: Label) {
        self.write(Opcode::Jump, [0; 3], to);
    }

    pub(super) fn end(&mut self, opcode: Opcode) {
        self.write(opcode, [0; 3], self.undefined);
    }

    pub(super) fn copy(&mut self, to: Register, from: Register) {
        self.write(Opcode::Move, [to, from, 0], self.undefined);
    }

    pub(super) fn compute(
        &mut self,
        opcode: Opcode,
        b: Register,
        c: Register,
    ) -> Written<Register> {
        let result = self.temporary()?;
        self.write(opcode, [result, b, c], self.undefined);
        Some(result)
    }

    pub(super) fn temporary(&mut self) -> Written<Register> {
        let register = self.temporaries;
        self.temporaries += 1;
        if register + self.constants.len() > Register::MAX.into() {
            return None;
        }
        self.most_temporaries = self.most_temporaries.max(self.temporaries);
        Register::try_from(register).ok()
    }

    pub(super) fn constant(&mut self, word: Word) -> Written<Register> {
        if let Some(register) = self.constants.get(&word) {
            return Some(*register);
        }
        let register = Register::MAX.checked_sub(self.constants.len().try_into().ok()?)?;
        if usize::from(register) < self.most_temporaries {
            return None;
        }
        self.constants.insert(word, register);
        self.code.constants.push((register, word));
        Some(register)
    }

    pub(super) fn bind(&mut self, variable: Variable, register: Register) {
        self.scope.push(variable.name, (variable, register));
    }

    pub(super) fn encoding(&self, term: &Term) -> Encoding {
        Encoding::of(term.ty(), self.world)
    }

    /// Leaves a term to the reference evaluator. Equal terms share what it has answered.
    pub(super) fn evaluate(&mut self, term: &Term) -> Written<Register> {
        let (arguments, registers) = self.arguments(&[term], &[]);
        let results = vec![self.encoding(term)];
        let questions = &mut self.code.questions;
        let question = match self.values.get(term) {
            Some(&asked) if questions[asked].arguments == arguments => asked,
            _ => {
                questions.push(Question {
                    subject: Subject::Value(term.clone()),
                    arguments,
                    results,
                });
                self.values.insert(term.clone(), questions.len() - 1);
                questions.len() - 1
            }
        };
        let call = self.call(Call { question, arguments: registers, results: Vec::new() })?;
        self.compute(Opcode::Evaluate, call, 0)
    }

    /// Leaves a choice to the reference evaluator. Gives the label that tries its next offer.
    pub(super) fn offer(&mut self, choice: &Choice, exhausted: Label) -> Written<Label> {
        let (arguments, registers) = self.arguments(&choice.terms(), &choice.names);
        let (mut results, mut encodings) = (Vec::new(), Vec::new());
        for name in &choice.names {
            let variable = variable_in(&choice.pattern, *name)?;
            let register = self.temporary()?;
            encodings.push(Encoding::of(&variable.ty, self.world));
            results.push(register);
            self.bind(variable, register);
        }
        let question = self.code.questions.len();
        let subject = Subject::Offers(choice.clone());
        self.code.questions.push(Question { subject, arguments, results: encodings });
        let call = self.call(Call { question, arguments: registers, results })?;
        let position = self.compute(Opcode::LoadOffers, call, 0)?;
        let retry = self.here();
        self.write(Opcode::NextOffer, [position, call, 0], exhausted);
        Some(retry)
    }

    fn call(&mut self, call: Call) -> Written<Register> {
        self.code.calls.push(call);
        Register::try_from(self.code.calls.len() - 1).ok()
    }

    fn arguments(
        &self,
        terms: &[&Term],
        unbound: &[Name],
    ) -> (Vec<(Name, Encoding)>, Vec<Register>) {
        let mut names = std::collections::BTreeSet::new();
        terms.iter().for_each(|term| names.append(&mut term.free_names()));
        let found = names
            .into_iter()
            .filter(|name| !unbound.contains(name))
            .filter_map(|name| self.scope.get(name));
        found.map(|(v, register)| ((v.name, Encoding::of(&v.ty, self.world)), *register)).unzip()
    }
}

fn variable_in(pattern: &Term, name: Name) -> Option<Variable> {
    if pattern.as_var() == Some(name) {
        return Some(Variable { name, ty: pattern.ty().clone() });
    }
    pattern.as_op()?.1.iter().find_map(|part| variable_in(part, name))
}
