//! Schemas in normal form: variables, and a disjunction of lists of conjuncts.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Arrow, Conjunct, Kind, Name, Op, Role, Term, Type, Variable};

/// Clones share their lists until one is changed, since most schemas include others whole.
#[derive(Debug, Clone)]
pub struct Normal {
    /// Each once.
    pub variables: Rc<[Variable]>,
    /// At least one.
    pub cases: Vec<Case>,
    /// Whether an error has left some of its variables unknown.
    pub partial: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The schema that it is the whole of, if there is one.
    pub name: Option<Name>,
    pub conjuncts: Rc<Vec<Conjunct>>,
}

/// Every conjunct of a named schema, so that equal ones are stored once. A model of many
/// operations mostly repeats the same frames.
#[derive(Default)]
pub struct Written {
    /// Each with the number of the last case that had it.
    terms: FxHashMap<Term, Cell<usize>>,
    cases: usize,
}

impl Written {
    /// Drops repeats, and shares the other terms with earlier cases.
    fn add(&mut self, conjuncts: &mut Vec<Conjunct>) {
        self.cases += 1;
        conjuncts.retain_mut(|Conjunct { term, .. }| {
            let Some((earlier, case)) = self.terms.get_key_value(term) else {
                self.terms.insert(term.clone(), Cell::new(self.cases));
                return true;
            };
            if !std::ptr::eq(earlier.kind(), term.kind()) {
                *term = earlier.clone();
            }
            case.replace(self.cases) != self.cases
        });
        conjuncts.shrink_to_fit();
    }
}

impl Normal {
    pub fn new(variables: impl Into<Rc<[Variable]>>, conjuncts: Vec<Conjunct>) -> Self {
        let cases = vec![Case { name: None, conjuncts: conjuncts.into() }];
        Self { variables: variables.into(), cases, partial: false }
    }

    pub fn unknown() -> Self {
        Self { partial: true, ..Self::new(Vec::new(), Vec::new()) }
    }

    /// The schema as the definition of a name.
    #[must_use]
    pub fn named(mut self, name: Name, written: &mut Written) -> Self {
        if let [only] = &mut self.cases[..] {
            only.name = Some(name);
        }
        // A list that is shared is an earlier definition's, and has been added.
        let own = self.cases.iter_mut().filter_map(|case| Rc::get_mut(&mut case.conjuncts));
        own.for_each(|conjuncts| written.add(conjuncts));
        self
    }

    pub fn conjuncts(&self) -> impl Iterator<Item = &Conjunct> {
        self.cases.iter().flat_map(|case| case.conjuncts.iter())
    }

    pub fn conjuncts_mut(&mut self) -> impl Iterator<Item = &mut Conjunct> {
        self.cases.iter_mut().flat_map(Case::conjuncts_mut)
    }

    pub fn conjunct_count(&self) -> usize {
        self.cases.iter().map(|case| case.conjuncts.len()).sum()
    }

    pub fn map_types(&mut self, change: impl Fn(&Type) -> Type) {
        let changed = |it: &Variable| Variable { name: it.name, ty: change(&it.ty) };
        self.variables = self.variables.iter().map(changed).collect();
    }

    /// Takes out the variables that pass the test. The predicate stays as it is.
    pub fn remove_variables(&mut self, test: &dyn Fn(Name) -> bool) -> Vec<Variable> {
        let (removed, kept): (_, Vec<_>) =
            self.variables.iter().cloned().partition(|it| test(it.name));
        self.variables = kept.into();
        removed
    }

    pub fn map_terms(&mut self, mut change: impl FnMut(&Term) -> Term) {
        // Cases share most of their conjuncts, and should go on sharing them.
        let mut changed = FxHashMap::default();
        for conjunct in self.conjuncts_mut() {
            let term =
                changed.entry(conjunct.term.clone()).or_insert_with(|| change(&conjunct.term));
            conjunct.term = term.clone();
        }
    }

    /// Whether it says anything of a state after, or of an output.
    pub fn has_results(&self) -> bool {
        self.variables.iter().any(|variable| variable.name.is_result())
    }

    /// Its meaning as one list of conjuncts. What all the cases start with or declare comes first,
    /// and then the disjunction of the rest.
    pub fn into_conjuncts(mut self) -> Vec<Conjunct> {
        if self.cases.len() == 1 {
            return Rc::unwrap_or_clone(self.cases.remove(0).conjuncts);
        }
        self.cases.iter_mut().map(Case::conjuncts_mut).for_each(drop_repeats);
        let mut counts: FxHashMap<&Term, usize> = FxHashMap::default();
        self.conjuncts().for_each(|conjunct| *counts.entry(&conjunct.term).or_default() += 1);
        let mut leading = true;
        let mut common: Vec<Conjunct> = Vec::new();
        for conjunct in self.cases[0].conjuncts.iter() {
            let everywhere = counts[&conjunct.term] == self.cases.len();
            leading &= everywhere || conjunct.role == Role::Declared;
            if everywhere && (leading || conjunct.role == Role::Declared) {
                common.push(conjunct.clone());
            }
        }
        let taken: FxHashSet<Term> = common.iter().map(|conjunct| conjunct.term.clone()).collect();
        let is_left = |conjunct: &&Conjunct| !taken.contains(&conjunct.term);
        let rest = self.cases.iter().map(|case| conjunction(case.conjuncts.iter().filter(is_left)));
        let term = Term::or(rest);
        let first = self.conjuncts().find(is_left);
        common.extend(first.map(|first| Conjunct { term, role: Role::Written, ..first.clone() }));
        common
    }

    #[must_use]
    pub fn into_one_case(mut self) -> Self {
        if self.cases.len() == 1 {
            return self;
        }
        let (variables, partial) = (std::mem::take(&mut self.variables), self.partial);
        Self { partial, ..Self::new(variables, self.into_conjuncts()) }
    }

    pub fn into_predicate(self) -> Term {
        conjunction(&self.into_conjuncts())
    }
}

impl Case {
    pub fn conjuncts_mut(&mut self) -> &mut Vec<Conjunct> {
        Rc::make_mut(&mut self.conjuncts)
    }

    pub fn append(&mut self, more: &Rc<Vec<Conjunct>>) {
        if self.conjuncts.is_empty() {
            self.conjuncts = Rc::clone(more);
        } else if !more.is_empty() {
            self.conjuncts_mut().extend_from_slice(more);
        }
    }
}

pub fn drop_repeats(conjuncts: &mut Vec<Conjunct>) {
    let mut seen = FxHashSet::default();
    seen.reserve(conjuncts.len());
    conjuncts.retain(|conjunct| seen.insert(conjunct.term.clone()));
}

impl Conjunct {
    /// The variable and its set, if this comes from a declaration.
    fn declared(&self) -> Option<(Name, &Term)> {
        let (variable, set) =
            (self.role == Role::Declared).then(|| self.term.as_binary(Op::In))??;
        Some((variable.as_var()?, set))
    }

    /// Whether it only declares a variable to be of its type.
    pub(crate) fn says_nothing(&self) -> bool {
        self.declared().is_some_and(|(_, set)| is_whole(set))
    }
}

fn is_whole(set: &Term) -> bool {
    match set.kind() {
        Kind::Op(Op::Power | Op::Cross | Op::Arrow(Arrow::RELATION), sets) => {
            sets.iter().all(is_whole)
        }
        kind => *kind == Kind::Carrier,
    }
}

pub fn conjunction<'a>(conjuncts: impl IntoIterator<Item = &'a Conjunct>) -> Term {
    let said = conjuncts.into_iter().filter(|conjunct| !conjunct.says_nothing());
    Term::and(said.map(|conjunct| conjunct.term.clone()))
}

/// Splits conjuncts into a set for each variable to range over, and the rest as a predicate.
pub fn ranges(variables: &[Variable], conjuncts: &[Conjunct]) -> (Vec<(Variable, Term)>, Term) {
    let mut sets: FxHashMap<Name, Option<&Term>> =
        variables.iter().map(|v| (v.name, None)).collect();
    let rest = conjunction(conjuncts.iter().filter(|conjunct| {
        let Some((name, set)) = conjunct.declared() else { return true };
        sets.get_mut(&name).filter(|slot| slot.is_none()).map(|slot| *slot = Some(set)).is_none()
    }));
    let range = |variable: &Variable| {
        let set = sets[&variable.name].map_or_else(|| Term::whole(&variable.ty), Term::clone);
        (variable.clone(), set)
    };
    (variables.iter().map(range).collect(), rest)
}
