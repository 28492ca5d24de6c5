//! An operation as conditions on the state before and the inputs alone.

use gherkinz_engine::{Keys, Table, World};
use gherkinz_z::{Conjunct, Kind, Machine, Name, Op, Operation, Role, Term, Variable, definedness};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::{display, fold};
use super::tactic::{dnf, ranges};

/// An operation with more cases than this is treated as a table.
pub const FEW_CASES: usize = 32;
/// A case is multiplied out into at most this many branches.
const MAX_BRANCHES: usize = 16;
/// A result with a longer definition is solved for, since substitution could double it each time.
const MAX_DEFINITION_SIZE: usize = 500;

/// The input space of one operation.
pub struct Space<'a> {
    pub machine: &'a Machine,
    pub world: &'a World,
    pub operation: &'a Operation,
    /// The state before, and the inputs.
    pub variables: Vec<Variable>,
    /// The state after, and the outputs.
    pub results: Vec<Variable>,
    pub branches: Vec<Branch>,
    /// Of the operation's cases.
    pub table: Table,
    result_names: FxHashSet<Name>,
}

/// One way in which the operation can give its results.
pub struct Branch {
    pub case: Name,
    /// Read from the left.
    pub guards: Vec<Guard>,
    /// The results that an equation gives.
    definitions: Vec<(Name, Term)>,
    /// The same, by name.
    values: FxHashMap<Name, Term>,
    /// The predicates on the other results, if they can rule a situation out.
    pub open: Vec<Term>,
}

pub struct Guard {
    pub term: Term,
    pub source: Source,
    /// The predicate of the case that it came from.
    pub conjunct: Term,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// An input's set.
    Declared,
    Written,
    /// A result's set, or the state's predicate afterwards.
    Limit,
}

impl<'a> Space<'a> {
    pub fn new(machine: &'a Machine, world: &'a World, operation: &'a Operation) -> Self {
        let state = &machine.state.variables;
        let variables = [&state[..], &operation.inputs].concat();
        let results =
            state.iter().map(Variable::primed).chain(operation.outputs.clone()).collect_vec();
        let result_names = results.iter().map(|result| result.name).collect();
        let table =
            Table::new(operation.cases.iter().map(|case| Keys::within(world, case.terms())));
        let branches = Vec::new();
        let mut space =
            Self { machine, world, operation, variables, results, branches, table, result_names };
        for case in &operation.cases {
            for conjuncts in space.multiplied_out(&case.conjuncts) {
                space.branches.push(space.branch(case.name, conjuncts));
            }
        }
        space
    }

    pub fn mentions_result(&self, term: &Term) -> bool {
        term.mentions(&|name| self.result_names.contains(&name))
    }

    /// The state before, the inputs, and any results that the predicates name.
    pub fn unknowns(&self, predicates: &[Term]) -> Vec<Variable> {
        let names = Term::and(predicates.to_vec()).free_names();
        let open = self.results.iter().filter(|result| names.contains(&result.name));
        self.variables.iter().chain(open).cloned().collect()
    }

    /// That each input is in a set that some case declares for it.
    pub fn declared(&self) -> Vec<Term> {
        let of_input = |input: &Variable| {
            let is_about = |it: &&Guard| {
                it.source == Source::Declared
                    && it.conjunct.children().next() == Some(&input.term())
            };
            let set = |branch: &Branch| {
                Term::and(branch.guards.iter().filter(is_about).map(|it| it.term.clone()))
            };
            let sets = self
                .branches
                .iter()
                .map(set)
                .filter(|it| it.as_bool() != Some(true))
                .unique()
                .collect_vec();
            if sets.is_empty() { Vec::new() } else { Term::or(sets).conjuncts() }
        };
        self.operation.inputs.iter().flat_map(of_input).collect()
    }

    /// For each branch, that one of its guards fails.
    pub fn refusal(&self) -> Vec<Term> {
        self.branches.iter().map(|branch| Term::and(branch.guard_terms()).negated()).collect()
    }

    /// Holds where no guard or definition is undefined.
    pub fn defined(&self) -> Term {
        let of_branch = |branch: &Branch| {
            let values =
                branch.definitions.iter().map(|(_, it)| Term::equal(it.clone(), it.clone()));
            definedness(&Term::and(branch.guard_terms().chain(values)))
        };
        Term::and(self.branches.iter().filter_map(of_branch))
    }

    /// Splits the case at each choice between results.
    fn multiplied_out(&self, conjuncts: &[Conjunct]) -> Vec<Vec<(Term, Role)>> {
        let mut branches = vec![Vec::new()];
        for Conjunct { term, role, .. } in conjuncts {
            let is_choice = *role == Role::Written && self.mentions_result(term);
            let most = MAX_BRANCHES / branches.len();
            let ways = is_choice.then(|| dnf::ways(term, &|it| self.mentions_result(it), most));
            let ways = ways.flatten().unwrap_or_else(|| vec![term.conjuncts()]);
            if let [only] = &ways[..] {
                let parts = only.iter().map(|part| (part.clone(), *role));
                branches.iter_mut().for_each(|branch| branch.extend(parts.clone()));
                continue;
            }
            let extended = |(branch, way): (&Vec<_>, &Vec<Term>)| {
                branch.iter().cloned().chain(way.iter().map(|it| (it.clone(), *role))).collect()
            };
            branches = branches.iter().cartesian_product(&ways).map(extended).collect();
        }
        branches
    }

    fn branch(&self, case: Name, conjuncts: Vec<(Term, Role)>) -> Branch {
        let (guards, definitions, values, open) = Default::default();
        let mut branch = Branch { case, guards, definitions, values, open };
        let mut rest = conjuncts;
        loop {
            let known = branch.definitions.len();
            rest.retain(|(term, role)| {
                let found =
                    (*role != Role::State).then(|| self.definition(term, &branch)).flatten();
                branch.definitions.extend(found.clone());
                found.map(|(name, value)| branch.values.insert(name, value)).is_none()
            });
            if branch.definitions.len() == known {
                break;
            }
        }
        let valid = FxHashSet::from_iter(self.machine.state.predicate().conjuncts());
        for (conjunct, role) in rest {
            let source = match role {
                Role::Declared if !self.mentions_result(&conjunct) => Source::Declared,
                Role::Declared | Role::State => Source::Limit,
                Role::Written | Role::Frame => Source::Written,
            };
            let term = branch.substituted(&conjunct);
            if self.mentions_result(&term) {
                branch.open.push(term);
            } else if !valid.contains(&term) {
                let parts = new_values(&term).into_iter().chain([term]);
                let parts =
                    parts.flat_map(|it| ranges::limits(&it)).map(|it| fold(&it, self.world));
                let guard = |term| Guard { term, source, conjunct: conjunct.clone() };
                branch.guards.extend(parts.filter(|it| it.as_bool() != Some(true)).map(guard));
            }
        }
        // The state's predicate is written first, but may need a guard to have a value.
        branch.guards.sort_by_key(|guard| guard.source == Source::Limit);
        branch.guards = branch.guards.into_iter().unique_by(|guard| guard.term.clone()).collect();
        let variables: FxHashSet<Name> = self.variables.iter().map(|it| it.name).collect();
        let is_variable = |name| variables.contains(&name);
        if !branch.open.iter().any(|term| term.mentions(&is_variable)) {
            branch.open.clear();
        }
        branch
    }

    /// A result that the branch has no value for yet, and the value that this equation gives it.
    fn definition(&self, term: &Term, branch: &Branch) -> Option<(Name, Term)> {
        term.equation_sides().find_map(|(result, value)| {
            let name =
                result.as_var().filter(|_| self.mentions_result(&branch.substituted(result)))?;
            let value = branch.substituted(value);
            let is_usable = !self.mentions_result(&value) && value.size() <= MAX_DEFINITION_SIZE;
            is_usable.then_some((name, value))
        })
    }
}

impl Branch {
    pub fn guard_terms(&self) -> impl Iterator<Item = Term> {
        self.guards.iter().map(|guard| guard.term.clone())
    }

    /// That it would change the state, which is what shows that a call was not refused.
    pub fn change(&self, space: &Space) -> Option<Term> {
        let differs = |before: &Variable| {
            let after = self.substituted(&before.primed().term());
            let is_computed = after != before.term() && !space.mentions_result(&after);
            is_computed.then(|| Term::equal(after, before.term()).negated())
        };
        let changes = space.machine.state.variables.iter().filter_map(differs).collect_vec();
        (!changes.is_empty()).then(|| Term::or(changes))
    }

    /// The values that it computes, which leaves out those of unchanged variables.
    pub fn effects(&self) -> impl Iterator<Item = &Term> {
        let changes = |(name, value): &&(Name, Term)| {
            value.as_var().is_none_or(|before| before.primed() != *name)
        };
        self.definitions.iter().filter(changes).map(|(_, value)| value)
    }

    fn substituted(&self, term: &Term) -> Term {
        term.substitute(&|variable| self.values.get(&variable.name).cloned())
    }
}

/// `f ⊕ {k ↦ v} ∈ A ⇸ B` needs `v ∈ B`, which has boundaries of its own.
fn new_values(term: &Term) -> Vec<Term> {
    let needed = || {
        let (function, family) = term.as_binary(Op::In)?;
        let (Op::Arrow(_), [_, range]) = family.as_op()? else { return None };
        let (Op::Override | Op::Union, [_, added]) = function.as_op()? else { return None };
        let values = display(added)?.iter().filter_map(|pair| pair.as_binary(Op::Tuple));
        let within = |(_, value): (_, &Term)| Term::op(Op::In, [value.clone(), range.clone()]);
        (*range.kind() != Kind::Carrier).then(|| values.map(within).collect())
    };
    needed().unwrap_or_default()
}
