//! Walking terms, and substitution.

use std::collections::BTreeSet;

use super::{Kind, Name, Op, Scope, Term, Type, Variable};

impl Kind {
    pub(super) fn children(&self) -> impl Iterator<Item = &Term> {
        let (operands, scope): (&[Term], _) = match self {
            Kind::Op(_, operands) => (operands, None),
            Kind::Bind(_, scope) => (&[], Some(scope)),
            Kind::Bool(_) | Kind::Int(_) | Kind::Var(_) | Kind::Atom { .. } | Kind::Carrier => {
                (&[], None)
            }
        };
        operands.iter().chain(scope.into_iter().flat_map(|scope| {
            scope.declarations.iter().map(|(_, set)| set).chain([&scope.filter, &scope.body])
        }))
    }
}

impl Term {
    /// The terms directly below this one.
    pub fn children(&self) -> impl Iterator<Item = &Term> {
        self.kind().children()
    }

    /// Whether this term or any below it passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Term) -> bool) -> bool {
        test(self)
            || match self.kind() {
                Kind::Op(_, operands) => operands.iter().any(|operand| operand.any(test)),
                Kind::Bind(..) => self.children().any(|child| child.any(test)),
                Kind::Bool(_) | Kind::Int(_) | Kind::Var(_) | Kind::Atom { .. } | Kind::Carrier => {
                    false
                }
            }
    }

    /// Rebuilds the term with each child replaced by one of the same type. Binders are not heeded.
    #[must_use]
    pub fn map_children(&self, mut change: impl FnMut(&Term) -> Term) -> Term {
        let kind = match self.kind() {
            Kind::Op(op, operands) => Kind::Op(*op, operands.iter().map(change).collect()),
            Kind::Bind(binder, scope) => {
                let declarations =
                    scope.declarations.iter().map(|(v, set)| (v.clone(), change(set))).collect();
                Kind::Bind(
                    *binder,
                    Scope {
                        declarations,
                        filter: change(&scope.filter),
                        body: change(&scope.body),
                    },
                )
            }
            Kind::Bool(_) | Kind::Int(_) | Kind::Var(_) | Kind::Atom { .. } | Kind::Carrier => {
                return self.clone();
            }
        };
        Term::new(kind, self.ty().clone())
    }

    /// Rebuilds the term with every type in it changed.
    #[must_use]
    pub fn map_types(&self, change: &dyn Fn(&Type) -> Type) -> Term {
        let ty = change(self.ty());
        let mut kind = self.map_children(|child| child.map_types(change)).kind().clone();
        match (&mut kind, ty.element()) {
            (Kind::Carrier, Some(element)) => return Term::whole(element),
            (Kind::Bind(_, scope), _) => {
                scope.declarations.iter_mut().for_each(|(bound, _)| bound.ty = change(&bound.ty));
            }
            _ => {}
        }
        Term::new(kind, ty)
    }

    /// Whether some free variable passes the test.
    pub fn mentions(&self, test: &dyn Fn(Name) -> bool) -> bool {
        match self.kind() {
            Kind::Var(name) => test(*name),
            Kind::Bind(_, scope) => {
                let free = |name| !scope.declares(name) && test(name);
                scope.declarations.iter().any(|(_, set)| set.mentions(test))
                    || scope.filter.mentions(&free)
                    || scope.body.mentions(&free)
            }
            Kind::Op(_, operands) => operands.iter().any(|operand| operand.mentions(test)),
            Kind::Bool(_) | Kind::Int(_) | Kind::Atom { .. } | Kind::Carrier => false,
        }
    }

    pub fn has_free(&self, name: Name) -> bool {
        self.mentions(&|free| free == name)
    }

    pub fn free_names(&self) -> BTreeSet<Name> {
        let names = std::cell::RefCell::new(BTreeSet::new());
        self.mentions(&|name| {
            names.borrow_mut().insert(name);
            false
        });
        names.into_inner()
    }

    /// The free variables with their types, each once, in the order in which they are written.
    pub fn free_variables(&self) -> Vec<Variable> {
        let (mut names, mut variables) = (self.free_names(), Vec::new());
        self.any(&mut |part| {
            let name = part.as_var().filter(|name| names.remove(name));
            variables.extend(name.map(|name| Variable { name, ty: part.ty().clone() }));
            false
        });
        variables
    }

    /// The operands of nested conjunctions, in order.
    pub fn conjuncts(&self) -> Vec<Term> {
        self.each_conjunct().cloned().collect()
    }

    /// As [`Term::conjuncts`], without copying them.
    #[inline]
    pub fn each_conjunct(&self) -> impl Iterator<Item = &Term> {
        let (mut first, mut waiting) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            loop {
                let term = first.take().or_else(|| waiting.pop())?;
                match term.kind() {
                    Kind::Op(Op::And, parts) => waiting.extend(parts.iter().rev()),
                    Kind::Bool(true) => {}
                    _ => return Some(term),
                }
            }
        })
    }

    /// Replaces free variables, renaming any bound variable that would capture a replacement.
    #[must_use]
    pub fn substitute(&self, replacement: &dyn Fn(&Variable) -> Option<Term>) -> Term {
        match self.kind() {
            Kind::Var(name) => replacement(&Variable { name: *name, ty: self.ty().clone() })
                .unwrap_or_else(|| self.clone()),
            Kind::Bind(binder, scope) => {
                Term::new(Kind::Bind(*binder, scope.substitute(replacement)), self.ty().clone())
            }
            Kind::Op(op, operands) => {
                let changed: Vec<Term> =
                    operands.iter().map(|it| it.substitute(replacement)).collect();
                // What is left as it was stays shared.
                if changed == *operands {
                    return self.clone();
                }
                Term::new(Kind::Op(*op, changed), self.ty().clone())
            }
            Kind::Bool(_) | Kind::Int(_) | Kind::Atom { .. } | Kind::Carrier => self.clone(),
        }
    }

    /// Puts `new` for each `old`, except inside binders, where `old` may mean something else.
    #[must_use]
    pub fn replaced(&self, old: &Term, new: &Term) -> Term {
        match self.as_op() {
            _ if self == old => new.clone(),
            Some(_) => self.map_children(|child| child.replaced(old, new)),
            None => self.clone(),
        }
    }

    /// Renames free variables.
    #[must_use]
    pub fn rename(&self, new_name: &dyn Fn(Name) -> Option<Name>) -> Term {
        self.substitute(&|variable| Some(Term::var(new_name(variable.name)?, variable.ty.clone())))
    }
}

impl Scope {
    pub fn declares(&self, name: Name) -> bool {
        self.declarations.iter().any(|(variable, _)| variable.name == name)
    }

    fn substitute(&self, replacement: &dyn Fn(&Variable) -> Option<Term>) -> Scope {
        let mut taken = BTreeSet::new();
        for part in [&self.filter, &self.body] {
            part.any(&mut |term| {
                if let Some(name) = term.as_var().filter(|name| !self.declares(*name)) {
                    let variable = Variable { name, ty: term.ty().clone() };
                    taken.extend(
                        replacement(&variable).map_or([name].into(), |new| new.free_names()),
                    );
                }
                false
            });
        }
        let mut declarations = Vec::new();
        for (variable, set) in &self.declarations {
            let mut name = variable.name;
            while taken.contains(&name) || (name != variable.name && self.declares(name)) {
                name = name.decorated("_1");
            }
            taken.insert(name);
            declarations
                .push((Variable { name, ty: variable.ty.clone() }, set.substitute(replacement)));
        }
        let inner = |variable: &Variable| match self
            .declarations
            .iter()
            .position(|(v, _)| v.name == variable.name)
        {
            Some(at) => Some(declarations[at].0.term()),
            None => replacement(variable),
        };
        let (filter, body) = (self.filter.substitute(&inner), self.body.substitute(&inner));
        Scope { declarations, filter, body }
    }
}
