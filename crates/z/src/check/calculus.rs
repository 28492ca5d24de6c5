//! The schema calculus.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::normal::{Case, ranges};
use super::{Checker, Normal};
use crate::limits::MAX_CASES;
use crate::tree::{Connective, Formula, Node, Place, SchemaReference, SchemaText, Symbol};
use crate::{Binder, Name, Op, Term, Type, Variable};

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
            Node::Truth(_)
            | Node::Number(_)
            | Node::Chain(..)
            | Node::Operator(..)
            | Node::Apply(..)
            | Node::Iterate(..)
            | Node::Cross(_)
            | Node::Display(..)
            | Node::Binding(_)
            | Node::Theta(_)
            | Node::Select(..)
            | Node::SelectTheta(..)
            | Node::Bind(..)
            | Node::Let(..)
            | Node::If(..) => {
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
                Entry::Occupied(at) => self.redeclare(&variable, &variables[*at.get()].ty, place),
                Entry::Vacant(slot) => {
                    slot.insert(variables.len());
                    variables.push(variable);
                }
            }
        }
        variables
    }

    fn redeclare(&mut self, variable: &Variable, earlier: &Type, place: Place) {
        self.agree(&variable.ty, earlier, place, || {
            format!("`{}` is declared twice, and each time", variable.name)
        });
    }

    /// The variables of all the parts, those of the first part first, with no predicate.
    fn signature(&mut self, parts: &[(Normal, Place)]) -> Normal {
        let first = parts.first().map(|(part, _)| Rc::clone(&part.variables)).unwrap_or_default();
        let (mut added, mut scope) = (Vec::new(), None);
        for (part, place) in parts.iter().skip(1) {
            for (at, variable) in part.variables.iter().enumerate() {
                // The cases of an operation mostly have the same variables in the same order.
                let earlier = match first.get(at).filter(|it| it.name == variable.name) {
                    Some(earlier) => Some(&earlier.ty),
                    None => {
                        let scope = scope.get_or_insert_with(|| self.locals.shared_scope(&first));
                        scope.get(&variable.name).map(Term::ty)
                    }
                };
                match earlier {
                    Some(ty @ (Type::Int | Type::Named(_))) if *ty == variable.ty => {}
                    Some(ty) => self.redeclare(variable, ty, *place),
                    None => added.push((variable.clone(), *place)),
                }
            }
        }
        let added = self.merge(added.into_iter());
        let all = if added.is_empty() { first } else { self.extended(first, added) };
        Normal {
            partial: parts.iter().any(|(part, _)| part.partial),
            ..Normal::new(all, Vec::new())
        }
    }

    /// Most operations add the same few inputs to the same state, and so can share one list.
    fn extended(&mut self, first: Rc<[Variable]>, added: Vec<Variable>) -> Rc<[Variable]> {
        let entry = self.extensions.entry((first.as_ptr().addr(), added));
        let (_, all) = entry.or_insert_with_key(|(_, added)| {
            (Rc::clone(&first), first.iter().chain(added).cloned().collect())
        });
        Rc::clone(all)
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
            let (ours, theirs) = (whole.conjunct_count(), part.conjunct_count());
            let added = ours * (part.cases.len() - 1) + theirs * (whole.cases.len() - 1);
            if !self.inference.budget.hold(added) {
                return Normal::unknown();
            }
            if let [only] = &part.cases[..] {
                whole.cases.iter_mut().for_each(|case| case.append(&only.conjuncts));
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
        whole.cases[0].conjuncts_mut().push(self.written(Term::op(op, predicates), place));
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
        for variable in left.variables.iter() {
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
        whole.remove_variables(&|name| hidden.contains(&name));
        whole.cases[0].conjuncts_mut().push(self.written(term, at));
        whole
    }
}

pub(super) fn names(variables: &[Variable]) -> FxHashSet<Name> {
    variables.iter().map(|variable| variable.name).collect()
}

fn both((first, second): (&Case, &Case)) -> Case {
    let name = match (first.name, second.name) {
        (Some(first), Some(second)) => Some(Name::new(&format!(r"{first}\_{second}"))),
        (first, second) => first.or(second),
    };
    Case { name, conjuncts: [&first.conjuncts[..], &second.conjuncts].concat().into() }
}
