//! Types that are still being worked out, and their unification.

use gherkinz_z::{Name, Type};
use rustc_hash::FxHashMap;

/// A type variable.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sort(usize);

#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    Unknown,
    Number,
    /// Words or individuals, of a specification's type if it is named.
    Entity(Option<Name>),
    Set(Sort),
    Tuple(Vec<Sort>),
    /// A predicate, or a specification's type that no sentence can look into.
    Opaque(Type),
}

#[derive(Debug)]
pub struct Sorts {
    parents: Vec<Sort>,
    bodies: Vec<Body>,
    /// The roots that are declared kinds, no two of which are the same.
    kinds: FxHashMap<Sort, Name>,
}

impl Default for Sorts {
    /// The default sort is that of predicates.
    fn default() -> Self {
        Self {
            parents: vec![Sort(0)],
            bodies: vec![Body::Opaque(Type::Bool)],
            kinds: FxHashMap::default(),
        }
    }
}

impl Sorts {
    pub fn fresh(&mut self, body: Body) -> Sort {
        self.parents.push(Sort(self.bodies.len()));
        self.bodies.push(body);
        Sort(self.bodies.len() - 1)
    }

    pub fn set(&mut self, element: Sort) -> Sort {
        self.fresh(Body::Set(element))
    }

    pub fn relation(&mut self, left: Sort, right: Sort) -> Sort {
        let pair = self.fresh(Body::Tuple(vec![left, right]));
        self.set(pair)
    }

    pub fn declare_kind(&mut self, sort: Sort, name: Name) {
        self.kinds.entry(self.root(sort)).or_insert(name);
    }

    pub fn of_type(&mut self, ty: &Type) -> Sort {
        let body = match ty {
            Type::Int => Body::Number,
            Type::Named(name) => Body::Entity(Some(*name)),
            Type::Set(element) => Body::Set(self.of_type(element)),
            Type::Tuple(parts) => {
                Body::Tuple(parts.iter().map(|part| self.of_type(part)).collect())
            }
            Type::Bool | Type::Binding(_) => Body::Opaque(ty.clone()),
        };
        self.fresh(body)
    }

    /// The sort that stands for all those unified with this one.
    pub fn root(&self, mut sort: Sort) -> Sort {
        while self.parents[sort.0] != sort {
            sort = self.parents[sort.0];
        }
        sort
    }

    pub fn body(&self, sort: Sort) -> &Body {
        &self.bodies[self.root(sort).0]
    }

    /// The sort of the numbers or words in a value: for a function, those that it gives.
    pub fn innermost(&self, sort: Sort) -> Sort {
        match self.body(sort) {
            Body::Set(element) => self.innermost(*element),
            Body::Tuple(parts) => parts.last().map_or(sort, |last| self.innermost(*last)),
            Body::Unknown | Body::Number | Body::Entity(_) | Body::Opaque(_) => self.root(sort),
        }
    }

    /// Says whether the two can be one type. The older sort becomes the root, which keeps paths
    /// short.
    pub fn unify(&mut self, one: Sort, other: Sort) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        let (older, newer) = (one.min(other), one.max(other));
        if older == newer {
            return true;
        }
        if self.kinds.contains_key(&older) && self.kinds.contains_key(&newer) {
            return false;
        }
        let body = match (self.bodies[older.0].clone(), self.bodies[newer.0].clone()) {
            (Body::Unknown, body) => (!self.occurs(older, newer)).then_some(body),
            (body, Body::Unknown) => (!self.occurs(newer, older)).then_some(body),
            (Body::Entity(None), body @ Body::Entity(_))
            | (body @ Body::Entity(_), Body::Entity(None)) => Some(body),
            (Body::Set(a), Body::Set(b)) => self.unify(a, b).then_some(Body::Set(a)),
            (Body::Tuple(a), Body::Tuple(b)) => (a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| self.unify(*a, b)))
            .then_some(Body::Tuple(a)),
            (a, b) => (a == b).then_some(a),
        };
        let Some(body) = body else { return false };
        (self.parents[newer.0], self.bodies[older.0]) = (older, body);
        if let Some(kind) = self.kinds.remove(&newer) {
            self.kinds.insert(older, kind);
        }
        true
    }

    fn occurs(&self, variable: Sort, within: Sort) -> bool {
        self.root(within) == variable
            || match self.body(within) {
                Body::Set(element) => self.occurs(variable, *element),
                Body::Tuple(parts) => parts.iter().any(|part| self.occurs(variable, *part)),
                Body::Unknown | Body::Number | Body::Entity(_) | Body::Opaque(_) => false,
            }
    }

    /// A sort in words, for a message.
    pub fn describe(&self, sort: Sort) -> String {
        let named = |sort| match self.body(sort) {
            Body::Entity(name) => name.or(self.kinds.get(&self.root(sort)).copied()),
            _ => None,
        };
        match self.body(sort) {
            _ if let Some(name) = named(sort) => format!("a `{name}`"),
            Body::Unknown | Body::Opaque(_) => "a value of another kind".to_owned(),
            Body::Number => "a number".to_owned(),
            Body::Entity(_) => "a word".to_owned(),
            Body::Tuple(parts) => {
                parts.iter().map(|part| self.describe(*part)).collect::<Vec<_>>().join(" with ")
            }
            Body::Set(element)
                if matches!(self.body(*element), Body::Tuple(_))
                    && *self.body(self.innermost(sort)) == Body::Unknown =>
            {
                "a table".to_owned()
            }
            Body::Set(element) if *self.body(*element) == Body::Unknown => {
                "a collection".to_owned()
            }
            Body::Set(element) => format!("a collection that holds {}", self.describe(*element)),
        }
    }
}
