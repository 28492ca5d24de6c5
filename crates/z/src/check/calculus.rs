//! The schema calculus.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::normal::ranges;
use super::{Case, Checker, Normal};
use crate::limits::MAX_CASES;
use crate::tree::{Connective, Formula, Node, Place, SchemaReference, SchemaText, Symbol};
use crate::{Binder, Conjunct, Name, Op, Role, Term, Variable};

impl Checker {
    pub(super) fn schema_expression(&mut self, formula: &Formula) -> Normal {
        let place = formula.place;
        let schema = match &*formula.node {
            Node::Schema(reference) => return self.included(reference),
            Node::Text(text) => self.text(text),
            Node::Not(inner) => self.combine(Op::Not, std::slice::from_ref(inner), place),
            Node::Connect(connective, operands) => self.connect(*connective, operands, place),
            Node::Precondition(inner) => self.precondition(inner),
            Node::Hide(inner, names) => {
                let schema = self.schema_expression(inner);
                let hidden = self.components(&schema, names);
                self.hide(schema, &|name| hidden.contains(&name))
            }
            Node::Bind(quantifier, text, Some(body))
                if let Some(binder) = quantifier.of_predicate() =>
            {
                self.quantify(binder, text, body, place)
            }
            Node::Reference(symbol, _) => {
                let reference =
                    SchemaReference::new(Name::new(symbol.name.split_decoration().0), "");
                self.schema_named(&SchemaReference { place, ..reference });
                Normal::unknown()
            }
            _ => {
                let hint =
                    r"put a predicate in a schema, as in `[State | x > 0]`; name a value with `==`";
                self.reject(place, "expected a schema", hint);
                Normal::unknown()
            }
        };
        self.inference.budget.place.set(place);
        if self.admits(&schema) { schema } else { Normal::unknown() }
    }

    fn operands(&mut self, operands: &[Formula]) -> Vec<(Normal, Place)> {
        operands.iter().map(|operand| (self.schema_expression(operand), operand.place)).collect()
    }

    fn connect(&mut self, connective: Connective, operands: &[Formula], place: Place) -> Normal {
        match connective {
            Connective::Implies => self.combine(Op::Implies, operands, place),
            Connective::Iff => self.combine(Op::Iff, operands, place),
            Connective::Compose => self.link(operands, ("'", "")),
            Connective::Pipe => self.link(operands, ("!", "?")),
            Connective::And => {
                let parts = self.operands(operands);
                self.conjoin(parts)
            }
            Connective::Or => {
                let parts = self.operands(operands);
                let whole = self.signature(&parts);
                Normal {
                    cases: parts.into_iter().flat_map(|(part, _)| part.cases).collect(),
                    ..whole
                }
            }
            Connective::Project => {
                let parts = self.operands(operands);
                let kept = parts.last().map(|(part, _)| names(&part.variables)).unwrap_or_default();
                let whole = self.conjoin(parts);
                self.hide(whole, &|name| !kept.contains(&name))
            }
        }
    }

    /// Each variable once. Where a name comes again, the types must agree.
    pub(super) fn merge(&mut self, all: impl Iterator<Item = (Variable, Place)>) -> Vec<Variable> {
        let mut variables: Vec<Variable> = Vec::new();
        let mut seen: FxHashMap<Name, usize> = FxHashMap::default();
        for (variable, place) in all {
            match seen.entry(variable.name) {
                Entry::Occupied(at) => {
                    self.agree(&variable.ty, &variables[*at.get()].ty, place, || {
                        format!("`{}` is declared twice, and each time", variable.name)
                    })
                }
                Entry::Vacant(slot) => {
                    slot.insert(variables.len());
                    variables.push(variable);
                }
            }
        }
        variables
    }

    /// The variables of all the parts, with no predicate.
    fn signature(&mut self, parts: &[(Normal, Place)]) -> Normal {
        let all =
            parts.iter().flat_map(|(part, at)| part.variables.iter().map(|v| (v.clone(), *at)));
        let partial = parts.iter().any(|(part, _)| part.partial);
        Normal { partial, ..Normal::new(self.merge(all), Vec::new()) }
    }

    /// The conjunction, multiplied out. A case is named after the cases that it was chosen from,
    /// or else after the part with the most variables.
    pub(super) fn conjoin(&mut self, parts: Vec<(Normal, Place)>) -> Normal {
        let mut whole = self.signature(&parts);
        let main = (parts.iter().rev())
            .filter_map(|(part, _)| Some((part.variables.len(), part.cases[0].name?)))
            .max_by_key(|(variables, _)| *variables);
        for (mut part, _) in parts {
            if whole.cases.len() > 1 && whole.cases.len() * part.cases.len() > MAX_CASES {
                part = part.into_one_case();
            }
            let (ours, theirs) = (whole.conjuncts().count(), part.conjuncts().count());
            let added = ours * (part.cases.len() - 1) + theirs * (whole.cases.len() - 1);
            if !self.inference.budget.hold(added) {
                return Normal::unknown();
            }
            if let [only] = &part.cases[..] {
                whole
                    .cases
                    .iter_mut()
                    .for_each(|case| case.conjuncts.extend_from_slice(&only.conjuncts));
            } else {
                whole.cases = whole.cases.iter().cartesian_product(&part.cases).map(both).collect();
            }
        }
        if let [only] = &mut whole.cases[..] {
            only.name = main.map(|(_, name)| name);
        }
        whole
    }

    fn combine(&mut self, op: Op, operands: &[Formula], place: Place) -> Normal {
        let parts = self.operands(operands);
        let mut whole = self.signature(&parts);
        let predicates = parts.into_iter().map(|(part, _)| part.into_predicate()).collect_vec();
        whole.cases[0].conjuncts.push(self.written(Term::op(op, predicates), place));
        whole
    }

    pub(super) fn precondition(&mut self, operation: &Formula) -> Normal {
        let schema = self.schema_expression(operation);
        self.hide(schema, &|name| matches!(name.split_decoration().1, "'" | "!"))
    }

    /// Composition or piping: joins the variables that the two decorations match up, and hides them.
    fn link(&mut self, operands: &[Formula], (given, taken): (&str, &str)) -> Normal {
        let Some([(left, left_place), (right, right_place)]) =
            self.operands(operands).into_iter().collect_array()
        else {
            return Normal::unknown();
        };
        let wanted = names(&right.variables);
        let mut used = &names(&left.variables) | &wanted;
        let (mut from, mut to) = (FxHashMap::default(), FxHashMap::default());
        for variable in &left.variables {
            let (word, decoration) = variable.name.split_decoration();
            let partner = Name::new(word).decorated(taken);
            if decoration == given && wanted.contains(&partner) {
                let mut between = Name::new(word).decorated("_0");
                while !used.insert(between) {
                    between = between.decorated("_0");
                }
                from.insert(variable.name, between);
                to.insert(partner, between);
            }
        }
        let left = (self.rename(left, &from, left_place), left_place);
        let right = (self.rename(right, &to, right_place), right_place);
        let whole = self.conjoin(vec![left, right]);
        let hidden: FxHashSet<Name> = to.into_values().collect();
        self.hide(whole, &|name| hidden.contains(&name))
    }

    /// The names, each of which must be one of the schema's variables.
    fn components(&mut self, schema: &Normal, symbols: &[Symbol]) -> FxHashSet<Name> {
        let mut left = names(&schema.variables);
        for symbol in symbols {
            if !left.remove(&symbol.name) && !schema.partial {
                self.no_component(symbol, left.iter().copied());
            }
        }
        symbols.iter().map(|symbol| symbol.name).collect()
    }

    fn quantify(&mut self, binder: Binder, text: &SchemaText, body: &Formula, at: Place) -> Normal {
        let (bound, body) = (self.text(text), self.schema_expression(body));
        let symbols = bound.variables.iter().map(|v| Symbol { place: at, ..v.name.into() });
        let hidden = self.components(&body, &symbols.collect_vec());
        let parts = [(bound, at), (body, at)];
        if binder == Binder::Exists {
            let whole = self.conjoin(parts.into());
            return self.hide(whole, &|name| hidden.contains(&name));
        }
        let mut whole = self.signature(&parts);
        let [(bound, _), (body, _)] = parts;
        let (declarations, filter) = ranges(&bound.variables.clone(), &bound.into_conjuncts());
        let term = Term::bind(binder, declarations, filter, body.into_predicate());
        whole.variables.retain(|variable| !hidden.contains(&variable.name));
        whole.cases[0].conjuncts.push(self.written(term, at));
        whole
    }

    /// Quantifies variables away, leaving as little as it can under the quantifier.
    pub fn hide(&self, mut schema: Normal, is_hidden: &dyn Fn(Name) -> bool) -> Normal {
        let hidden = schema.variables.extract_if(.., |v| is_hidden(v.name)).collect_vec();
        let hidden_names = names(&hidden);
        for case in &mut schema.cases {
            case.conjuncts.retain(|conjunct| {
                !(conjunct.says_nothing()
                    && conjunct.term.mentions(&|name| hidden_names.contains(&name)))
            });
            for variable in &hidden {
                self.substitute_away(variable.name, &mut case.conjuncts);
            }
            quantify_rest(&hidden, &mut case.conjuncts);
        }
        schema
    }

    /// The one-point rule. What mentions the variable moves to after its equation, so that the
    /// guards of that equation still come before the value.
    fn substitute_away(&self, name: Name, conjuncts: &mut Vec<Conjunct>) {
        let budget = &self.inference.budget;
        if !budget.spend(conjuncts.iter().map(|conjunct| conjunct.term.size()).sum()) {
            return;
        }
        let mentions = |term: &Term| term.mentions(&|free| free == name);
        let equation = conjuncts.iter().enumerate().find_map(|(at, conjunct)| {
            let (left, right) = conjunct.term.as_binary(Op::Eq)?;
            let solves =
                |(side, value): &(&Term, &Term)| side.as_var() == Some(name) && !mentions(value);
            [(left, right), (right, left)]
                .into_iter()
                .find(solves)
                .map(|(_, value)| (at, value.clone()))
        });
        let Some((at, value)) = equation else { return };
        let later = conjuncts.split_off(at).into_iter().skip(1);
        let moved = conjuncts.extract_if(.., |conjunct| mentions(&conjunct.term)).collect_vec();
        conjuncts.extend(moved.into_iter().chain(later).map(|conjunct| {
            if !mentions(&conjunct.term) {
                return conjunct;
            }
            let term = budget.substitute(&conjunct.term, &|free| (free == name).then_some(&value));
            Conjunct { term, role: Role::Written, ..conjunct }
        }));
    }
}

fn names(variables: &[Variable]) -> FxHashSet<Name> {
    variables.iter().map(|variable| variable.name).collect()
}

fn both((first, second): (&Case, &Case)) -> Case {
    let name = match (first.name, second.name) {
        (Some(first), Some(second)) => Some(Name::new(&format!(r"{first}\_{second}"))),
        (first, second) => first.or(second),
    };
    Case { name, conjuncts: [&first.conjuncts[..], &second.conjuncts].concat() }
}

/// Gathers the conjuncts that mention a hidden variable under one `\exists`, where the last was.
fn quantify_rest(hidden: &[Variable], conjuncts: &mut Vec<Conjunct>) {
    let hidden_names = names(hidden);
    let is_inside =
        |conjunct: &Conjunct| conjunct.term.mentions(&|name| hidden_names.contains(&name));
    let Some(last) = conjuncts.iter().rposition(is_inside) else { return };
    let inside = conjuncts.extract_if(.., |conjunct| is_inside(conjunct)).collect_vec();
    let free: FxHashSet<Name> =
        inside.iter().flat_map(|conjunct| conjunct.term.free_names()).collect();
    let bound =
        hidden.iter().filter(|variable| free.contains(&variable.name)).cloned().collect_vec();
    let (declarations, body) = ranges(&bound, &inside);
    let term = Term::bind(Binder::Exists, declarations, Term::bool(true), body);
    let conjunct = Conjunct { term, role: Role::Written, ..inside[inside.len() - 1].clone() };
    conjuncts.insert(last + 1 - inside.len(), conjunct);
}
