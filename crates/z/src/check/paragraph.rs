//! Paragraphs, and the global names that they define.

use std::rc::Rc;

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use super::{Checker, Global, Internal, Meaning, Normal, internal};
use crate::tree::{Declared, Formula, Node, Paragraph, Place, Quantifier, SchemaText, Symbol};
use crate::{
    Binder, Branch, Conjunct, Kind, Name, Op, Term, Type, TypeDefinition, Variable, toolkit,
};

/// Stands for a schema's name where a predicate is in no schema.
pub const AXIOMS: &str = "Axioms";

/// The names that a paragraph spells out and defines.
pub fn defined(paragraph: &Paragraph) -> Vec<Symbol> {
    match paragraph {
        Paragraph::GivenSets(names) => names.clone(),
        Paragraph::FreeType { name, branches } => {
            [*name].into_iter().chain(branches.iter().map(|(branch, _)| *branch)).collect()
        }
        Paragraph::Axioms { text, .. } => (text.declarations.iter())
            .flat_map(|declaration| match &declaration.declared {
                Declared::Variables(names, _) => names.clone(),
                Declared::Schema(_) => Vec::new(),
            })
            .collect(),
        Paragraph::Schema { name, .. }
        | Paragraph::Definition { name, .. }
        | Paragraph::Abbreviation { name, .. } => vec![*name],
        Paragraph::Constraint(_) | Paragraph::Conjecture { .. } | Paragraph::Directive { .. } => {
            Vec::new()
        }
    }
}

/// A free type's branch as a value: a constant, or the function that a constructor is.
pub fn branch_meaning(ty: Name, index: u32, branch: &Branch) -> Meaning {
    let Some(set) = &branch.argument else {
        return Meaning::Value(Term::atom(ty, index, branch.name));
    };
    let element = set.ty().element().unwrap_or(set.ty()).clone();
    let argument = Variable { name: Name::new("x"), ty: element };
    let op = Op::Construct { index, name: branch.name };
    let built = Term::new(Kind::Op(op, vec![argument.term()]), Type::Named(ty));
    let pair = Term::tuple(vec![argument.term(), built]);
    let declarations = vec![(argument, set.clone())];
    Meaning::Constructor(Term::bind(Binder::Comprehension, declarations, Term::bool(true), pair))
}

/// The operator inside a constructor's function.
pub fn constructor_op(function: &Term) -> Option<Op> {
    let Kind::Bind(_, scope) = function.kind() else { return None };
    Some(scope.body.as_binary(Op::Tuple)?.1.as_op()?.0)
}

impl Checker {
    pub(super) fn paragraph(&mut self, paragraph: &Paragraph) {
        self.inference.start_paragraph();
        self.mentions.clear();
        (self.current, self.partial, self.faults) = (paragraph.name(), false, 0);
        match paragraph {
            Paragraph::GivenSets(names) => names.iter().for_each(|name| self.define_type(name)),
            Paragraph::FreeType { name, branches } => self.free_type(name, branches),
            Paragraph::Axioms { formals, text } => {
                let schema = self.generic(formals, |checker| checker.text(text));
                self.axiomatic(formals, schema, &defined(paragraph));
            }
            Paragraph::Schema { name, formals, text } => {
                self.schema(name, formals, |checker| checker.text(text));
            }
            Paragraph::Definition { name, formals, body } => {
                self.schema(name, formals, |checker| checker.schema_expression(body));
            }
            Paragraph::Abbreviation { name, formals, body } => {
                self.abbreviation(name, formals, body)
            }
            Paragraph::Constraint(predicate) => {
                let constraint = self.generic(&[], |checker| {
                    let mut conjuncts = Vec::new();
                    checker.line(predicate, None, &mut conjuncts);
                    Normal::new(Vec::new(), conjuncts)
                });
                self.axioms.extend(constraint.into_conjuncts());
            }
            Paragraph::Conjecture { schema, claim } => {
                let schema = self.schema_expression(schema);
                self.with_variables(&schema.variables, |checker| checker.predicate(claim));
            }
            Paragraph::Directive { keyword, words } => {
                words.iter().for_each(|word| self.directive(*keyword, word));
            }
        }
    }

    /// Two directives speak of names that must already be defined.
    fn directive(&mut self, keyword: Name, word: &Symbol) {
        let (wanted, fits): (_, fn(&Global, &Type) -> bool) = match keyword.as_str() {
            "type" => ("a set", |_, ty| ty.element().is_some()),
            "tame" => ("a generic function", |global, ty| {
                !global.formals.is_empty() && ty.sides().is_some()
            }),
            _ => return,
        };
        let is_right = match self.globals.get(&word.name) {
            Some(global) => match &global.meaning {
                Meaning::Value(term) | Meaning::Loose(term) | Meaning::Constructor(term) => {
                    fits(global, term.ty())
                }
                Meaning::Schema(_) => keyword.as_str() == "type",
            },
            None => {
                toolkit::named(word.name).is_some()
                    || matches!(word.name.as_str(), r"\limg" | r"\rimg")
            }
        };
        if !is_right {
            let message = format!("`%%{keyword}` needs `{}` to be defined as {wanted}", word.name);
            self.reject(word.place, message, "put the directive after such a definition");
        }
    }

    /// Checks a paragraph's schema among its generic parameters, and settles every type in it.
    fn generic(&mut self, formals: &[Symbol], check: impl FnOnce(&mut Self) -> Normal) -> Normal {
        let sets = self.formal_sets(formals);
        let mut schema = self.within(sets, check);
        self.require_known_types();
        if self.inference.unknowns() > 0 {
            schema.map_types(|ty| self.inference.resolve(ty));
            schema.map_terms(|term| self.inference.settle(term));
        }
        schema
    }

    pub(super) fn require_known_types(&mut self) {
        let unknown = self.inference.abandon();
        // After an error, an unknown type is only its echo.
        if let (Some(&place), 0, true) = (unknown.first(), self.faults, self.errors.is_empty()) {
            let hint = r"give its generic parameters, as in `\emptyset[PERSON]`";
            self.reject(place, "nothing here settles the type of this", hint);
        }
    }

    fn schema(
        &mut self,
        name: &Symbol,
        formals: &[Symbol],
        check: impl FnOnce(&mut Self) -> Normal,
    ) {
        self.schema_words.insert(name.name.as_str());
        let schema = self.generic(formals, check).named(name.name, &mut self.written);
        self.define(name, formals, Meaning::Schema(schema));
    }

    fn abbreviation(&mut self, name: &Symbol, formals: &[Symbol], body: &Formula) {
        self.check_variable_name(name);
        let sets = self.formal_sets(formals);
        let term = self.within(sets, |checker| checker.expression(body));
        self.require_known_types();
        self.define(name, formals, Meaning::Value(self.inference.settle(&term)));
        if name.name.as_str().starts_with(crate::machine::ALWAYS) && formals.is_empty() {
            self.binding_set(name.name, body);
        }
    }

    /// Keeps the schema whose bindings an abbreviation names, if that is what it does.
    fn binding_set(&mut self, name: Name, body: &Formula) {
        let of_text = |text: &SchemaText| {
            text.declarations.iter().any(|d| matches!(d.declared, Declared::Schema(_)))
        };
        let schema = match &*body.node {
            _ if self.faults > 0 => return,
            Node::Bind(Quantifier::Comprehension, text, None) if of_text(text) => {
                self.generic(&[], |checker| checker.text(text))
            }
            Node::Schema(reference) => self.generic(&[], |checker| checker.included(reference)),
            _ => return,
        };
        self.binding_sets.push((name, schema));
    }

    fn axiomatic(&mut self, formals: &[Symbol], schema: Normal, symbols: &[Symbol]) {
        let places: FxHashMap<Name, Place> = symbols.iter().map(|s| (s.name, s.place)).collect();
        let constant =
            |v: &Variable| Variable { name: internal::constant(v.name), ty: v.ty.clone() };
        for variable in schema.variables.iter() {
            let place =
                places.get(&variable.name).copied().unwrap_or(self.inference.budget.place.get());
            let term = constant(variable).term();
            let meaning =
                if formals.is_empty() { Meaning::Value(term) } else { Meaning::Loose(term) };
            self.define(&Symbol { place, ..variable.name.into() }, formals, meaning);
        }
        if formals.is_empty() {
            self.constants.extend(schema.variables.iter().map(constant));
            // The only names free in a paragraph that are not yet marked are those it declares.
            let mark = |name| Internal::of(name).is_none().then(|| internal::constant(name));
            let marked = |c: Conjunct| Conjunct { term: c.term.rename(&mark), ..c };
            self.axioms.extend(schema.into_conjuncts().into_iter().map(marked));
        }
    }

    fn define_type(&mut self, name: &Symbol) {
        self.check_variable_name(name);
        self.define(name, &[], Meaning::Value(Term::carrier(Type::Named(name.name))));
        self.types.push(TypeDefinition { name: name.name, branches: Vec::new() });
    }

    fn free_type(&mut self, name: &Symbol, arms: &[(Symbol, Option<Formula>)]) {
        // Declaring it first as a given set lets two free types mention each other.
        let is_announced = |ty: &TypeDefinition| ty.name == name.name && ty.is_given();
        let announced =
            self.globals.get(&name.name).and_then(|_| self.types.iter().position(is_announced));
        let at = announced.unwrap_or_else(|| {
            self.define_type(name);
            self.types.len() - 1
        });
        let what = "what a constructor takes";
        let sets: Vec<_> =
            arms.iter().map(|(_, set)| Some(self.set(set.as_ref()?, what).0)).collect();
        self.require_known_types();
        for (((symbol, _), set), index) in arms.iter().zip(sets).zip(0..) {
            let branch =
                Branch { name: symbol.name, argument: set.map(|set| self.inference.settle(&set)) };
            self.check_variable_name(symbol);
            self.define(symbol, &[], branch_meaning(name.name, index, &branch));
            self.types[at].branches.push(branch);
        }
    }

    pub(super) fn define(&mut self, symbol: &Symbol, formals: &[Symbol], meaning: Meaning) {
        let Symbol { name, place, .. } = *symbol;
        if let Some(earlier) = self.globals.get(&name).map(|global| global.place) {
            let hint = match name.as_str().contains(' ') {
                true => "define it before its first use, which otherwise defines it",
                false => "types, constants and schemas share one list of names: rename one",
            };
            self.error(|_| {
                let error = Diagnostic::error(format!("`{name}` is defined twice")).at(place, "");
                error.at(earlier, "it is first defined here").hint(hint)
            });
            return;
        }
        if toolkit::named(name).is_some() {
            self.reject(
                place,
                format!("the toolkit already defines `{name}`"),
                "choose another name",
            );
        }
        let formals = formals.iter().map(|formal| formal.name).collect();
        let mentions = std::mem::take(&mut self.mentions);
        self.globals.insert(name, Rc::new(Global { formals, meaning, place, mentions }));
        self.order.push(name);
    }
}
