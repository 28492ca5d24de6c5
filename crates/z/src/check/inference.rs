//! Unification of types, within a budget: a few lines of Z can stand for an enormous type or term.

use std::cell::Cell;

use gherkinz_diagnostic::Diagnostic;

use super::Internal;
use crate::limits::{MAX_EXPANDED_NESTING, MAX_EXPANDED_SIZE, MAX_TERM_SIZE, MAX_TYPE_SIZE};
use crate::tree::Place;
use crate::{Name, Term, Type};

/// A copied symbol takes memory, where a shared one takes only time.
const COPY_COST: usize = 25;
/// What it costs to hold a variable, case or conjunct in one more schema.
const PART_COST: usize = 12;

/// Stands for a part with an error in it.
pub fn faulty() -> Term {
    Term::var(Internal::Faulty.name(), Type::Named(Internal::Faulty.name()))
}

#[derive(Default)]
pub struct Budget {
    used: Cell<usize>,
    /// Where checking has got to.
    pub place: Cell<Place>,
    exceeded: Cell<Option<(&'static str, usize, Place)>>,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.exceeded.get().is_some()
    }

    fn allows(&self, amount: usize, limit: usize, what: &'static str) -> bool {
        if amount > limit && !self.is_spent() {
            self.exceeded.set(Some((what, limit, self.place.get())));
        }
        !self.is_spent()
    }

    pub fn spend(&self, symbols: usize) -> bool {
        self.used.set(self.used.get().saturating_add(symbols));
        self.allows(self.used.get(), MAX_EXPANDED_SIZE, "symbols in the specification")
    }

    /// Pays for a term that is about to be rebuilt.
    pub fn copy(&self, term: &Term) -> bool {
        self.spend(term.size().saturating_mul(COPY_COST))
    }

    /// Pays for variables, cases or conjuncts that are about to be put in a schema.
    pub fn hold(&self, parts: usize) -> bool {
        self.spend(parts.saturating_mul(PART_COST))
    }

    /// Substitutes, if the result is within the limits.
    pub fn substitute<'a>(&self, term: &Term, value: &dyn Fn(Name) -> Option<&'a Term>) -> Term {
        let mut size = term.size();
        term.any(&mut |part| {
            size += part.as_var().and_then(value).map_or(0, Term::size);
            false
        });
        if !(self.copy(term) && self.spend(size) && self.fits(size)) {
            return term.clone();
        }
        let result = term.substitute(&|variable| value(variable.name).cloned());
        if self.admits(&result) { result } else { term.clone() }
    }

    fn fits(&self, size: usize) -> bool {
        self.allows(size, MAX_TERM_SIZE, "symbols in one formula")
    }

    pub fn admits(&self, term: &Term) -> bool {
        self.fits(term.size()) && self.nests(term.depth())
    }

    fn nests(&self, depth: usize) -> bool {
        self.allows(depth, MAX_EXPANDED_NESTING, "levels of nesting")
    }

    pub fn refusal(&self) -> Option<Diagnostic> {
        let (what, limit, place) = self.exceeded.get()?;
        let message = format!("with every name written out, there are more than {limit} {what}");
        let hint = "declare a large abbreviation as a constant in an `axdef` instead";
        Some(Diagnostic::error(message).at(place, "the limit is reached here").hint(hint))
    }
}

#[derive(Default)]
pub struct Inference {
    /// The current paragraph's unknown types, each with the place that brought it in.
    unknowns: Vec<(Option<Type>, Place)>,
    pub budget: Budget,
}

/// Counts the symbols of one type as they are visited.
#[derive(Default)]
struct Walk {
    size: usize,
}

impl Inference {
    pub fn fresh(&mut self, place: Place) -> Type {
        self.unknowns.push((None, place));
        Type::Named(Internal::Unknown(self.unknowns.len() - 1).name())
    }

    /// The type with its outermost level resolved.
    pub fn head<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Some(Internal::Unknown(index)) = Internal::of_type(ty)
            && let Some((Some(solution), _)) = self.unknowns.get(index)
        {
            ty = solution;
        }
        ty
    }

    fn visits(&self, walk: &mut Walk, depth: usize) -> bool {
        walk.size += 1;
        self.budget.allows(walk.size, MAX_TYPE_SIZE, "symbols in one type")
            && self.budget.nests(depth)
            && self.budget.spend(1)
    }

    pub fn unify(&mut self, left: &Type, right: &Type) -> bool {
        self.unify_at(left, right, &mut Walk::default(), 0)
    }

    fn unify_at(&mut self, left: &Type, right: &Type, walk: &mut Walk, depth: usize) -> bool {
        let (left, right) = (self.head(left).clone(), self.head(right).clone());
        if !self.visits(walk, depth) {
            return true;
        }
        let alike = match (&left, &right) {
            (Type::Named(a), Type::Named(b)) if a == b => return true,
            (Type::Int, Type::Int) | (Type::Bool, Type::Bool) | (Type::Set(_), Type::Set(_)) => {
                true
            }
            (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
            (Type::Binding(a), Type::Binding(b)) => a.iter().map(|f| f.0).eq(b.iter().map(|f| f.0)),
            _ => return self.solve(&left, &right),
        };
        alike && left.parts().zip(right.parts()).all(|(a, b)| self.unify_at(a, b, walk, depth + 1))
    }

    /// Makes two types of different shapes agree, which they can if one is unknown or faulty.
    fn solve(&mut self, left: &Type, right: &Type) -> bool {
        let (index, solution) = match (Internal::of_type(left), Internal::of_type(right)) {
            // Pointing the newer at the older keeps chains of unknowns short.
            (Some(Internal::Unknown(a)), Some(Internal::Unknown(b))) if a < b => (b, left),
            (Some(Internal::Unknown(index)), _) => (index, right),
            (_, Some(Internal::Unknown(index))) => (index, left),
            (a, b) => return [a, b].contains(&Some(Internal::Faulty)),
        };
        let finite = !self.contains(solution, &|part| part == Internal::Unknown(index));
        if finite {
            self.unknowns[index].0 = Some(solution.clone());
        }
        finite
    }

    /// Whether an internal name in the resolved type passes the test.
    pub fn contains(&self, ty: &Type, test: &dyn Fn(Internal) -> bool) -> bool {
        self.contains_at(ty, test, &mut Walk::default(), 0)
    }

    fn contains_at(
        &self,
        ty: &Type,
        test: &dyn Fn(Internal) -> bool,
        walk: &mut Walk,
        depth: usize,
    ) -> bool {
        let ty = self.head(ty);
        !self.visits(walk, depth)
            || Internal::of_type(ty).is_some_and(test)
            || ty.parts().any(|part| self.contains_at(part, test, walk, depth + 1))
    }

    /// Whether a term and its type are within the limits.
    pub fn admits(&self, term: &Term) -> bool {
        self.budget.admits(term) && !self.contains(term.ty(), &|_| false)
    }

    pub fn resolve(&self, ty: &Type) -> Type {
        self.resolve_at(ty, &mut Walk::default(), 0)
    }

    fn resolve_at(&self, ty: &Type, walk: &mut Walk, depth: usize) -> Type {
        let ty = self.head(ty);
        if !self.visits(walk, depth) {
            return faulty().ty().clone();
        }
        ty.map_parts(|part| self.resolve_at(part, walk, depth + 1))
    }

    /// Gives up on the types that are still unknown, and says where they were brought in.
    pub fn abandon(&mut self) -> Vec<Place> {
        let open = self.unknowns.iter_mut().filter(|(solution, _)| solution.is_none());
        open.map(|(solution, place)| {
            *solution = Some(faulty().ty().clone());
            *place
        })
        .collect()
    }

    /// The term with no unknown type left in it.
    pub fn settle(&self, term: &Term) -> Term {
        fn is_open(ty: &Type) -> bool {
            matches!(Internal::of_type(ty), Some(Internal::Unknown(_))) || ty.parts().any(is_open)
        }
        let open = self.unknowns() > 0 && term.any(&mut |part| is_open(part.ty()));
        if open && self.budget.copy(term) {
            term.map_types(&|ty| self.resolve(ty))
        } else {
            term.clone()
        }
    }

    /// How many unknown types the paragraph has brought in.
    pub fn unknowns(&self) -> usize {
        self.unknowns.len()
    }

    pub fn start_paragraph(&mut self) {
        self.unknowns.clear();
    }
}
