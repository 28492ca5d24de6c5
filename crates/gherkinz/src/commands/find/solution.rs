//! One solution as tables, as Z and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use gherkinz_analysis::find::equations;
use gherkinz_engine::{Binding, Trace, Value};
use gherkinz_z::{Kind, Name, Notation, Op, Term, Type, Variable, print_term};
use itertools::Itertools;
use serde::Serialize;

use super::{Search, diagram};
use crate::notation::plain;
use crate::report::Block;

/// A state, and at most one step from it.
pub struct Solution<'a> {
    pub search: &'a Search<'a>,
    pub trace: &'a Trace,
}

#[derive(Serialize)]
pub struct Json {
    /// The operation's case.
    case: Option<String>,
    /// By decorated name, in Unicode Z.
    values: BTreeMap<String, String>,
    pub z: String,
    pub mermaid: String,
}

impl Solution<'_> {
    pub fn json(&self) -> Json {
        let (variables, values) = self.values();
        let shown = |v: &Variable| Some((plain(v.name), self.text(values.get(v.name)?, &v.ty)));
        let predicate = Term::and(equations(self.search.world, &variables, &values));
        Json {
            case: self.trace.steps.first().map(|step| plain(step.case)),
            values: variables.iter().filter_map(shown).collect(),
            z: print_term(&predicate, Notation::Latex),
            mermaid: diagram::mermaid(self),
        }
    }

    /// The call, a table of the single values, and one for each set that functions start from.
    pub fn tables(&self) -> Vec<Block> {
        let state = &self.search.machine.state.variables;
        let states = self.states();
        let row = |variable: &Variable| {
            let values = states.iter().filter_map(|state| state.get(variable.name));
            [plain(variable.name)]
                .into_iter()
                .chain(values.map(|v| self.whole(variable, v)))
                .collect()
        };
        let is_keyed = |variable: &&Variable| {
            let has_pairs = |state: &&Binding| !pairs(state, variable).is_empty();
            key_type(variable).is_some() && states.iter().any(has_pairs)
        };
        let (keyed, single): (Vec<_>, Vec<_>) = state.iter().partition(is_keyed);
        let header = match states.len() {
            1 => vec!["Variable".into(), "Value".into()],
            _ => vec!["Variable".into(), "Before".into(), "After".into()],
        };
        let mut blocks = Vec::from_iter(self.call().map(Block::paragraph));
        if !single.is_empty() {
            blocks.push(Block::Table { header, rows: single.into_iter().map(row).collect() });
        }
        for set in keyed.iter().copied().filter_map(key_type).unique() {
            let from_set = keyed.iter().copied().filter(|variable| key_type(variable) == Some(set));
            blocks.push(self.table_by_key(set, from_set));
        }
        blocks
    }

    /// A column for each variable, and another for its after-value if that differs.
    fn table_by_key<'v>(&self, set: Name, variables: impl Iterator<Item = &'v Variable>) -> Block {
        let mut columns = Vec::new();
        for variable in variables {
            let values = self.states().into_iter().map(|state| pairs(state, variable)).dedup();
            let names = [variable.name, variable.name.primed()];
            columns
                .extend(names.into_iter().zip(values).map(|(name, pairs)| (name, variable, pairs)));
        }
        let keys: BTreeSet<&Value> =
            columns.iter().flat_map(|(.., pairs)| pairs.keys().copied()).collect();
        let row = |key: &Value| {
            let cells = columns.iter().map(|(_, variable, pairs)| {
                pairs.get(key).map_or(String::new(), |images| self.images(variable, images))
            });
            [self.text(key, &Type::Named(set))].into_iter().chain(cells).collect()
        };
        let names = [set].into_iter().chain(columns.iter().map(|(name, ..)| *name));
        Block::Table {
            header: names.map(plain).collect(),
            rows: keys.into_iter().map(row).collect(),
        }
    }

    /// Such as `Withdraw with amount? = 3, giving paid! = 3`.
    pub fn call(&self) -> Option<String> {
        let (step, operation) = (self.trace.steps.first()?, self.search.operation()?);
        let list = |lead: &str, variables: &[Variable], values: &Binding| {
            let one = |v: &Variable| {
                Some(format!("{} = {}", plain(v.name), self.whole(v, values.get(v.name)?)))
            };
            let all = variables.iter().filter_map(one).join(", ");
            if all.is_empty() { all } else { format!("{lead} {all}") }
        };
        let inputs = list(" with", &operation.inputs, &step.inputs);
        Some(format!(
            "{}{inputs}{}",
            plain(step.case),
            list(", giving", &operation.outputs, &step.outputs)
        ))
    }

    /// The state, or those before and after.
    pub fn states(&self) -> Vec<&Binding> {
        [&self.trace.start].into_iter().chain(self.trace.steps.iter().map(|s| &s.after)).collect()
    }

    /// A value in Unicode Z, with individuals as the constraints name them.
    pub fn text(&self, value: &Value, ty: &Type) -> String {
        self.named(&self.search.world.literal(value, ty)).shown()
    }

    /// A variable's value; that of a sequence is shown as one.
    pub fn whole(&self, variable: &Variable, value: &Value) -> String {
        let declares_sequence = |term: Term| {
            term.as_binary(Op::In).is_some_and(|(member, set)| {
                member.as_var() == Some(variable.name)
                    && matches!(set.as_op(), Some((Op::Seq | Op::Seq1 | Op::InjectiveSeq, _)))
            })
        };
        match (variable.ty.sides(), value.as_set()) {
            (Some((_, item)), Some(pairs))
                if self.search.machine.state.terms().any(declares_sequence) =>
            {
                let items =
                    pairs.iter().filter_map(Value::as_pair).map(|(_, v)| self.text(v, item));
                format!("⟨{}⟩", items.format(", "))
            }
            _ => self.quantity(variable, value, &variable.ty),
        }
    }

    /// What a relation gives for one key.
    pub fn images(&self, relation: &Variable, images: &[&Value]) -> String {
        let text = |image: &&Value| Some(self.quantity(relation, image, relation.ty.sides()?.1));
        images.iter().filter_map(text).join(", ")
    }

    /// A variable's value or image, with its unit if it is a number.
    fn quantity(&self, variable: &Variable, value: &Value, ty: &Type) -> String {
        let operation = self.search.operation().map(|operation| operation.name);
        let unit = self.search.wording.unit(variable.name, operation);
        value.as_int().map_or_else(|| self.text(value, ty), |number| unit.show(number))
    }

    fn named(&self, literal: &Term) -> Term {
        let Kind::Atom { index, .. } = literal.kind() else {
            return literal.map_children(|child| self.named(child));
        };
        let is_it = |individual: &&Term| {
            individual.ty() == literal.ty()
                && matches!(individual.kind(), Kind::Atom { index: own, .. } if own == index)
        };
        self.search.individuals.iter().find(is_it).unwrap_or(literal).clone()
    }

    /// Every variable, in the order before, inputs, after, outputs.
    fn values(&self) -> (Vec<Variable>, Binding) {
        let mut variables = self.search.machine.state.variables.clone();
        let (Some(step), Some(operation)) = (self.trace.steps.first(), self.search.operation())
        else {
            return (variables, self.trace.start.clone());
        };
        variables.extend(operation.inputs.iter().cloned());
        variables.extend(self.search.loaded.machine().state.variables.iter().map(Variable::primed));
        variables.extend(operation.outputs.iter().cloned());
        (variables, self.trace.start.with(&step.inputs).with(&step.results()))
    }
}

/// The given set or free type that a relation starts from.
pub fn key_type(variable: &Variable) -> Option<Name> {
    if let (Type::Named(set), _) = variable.ty.sides()? { Some(*set) } else { None }
}

/// A relation's images, by key.
pub fn pairs<'v>(state: &'v Binding, relation: &Variable) -> BTreeMap<&'v Value, Vec<&'v Value>> {
    let members = state.get(relation.name).and_then(Value::as_set).unwrap_or_default();
    members.iter().filter_map(Value::as_pair).into_group_map().into_iter().collect()
}

/// Whether values of this type are made from the set's elements.
pub fn involves(ty: &Type, set: Name) -> bool {
    *ty == Type::Named(set) || ty.parts().any(|part| involves(part, set))
}
