//! Binds a scenario against only the part of a machine that it can be speaking of.
//!
//! Binding takes time for each operation, constant and word, and a report may have a scenario for
//! each of them.

use gherkinz_diagnostic::{Severity, Sources};
use gherkinz_scenario::{Vocabulary, read_feature};
use gherkinz_z::{Conjunct, Kind, Machine, Name, Op, Operation, Term, Type, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::phrases::Phrases;
use crate::resolve::Label;
use crate::{Model, Options, Unit, bind};

/// Up to this many constants, or branches of a type, are all kept.
const SHORT: usize = 64;
/// Of things that are alike in some way, this many show whether there is one, a pair or more.
const ALIKE: usize = 3;

#[derive(Debug)]
pub struct Excerpts {
    whole: Machine,
    /// What is in every excerpt.
    frame: Machine,
    parts: Phrases<Part>,
    /// The axioms `c ∈ S` of each constant.
    declarations: FxHashMap<Name, Vec<Conjunct>>,
    /// The place of each branch of a long type.
    indexes: FxHashMap<(Type, Name), u32>,
}

/// A place in the whole machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Operation(usize),
    Constant(usize),
    Branch(usize, usize),
}

impl Excerpts {
    pub fn new(machine: &Machine) -> Self {
        let mut whole = machine.clone();
        // Binding does not look at them.
        whole.operations.iter_mut().for_each(|operation| operation.cases = Vec::new());
        let (invariant, scope, always, reachable, operations) = Default::default();
        let mut frame =
            Machine { invariant, scope, always, reachable, operations, ..whole.clone() };
        if frame.constants.variables.len() > SHORT {
            (frame.constants.variables, frame.constants.conjuncts) = Default::default();
        }
        let mut indexes = FxHashMap::default();
        for ty in frame.types.iter_mut().filter(|ty| ty.branches.len() > SHORT) {
            let branches = std::mem::take(&mut ty.branches).into_iter();
            indexes.extend(branches.map(|it| (Type::Named(ty.name), it.name)).zip(0..));
        }
        let declared = |it: &Conjunct| Some((it.term.as_binary(Op::In)?.0.as_var()?, it.clone()));
        let declarations = whole.constants.conjuncts.iter().filter_map(declared).into_group_map();
        let parts = parts(&whole);
        Self { whole, frame, parts, declarations: declarations.into_iter().collect(), indexes }
    }

    /// The scenarios and declarations of a feature file's body. `None` if it has an error.
    pub fn read(&self, gherkin: &str, units: &[(Name, Unit)]) -> Option<Model> {
        let mut sources = Sources::default();
        let file = sources.add("", format!("Feature:\n{gherkin}"));
        let (feature, diagnostics) = read_feature(&sources, file);
        let machine = self.excerpt(gherkin);
        let options = Options { specification: Some(&machine), units, ..Options::default() };
        let bound = bind(feature.as_slice(), &Vocabulary::default(), options);
        if diagnostics.iter().chain(&bound.diagnostics).any(|it| it.severity > Severity::Warning) {
            return None;
        }
        let Model { mut scenarios, mut declarations, .. } = bound.model;
        let stated = scenarios.iter_mut().flat_map(|scenario| {
            let calls = scenario.script.calls.iter_mut();
            let calls = calls.flat_map(|call| call.conditions.iter_mut().chain(&mut call.expected));
            scenario.script.given.iter_mut().chain(calls)
        });
        for condition in stated.chain(declarations.iter_mut().map(|it| &mut it.condition)) {
            condition.term = self.in_whole(&condition.term);
        }
        Some(Model { scenarios, declarations, ..Model::default() })
    }

    pub fn state(&self) -> &[Variable] {
        &self.whole.state.variables
    }

    fn excerpt(&self, text: &str) -> Machine {
        let (whole, mut excerpt) = (&self.whole, self.frame.clone());
        for part in self.parts.within(text) {
            match part {
                Part::Operation(at) => excerpt.operations.push(whole.operations[at].clone()),
                Part::Constant(at) => {
                    let constant = &whole.constants.variables[at];
                    let declarations = self.declarations.get(&constant.name).into_iter().flatten();
                    excerpt.constants.conjuncts.extend(declarations.cloned());
                    excerpt.constants.variables.push(constant.clone());
                }
                Part::Branch(ty, at) => {
                    excerpt.types[ty].branches.push(whole.types[ty].branches[at].clone());
                }
            }
        }
        excerpt
    }

    /// An excerpt numbers the branches that it has.
    fn in_whole(&self, term: &Term) -> Term {
        let term = term.map_children(|child| self.in_whole(child));
        let index = |name| self.indexes.get(&(term.ty().clone(), name)).copied();
        let kind = match *term.kind() {
            Kind::Atom { name, .. } if let Some(index) = index(name) => Kind::Atom { index, name },
            Kind::Op(Op::Construct { name, .. }, ref argument) if let Some(index) = index(name) => {
                Kind::Op(Op::Construct { index, name }, argument.clone())
            }
            _ => return term,
        };
        Term::new(kind, term.ty().clone())
    }
}

/// What is not in the frame, under the phrases whose reading it bears on.
fn parts(machine: &Machine) -> Phrases<Part> {
    let (mut phrases, mut counts) = (Phrases::default(), FxHashMap::default());
    let mut add = |part, name: Name, shared: Vec<(Label, Option<(Type, bool)>)>| {
        phrases.add(Label::new(name.base()), part);
        for (phrase, kind) in shared {
            let count = counts.entry((phrase.key, kind)).or_insert(0);
            *count += 1;
            if *count <= ALIKE {
                phrases.add(phrase, part);
            }
        }
    };
    let endings = |name: Name, ty: &Type| {
        let (whole, kind) = (Label::new(name.base()), Some((ty.clone(), name.is_output())));
        [whole].into_iter().chain(whole.endings()).map(|it| (it, kind.clone())).collect_vec()
    };
    let nothing = Label::new("");
    for (at, Operation { name, inputs, outputs, .. }) in machine.operations.iter().enumerate() {
        let verb = Label::of(Label::new(name.base()).words().take(1));
        let nouns = inputs.iter().chain(outputs).flat_map(|port| endings(port.name, &port.ty));
        add(Part::Operation(at), *name, nouns.chain([(nothing, None), (verb, None)]).collect());
    }
    let constants = &machine.constants.variables;
    for (at, it) in constants.iter().enumerate().filter(|_| constants.len() > SHORT) {
        add(Part::Constant(at), it.name, endings(it.name, &it.ty));
    }
    for (place, ty) in machine.types.iter().enumerate().filter(|it| it.1.branches.len() > SHORT) {
        for (at, branch) in ty.branches.iter().enumerate() {
            let mut shared = endings(branch.name, &Type::Named(ty.name));
            shared.push((nothing, Some((Type::Named(ty.name), false))));
            add(Part::Branch(place, at), branch.name, shared);
        }
    }
    phrases
}
