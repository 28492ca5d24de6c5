//! Type checks the tree by fuzz's rules, and in the same pass writes it out in the core.
//!
//! Nothing here stops at an error: the faulty part gets a type that fits anywhere.

mod calculus;
mod expression;
mod hiding;
mod inference;
mod internal;
mod locals;
mod normal;
mod paragraph;
mod predicate;
mod reference;
mod schema;
mod suggest;
mod tools;
mod typed;

pub(crate) use internal::Internal;
pub(crate) use normal::{Normal, drop_repeats};
pub(crate) use paragraph::{AXIOMS, defined};
pub use typed::read_predicate;

use std::rc::Rc;

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use self::inference::{Inference, faulty};
use self::locals::{Locals, Scope, scope_of};
use self::normal::Written;
use crate::limits::MAX_ERRORS;
use crate::tree::{Place, Specification};
use crate::{Conjunct, Name, Notation, Term, Type, TypeDefinition, Variable, print_type};

/// A global name and its type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    pub name: Name,
    /// Its generic parameters, which stand in its type as named types.
    pub formals: Vec<Name>,
    pub typing: Typing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Typing {
    Value(Type),
    Schema(Vec<Variable>),
}

/// Type checks a specification, which need not describe a machine, and gives its global names.
pub fn type_check(specification: &Specification) -> Result<Vec<Definition>, Vec<Diagnostic>> {
    let checker = Checker::run(specification)?;
    let definition = |name: &Name| {
        let global = &checker.globals[name];
        let typing = match &global.meaning {
            Meaning::Value(term) | Meaning::Loose(term) | Meaning::Constructor(term) => {
                Typing::Value(internal::shown(term.ty()))
            }
            Meaning::Schema(schema) => Typing::Schema(
                (schema.variables.iter())
                    .map(|variable| Variable {
                        name: variable.name,
                        ty: internal::shown(&variable.ty),
                    })
                    .collect(),
            ),
        };
        Definition { name: *name, formals: global.formals.clone(), typing }
    };
    Ok(checker.order.iter().map(definition).collect())
}

pub(crate) struct Global {
    pub formals: Vec<Name>,
    pub meaning: Meaning,
    pub place: Place,
    /// The schemas and abbreviations that its definition names.
    pub mentions: Vec<Name>,
}

pub(crate) enum Meaning {
    /// What a type, constant or abbreviation is replaced with.
    Value(Term),
    /// A generic constant known only by its axioms. Only the term's type means anything.
    Loose(Term),
    /// A free type's constructor, as the function that it is.
    Constructor(Term),
    Schema(Normal),
}

type Variables = Rc<[Variable]>;

#[derive(Default)]
pub(crate) struct Checker {
    pub globals: FxHashMap<Name, Rc<Global>>,
    /// The global names in the order of definition.
    pub order: Vec<Name>,
    pub types: Vec<TypeDefinition>,
    pub constants: Vec<Variable>,
    pub axioms: Vec<Conjunct>,
    /// The abbreviations that are the set of a schema text's bindings.
    pub binding_sets: Vec<(Name, Normal)>,
    /// Why each [`Internal::Unsupported`] term cannot be evaluated.
    unsupported: Vec<Diagnostic>,
    errors: Vec<Diagnostic>,
    /// How many errors were met, reported or not.
    faults: usize,
    inference: Inference,
    locals: Locals,
    /// fuzz takes these words for schemas wherever they stand, however they are decorated.
    schema_words: FxHashSet<&'static str>,
    /// The name that the current paragraph defines.
    current: Option<Name>,
    mentions: Vec<Name>,
    /// Whether the current paragraph includes a schema whose variables are unknown.
    partial: bool,
    /// Where each name of the whole specification is defined, to explain a use that comes too soon.
    everywhere: FxHashMap<Name, Place>,
    /// The given sets whose elements may be named by number.
    numbered: Vec<Name>,
    written: Written,
    /// By a list's address and what is added to it: that list, which keeps the address, and the whole.
    extensions: FxHashMap<(usize, Vec<Variable>), (Variables, Variables)>,
    /// For a variable, the last variable that a line equated it with, and that equation.
    equations: FxHashMap<Term, (Term, Term)>,
}

impl Checker {
    pub fn run(specification: &Specification) -> Result<Self, Vec<Diagnostic>> {
        let mut checker = Self::new();
        let symbols = specification.paragraphs.iter().flat_map(paragraph::defined);
        checker.everywhere = symbols.map(|symbol| (symbol.name, symbol.place)).collect();
        for paragraph in &specification.paragraphs {
            if checker.errors.len() >= MAX_ERRORS || checker.inference.budget.is_spent() {
                break;
            }
            checker.paragraph(paragraph);
        }
        checker.take_errors().map(|()| checker)
    }

    fn new() -> Self {
        let mut checker = Self::default();
        let meaning = Meaning::Value(Term::carrier(Type::Int));
        let integers = Global { formals: vec![], meaning, place: Place(None), mentions: vec![] };
        checker.globals.insert(Name::new(r"\num"), Rc::new(integers));
        checker
    }

    pub fn take_errors(&mut self) -> Result<(), Vec<Diagnostic>> {
        self.errors.extend(self.inference.budget.refusal());
        self.errors.sort_by_key(Diagnostic::span);
        self.errors.dedup();
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }

    /// Reports an error, and gives the term that stands for the faulty part.
    fn error(&mut self, error: impl FnOnce(&Self) -> Diagnostic) -> Term {
        self.faults += 1;
        if self.errors.len() < MAX_ERRORS && !self.inference.budget.is_spent() {
            let mut error = error(self);
            if let (None, Some(name)) = (error.span(), self.current) {
                error.message = format!("in `{name}`, {}", error.message);
            }
            self.errors.push(error);
        }
        faulty()
    }

    /// Reports an error that needs no more than a message and a hint.
    fn reject(&mut self, place: Place, message: impl Into<String>, hint: &str) -> Term {
        self.error(|_| Diagnostic::error(message).at(place, "").hint(hint))
    }

    /// Reports a clash, unless the two types are or can be made the same.
    fn agree(&mut self, found: &Type, wanted: &Type, place: Place, what: impl FnOnce() -> String) {
        if !self.inference.unify(found, wanted) {
            self.error(|checker| {
                let (found, wanted) = (checker.describe(found), checker.describe(wanted));
                Diagnostic::error(format!("{} should have type {wanted}", what()))
                    .at(place, format!("this has type {found}"))
            });
        }
    }

    fn describe(&self, ty: &Type) -> String {
        print_type(&internal::shown(&self.inference.resolve(ty)), Notation::Unicode)
    }

    /// A term that is well typed but has no meaning in the core. It is an error only if it is run.
    fn unsupported(&mut self, ty: Type, why: Diagnostic) -> Term {
        self.unsupported.push(why);
        Term::var(Internal::Unsupported(self.unsupported.len() - 1).name(), ty)
    }

    /// Runs `inside` with more local names in scope.
    fn within<T>(&mut self, scope: Scope, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.scopes.push(scope);
        let result = inside(self);
        self.locals.scopes.pop();
        result
    }

    fn with_variables<T>(
        &mut self,
        variables: &[Variable],
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(scope_of(variables), inside)
    }
}
