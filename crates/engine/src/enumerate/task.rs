//! What is left to solve at one point of a plan.

use gherkinz_z::{Name, Term, Type, Variable};
use smallvec::SmallVec;

use super::normal::{flatten, sides};

#[derive(Debug, Clone)]
pub(super) struct Task {
    pub unknowns: Vec<Variable>,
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
    pub open: SmallVec<[Name; 4]>,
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
        let mut task = Self { unknowns: unknowns.to_vec(), goals: Vec::new(), splits: 0, helpers };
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
        variable
    }

    pub fn is_unknown(&self, name: Name) -> bool {
        self.unknowns.iter().any(|variable| variable.name == name)
    }

    pub fn is_known(&self, term: &Term) -> bool {
        !term.mentions(&|name| self.is_unknown(name))
    }

    /// Notes that an unknown has been given a value.
    pub fn settle(&mut self, name: Name) {
        self.unknowns.retain(|variable| variable.name != name);
        self.goals.iter_mut().for_each(|goal| goal.open.retain(|open| *open != name));
    }

    /// The predicates that the planner may draw on, with their places among the goals.
    pub fn usable(&self) -> impl Iterator<Item = (usize, &Goal)> {
        self.goals.iter().enumerate().filter(|(_, goal)| goal.purpose == Purpose::Solve)
    }

    /// Whether an equation will give this unknown its value once the others have theirs.
    pub fn is_defined(&self, name: Name) -> bool {
        self.usable().any(|(_, goal)| definition(&goal.term, name).is_some())
    }

    /// Splits the task into parts that share no unknown. Each goal must still have one.
    pub fn into_components(mut self) -> Vec<Task> {
        let mut components = Vec::new();
        while let Some(first) = self.unknowns.first() {
            let mut names = vec![first.name];
            let mut visited = 0;
            while let Some(&name) = names.get(visited) {
                visited += 1;
                for goal in self.goals.iter().filter(|goal| goal.open.contains(&name)) {
                    for linked in &goal.open {
                        if !names.contains(linked) {
                            names.push(*linked);
                        }
                    }
                }
            }
            let unknowns = self.unknowns.extract_if(.., |v| names.contains(&v.name)).collect();
            let goals = self.goals.extract_if(.., |goal| names.contains(&goal.open[0])).collect();
            components.push(Task { unknowns, goals, ..self });
        }
        components
    }
}

/// `e`, if the predicate is `name = e` and `e` does not mention the name.
pub(super) fn definition(predicate: &Term, name: Name) -> Option<&Term> {
    sides(predicate)
        .find(|(side, other)| side.as_var() == Some(name) && !other.mentions(&|n| n == name))
        .map(|(_, other)| other)
}
