//! What is left to solve at one point of a plan.

use gherkinz_z::{Name, Term, Type, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::normal::flatten;

#[derive(Debug, Clone)]
pub(super) struct Task {
    pub unknowns: Vec<Variable>,
    /// Those of the unknowns.
    names: FxHashSet<Name>,
    pub goals: Vec<Goal>,
    /// How many disjunctions were split on the way here.
    pub splits: usize,
    pub helpers: HelperNames,
}

#[derive(Debug, Clone)]
pub(super) struct Goal {
    pub term: Term,
    pub purpose: Purpose,
    /// The unknowns in the term.
    pub open: SmallVec<Name, 4>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It must hold, and the planner may use it in any way.
    Solve,
    /// It must hold, and is only checked.
    Check,
    /// `f(k) = v`, where the helper `v` must be chosen before the function `f`.
    Pin,
    /// It must be undefined, or overflow.
    Fail,
    /// Its value goes to this variable, which nothing else mentions.
    Copy(Name),
}

/// Makes names that no specification can contain, and that no enclosing plan has made.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HelperNames {
    marks: usize,
    made: usize,
}

impl HelperNames {
    pub fn avoiding(terms: &[Term]) -> Self {
        let mut most = 0;
        for term in terms {
            term.any(&mut |part| {
                let marks = |name: Name| name.as_str().matches('#').count();
                most = part.as_var().map_or(0, marks).max(most);
                false
            });
        }
        Self { marks: most + 1, made: 0 }
    }

    pub fn variable(&mut self, origin: Name, ty: &Type) -> Variable {
        self.made += 1;
        let name =
            Name::new(&format!("{}{}{}", Self::origin(origin), "#".repeat(self.marks), self.made));
        Variable { name, ty: ty.clone() }
    }

    /// The specification's own variable that a name stands for.
    pub fn origin(name: Name) -> Name {
        name.as_str().split_once('#').map_or(name, |(origin, _)| Name::new(origin))
    }
}

impl Task {
    pub fn new(unknowns: &[Variable], conjuncts: &[Term]) -> Self {
        let helpers = HelperNames::avoiding(conjuncts);
        let names = unknowns.iter().map(|unknown| unknown.name).collect();
        let mut task =
            Self { unknowns: unknowns.to_vec(), names, goals: Vec::new(), splits: 0, helpers };
        conjuncts.iter().for_each(|conjunct| task.require(conjunct));
        task
    }

    pub fn require(&mut self, predicate: &Term) {
        let mut parts = Vec::new();
        flatten(predicate, &mut parts);
        parts.into_iter().for_each(|part| self.add(part, Purpose::Solve));
    }

    pub fn add(&mut self, term: Term, purpose: Purpose) {
        self.goals.push(self.goal(term, purpose));
    }

    pub fn goal(&self, term: Term, purpose: Purpose) -> Goal {
        let open = std::cell::RefCell::new(SmallVec::new());
        term.mentions(&|name| {
            if self.is_unknown(name) && !open.borrow().contains(&name) {
                open.borrow_mut().push(name);
            }
            false
        });
        Goal { term, purpose, open: open.into_inner() }
    }

    pub fn helper(&mut self, origin: Name, ty: &Type) -> Variable {
        let variable = self.helpers.variable(origin, ty);
        self.unknowns.push(variable.clone());
        self.names.insert(variable.name);
        variable
    }

    fn is_unknown(&self, name: Name) -> bool {
        self.names.contains(&name)
    }

    pub fn is_known(&self, term: &Term) -> bool {
        !term.mentions(&|name| self.is_unknown(name))
    }

    /// Notes that these unknowns have been given values.
    pub fn settle(&mut self, names: &[Name]) {
        self.forget(names);
        self.goals.iter_mut().for_each(|goal| goal.open.retain(|open| self.names.contains(open)));
    }

    /// Drops unknowns that are about to be replaced in every goal.
    pub fn forget(&mut self, names: &[Name]) {
        for name in names {
            self.names.remove(name);
        }
        self.unknowns.retain(|variable| self.names.contains(&variable.name));
    }

    /// The predicates that the planner may draw on, with their places among the goals.
    pub fn usable(&self) -> impl Iterator<Item = (usize, &Goal)> {
        self.goals.iter().enumerate().filter(|(_, goal)| goal.purpose == Purpose::Solve)
    }

    /// The unknowns that an equation will give a value once the others have theirs.
    pub fn defined(&self) -> FxHashSet<Name> {
        self.usable().flat_map(|(_, goal)| defined_by(&goal.term)).collect()
    }

    /// Splits the task into parts that share no unknown. Each goal must still have one.
    pub fn into_components(self) -> Vec<Task> {
        let mut linked: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
        for pair in self.goals.iter().flat_map(|goal| goal.open.windows(2)) {
            linked.entry(pair[0]).or_default().push(pair[1]);
            linked.entry(pair[1]).or_default().push(pair[0]);
        }
        let mut components: Vec<Task> = Vec::new();
        let mut places = FxHashMap::default();
        for unknown in self.unknowns {
            if !places.contains_key(&unknown.name) {
                let mut waiting = vec![unknown.name];
                while let Some(name) = waiting.pop() {
                    places.insert(name, components.len());
                    waiting.extend(linked.remove(&name).unwrap_or_default());
                }
                let (unknowns, names, goals) = Default::default();
                components.push(Task { unknowns, names, goals, ..self });
            }
            let component = &mut components[places[&unknown.name]];
            component.names.insert(unknown.name);
            component.unknowns.push(unknown);
        }
        for goal in self.goals {
            components[places[&goal.open[0]]].goals.push(goal);
        }
        components
    }
}

/// The variables that stand alone on one side of an equation, and not on the other.
pub(super) fn defined_by(predicate: &Term) -> impl Iterator<Item = Name> {
    let sides = predicate.equation_sides();
    sides.filter_map(|(side, other)| side.as_var().filter(|name| !other.has_free(*name)))
}
