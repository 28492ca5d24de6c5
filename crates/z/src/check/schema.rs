//! Schema texts and references to schemas.

use std::rc::Rc;

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use super::locals::Scope;
use super::reference::Instance;
use super::{Checker, Global, Meaning, Normal, internal};
use crate::tree::{
    Connective, Declaration, Declared, Formula, Node, Place, SchemaReference, SchemaText, Symbol,
};
use crate::{Conjunct, Name, Op, OriginId, Role, Term, Type, Variable};

impl Checker {
    pub(super) fn text(&mut self, text: &SchemaText) -> Normal {
        let parts: Vec<_> = text.declarations.iter().map(|line| self.declaration(line)).collect();
        let first = parts.first().map(|(part, _)| Rc::clone(&part.variables)).unwrap_or_default();
        let mut schema = self.conjoin(parts);
        let mut conjuncts = Vec::with_capacity(text.lines.len());
        let scope = self.locals.shared_scope(&first);
        self.within(scope, |checker| {
            checker.with_variables(
                schema.variables.get(first.len()..).unwrap_or_default(),
                |checker| {
                    for line in &text.lines {
                        checker.line(&line.formula, line.origin, &mut conjuncts);
                    }
                },
            );
        });
        if self.inference.budget.hold(schema.cases.len() * conjuncts.len()) {
            let conjuncts = Rc::new(conjuncts);
            schema.cases.iter_mut().for_each(|case| case.append(&conjuncts));
        }
        schema
    }

    /// Adds a line's conjuncts, each with its own place.
    pub(super) fn line(
        &mut self,
        line: &Formula,
        origin: Option<OriginId>,
        into: &mut Vec<Conjunct>,
    ) {
        if let Node::Connect(Connective::And, parts) = &*line.node {
            return parts.iter().for_each(|part| self.line(part, origin, into));
        }
        let predicate = self.line_predicate(line);
        let written = |term: &Term| Conjunct { origin, ..self.written(term.clone(), line.place) };
        into.extend(predicate.each_conjunct().map(written));
    }

    /// Most lines of a large model are frames, `x' = x`, so each of those is checked only once.
    fn line_predicate(&mut self, line: &Formula) -> Term {
        let Some(names) = line.as_equated_names() else { return self.predicate(line) };
        let [Some(left), Some(right)] = names.map(|it| self.locals.get(it.name)) else {
            return self.predicate(line);
        };
        if let Some((_, equation)) = self.equations.get(left).filter(|(other, _)| other == right) {
            let equation = equation.clone();
            names.into_iter().for_each(|name| self.check_variable_name(name));
            return equation;
        }
        let (left, right, faults) = (left.clone(), right.clone(), self.faults);
        let equation = self.predicate(line);
        if self.faults == faults && self.inference.unknowns() == 0 {
            self.equations.insert(left, (right, equation.clone()));
        }
        equation
    }

    pub(super) fn written(&self, term: Term, place: Place) -> Conjunct {
        let schema = self.current.unwrap_or_else(|| Name::new(super::paragraph::AXIOMS));
        // A `\Xi` schema that is written out is a frame all the same.
        let is_frame = schema.as_str().starts_with(r"\Xi ") && term.as_binary(Op::Eq).is_some();
        let role = if is_frame { Role::Frame } else { Role::Written };
        Conjunct { span: place.0, ..Conjunct::new(term, role, schema) }
    }

    fn declaration(&mut self, declaration: &Declaration) -> (Normal, Place) {
        let origin = declaration.origin;
        match &declaration.declared {
            Declared::Schema(reference) => {
                let mut schema = self.included(reference);
                if origin.is_some() {
                    for frame in schema.conjuncts_mut().filter(|it| it.role == Role::Frame) {
                        frame.origin = frame.origin.or(origin);
                    }
                }
                (schema, reference.place)
            }
            Declared::Variables(names, set) => {
                let (members, ty) = self.set(set, "what follows `:`");
                let declare = |name: &Symbol| {
                    self.check_variable_name(name);
                    let variable = Variable { name: name.name, ty: ty.clone() };
                    let term = Term::op(Op::In, [variable.term(), members.clone()]);
                    let conjunct = self.written(term, name.place.to(set.place));
                    (variable, Conjunct { role: Role::Declared, origin, ..conjunct })
                };
                let (variables, conjuncts): (Vec<_>, _) = names.iter().map(declare).unzip();
                let place = names.first().map_or(set.place, |name| name.place.to(set.place));
                let variables = self.merge(variables.into_iter().map(|variable| (variable, place)));
                (Normal::new(variables, conjuncts), place)
            }
        }
    }

    pub(super) fn check_variable_name(&mut self, symbol: &Symbol) {
        let word = symbol.name.split_decoration().0;
        if self.schema_words.contains(word) {
            let message = format!("`{word}` is a schema, so `{}` cannot name a value", symbol.name);
            self.reject(symbol.place, message, "give one of them another name");
        }
    }

    /// The schema that a reference stands for, decorated and renamed.
    pub fn included(&mut self, reference: &SchemaReference) -> Normal {
        let schema = self.undecorated(reference);
        if reference.is_plain() {
            return schema;
        }
        let names = self.component_names(&schema, reference);
        let renaming = schema.variables.iter().map(|variable| variable.name).zip(names);
        let renaming = renaming.filter(|(old, new)| old != new).collect();
        self.rename(schema, &renaming, reference.place)
    }

    /// The schema that a reference names, with its generic parameters filled in.
    pub fn undecorated(&mut self, reference: &SchemaReference) -> Normal {
        let Some(global) = self.schema_named(reference) else { return Normal::unknown() };
        let Meaning::Schema(schema) = &global.meaning else { return Normal::unknown() };
        self.inference.budget.place.set(reference.place);
        let parts = schema.variables.len() + schema.cases.len() + schema.conjunct_count();
        if !self.inference.budget.hold(parts) {
            return Normal::unknown();
        }
        let mut schema = schema.clone();
        // Only an operation has cases worth naming.
        if !schema.has_results() {
            schema = schema.into_one_case();
        }
        if reference.place.0.is_some() && schema.conjuncts().any(|it| it.span.is_none()) {
            schema.conjuncts_mut().for_each(|it| it.span = it.span.or(reference.place.0));
        }
        let name = Symbol { place: reference.place, ..reference.name.into() };
        let actuals = self.actuals(&name, global.formals.len(), &reference.actuals);
        if !actuals.is_empty() {
            let instance = Instance::new(&global.formals, actuals);
            schema.map_types(|ty| instance.ty(ty));
            schema.map_terms(|term| instance.term(term, &self.inference.budget));
        }
        schema
    }

    /// Whether a schema's terms are within the limits.
    pub(super) fn admits(&self, schema: &Normal) -> bool {
        let budget = &self.inference.budget;
        schema.conjuncts().all(|conjunct| budget.admits(&conjunct.term) && budget.spend(1))
    }

    /// What a reference calls each of its schema's variables.
    pub(super) fn component_names(
        &mut self,
        schema: &Normal,
        reference: &SchemaReference,
    ) -> Vec<Name> {
        let mut names: Vec<_> = schema.variables.iter().map(|variable| variable.name).collect();
        if !reference.decoration.as_str().is_empty() {
            names.iter_mut().for_each(|name| *name = name.decorated(reference.decoration.as_str()));
        }
        if reference.renames.is_empty() {
            return names;
        }
        let places: FxHashMap<Name, usize> = names.iter().copied().zip(0..).collect();
        for (new, old) in reference.renames.iter().rev() {
            self.check_variable_name(new);
            match places.get(&old.name) {
                Some(&at) => names[at] = new.name,
                None if schema.partial => {}
                None => self.no_component(old, places.keys().copied()),
            }
        }
        names
    }

    pub(super) fn rename(
        &mut self,
        mut schema: Normal,
        new: &FxHashMap<Name, Name>,
        at: Place,
    ) -> Normal {
        if new.is_empty() {
            return schema;
        }
        let budget = &self.inference.budget;
        let new_name = |name| new.get(&name).copied();
        schema.map_terms(
            |term| if budget.copy(term) { term.rename(&new_name) } else { term.clone() },
        );
        let renamed =
            |v: &Variable| (Variable { name: new_name(v.name).unwrap_or(v.name), ..v.clone() }, at);
        schema.variables = self.merge(schema.variables.iter().map(renamed)).into();
        schema
    }

    /// Finds a schema, and defines `\Delta S` or `\Xi S` if the specification has not.
    pub(super) fn schema_named(&mut self, reference: &SchemaReference) -> Option<Rc<Global>> {
        let SchemaReference { mut name, place, .. } = *reference;
        if !self.globals.contains_key(&name)
            && let Some((prefix, state)) = name.as_str().split_once(' ')
        {
            match self.globals.get(&Name::new(state)).cloned() {
                Some(state) if matches!(state.meaning, Meaning::Schema(_)) => {
                    self.define_change(name, &state, prefix == r"\Xi");
                }
                _ => name = Name::new(state),
            }
        }
        match self.globals.get(&name).cloned() {
            Some(ref global) if let Meaning::Schema(schema) = &global.meaning => {
                self.partial |= schema.partial;
                self.mentions.push(name);
                return Some(Rc::clone(global));
            }
            Some(global) => self.error(|_| {
                (Diagnostic::error(format!("`{name}` is not a schema")).at(place, ""))
                    .at(global.place, "it is defined here")
                    .hint(r"define a schema in a `schema` box or with `\defs`")
            }),
            None => self.error(|checker| checker.undefined_schema(name, place)),
        };
        self.partial = true;
        None
    }

    fn define_change(&mut self, name: Name, state: &Global, unchanged: bool) {
        let Meaning::Schema(before) = &state.meaning else { return };
        let before = before.clone().into_one_case();
        let primes = before.variables.iter().map(|v| (v.name, v.name.primed())).collect();
        let after = self.rename(before.clone(), &primes, state.place);
        let frame = |variable: &Variable| Conjunct::new(variable.frame(), Role::Frame, name);
        let frames = before.variables.iter().filter(|_| unchanged).map(frame).collect();
        let parts = [before, after, Normal::new(Vec::new(), frames)];
        let schema = self.conjoin(parts.map(|part| (part, state.place)).into());
        let mentions = name.as_str().split(' ').skip(1).map(Name::new).collect();
        let meaning = Meaning::Schema(schema.named(name, &mut self.written));
        let formals = state.formals.clone();
        self.order.push(name);
        self.globals
            .insert(name, Rc::new(Global { formals, meaning, place: Place(None), mentions }));
    }

    /// The generic parameters of a paragraph, as local sets.
    pub(super) fn formal_sets(&mut self, formals: &[Symbol]) -> Scope {
        self.check_distinct(formals.iter());
        let set = |formal: &Symbol| {
            let name = internal::formal(formal.name);
            (formal.name, Term::var(name, Type::set(Type::Named(name))))
        };
        Rc::new(formals.iter().map(set).collect())
    }
}
