//! Rules that differ only between the values that the version with larger units can express.
//!
//! A limit that moves from $5 to $5.50 changes nothing for whole dollars, so no search finds it.

use gherkinz_z::{Conjunct, Kind as Node, Role, Schema, Term};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::align::Aligned;
use super::search::{About, Difference};
use super::slot::partners;
use super::{Change, Detail, Kind, Side, Subject, Version};

/// For each operation and predicate with no other difference.
pub fn changes(aligned: &Aligned, versions: &[Version; 2], found: &[Difference]) -> Vec<Change> {
    let differing: FxHashSet<About> = found.iter().map(|it| it.about).collect();
    let open = About::all(aligned).filter(|about| !differing.contains(about));
    open.flat_map(|about| of(aligned, versions, about)).collect()
}

fn of(aligned: &Aligned, versions: &[Version; 2], about: About) -> Vec<Change> {
    let action = |side: Side| match about {
        About::Step(at) => aligned.actions[at][side].as_ref(),
        About::Predicate(_) => None,
    };
    let [old, new] = Side::BOTH.map(|side| {
        let own = action(side).into_iter().flat_map(|it| it.inputs.iter().chain(&it.outputs));
        aligned.state[side].iter().chain(own).cloned().collect_vec()
    });
    let pairs = partners([&old, &new]);
    let factors = pairs.map(|(old, new)| [old.factor(), new.factor()]);
    let factors = factors.filter(|factors| *factors != [1, 1]).unique().collect_vec();
    if factors.is_empty() {
        return Vec::new();
    }

    let operation = |side| action(side).map(|it| it.operation.name);
    let rules = Side::BOTH.map(|side| {
        let machine = aligned.machine(side);
        let schemas: Vec<&Schema> = match about {
            About::Step(_) => {
                let own = operation(side).and_then(|name| machine.operation(name));
                own.into_iter().flat_map(|it| &it.cases).collect()
            }
            About::Predicate(Subject::State) => vec![&machine.state],
            About::Predicate(Subject::Init) => Vec::new(),
            About::Predicate(Subject::Invariant) => machine.invariant.iter().collect(),
            About::Predicate(Subject::Always) => machine.always.iter().collect(),
        };
        let is_rule = |it: &&Conjunct| match it.role {
            Role::State => about == About::Predicate(Subject::State),
            Role::Declared => !(versions[side].is_inferred)(it),
            Role::Frame => false,
            Role::Written => true,
        };
        let conjuncts = schemas.into_iter().flat_map(|schema| &schema.conjuncts);
        conjuncts.filter(is_rule).map(|it| &it.term).unique().collect_vec()
    });
    let only = |side: Side| {
        let is_alike = |own, other| is_alike(side.pick([own, other], [other, own]), &factors);
        let only = rules[side]
            .iter()
            .filter(|own| !rules[side.other()].iter().any(|it| is_alike(own, it)));
        let read = |rule: &&Term| match versions[side].wording {
            Some(wording) => wording.reading(rule, operation(side)),
            None => rule.shown(),
        };
        only.map(read).join(" and ")
    };
    let parts = [("now", only(Side::New)), ("before,", only(Side::Old))];
    let parts = parts
        .iter()
        .filter(|it| !it.1.is_empty())
        .map(|(when, rules)| format!("{when} {rules}"))
        .join("; ");
    let name = about.name(aligned).shown();
    let text = format!(
        "{name} has other rules for values that only one model's units can express: {parts}."
    );
    let change = Change {
        kind: Kind::FinerRule,
        operation: operation(Side::New),
        detail: Detail::Text(text),
    };
    Vec::from_iter((!parts.is_empty()).then_some(change))
}

/// Whether two terms are the same but for numbers that the factors make equal.
fn is_alike([old, new]: [&Term; 2], factors: &[[i64; 2]]) -> bool {
    let is_same_node = match (old.kind(), new.kind()) {
        (&Node::Int(a), &Node::Int(b)) => {
            let times = |number: i64, factor: i64| i128::from(number) * i128::from(factor);
            a == b || factors.iter().any(|&[old, new]| times(a, old) == times(b, new))
        }
        (Node::Atom { name: a, .. }, Node::Atom { name: b, .. }) => a == b,
        (Node::Op(a, _), Node::Op(b, _)) => a == b,
        (Node::Bind(a, _), Node::Bind(b, _)) => a == b,
        (a, b) => a == b,
    };
    is_same_node
        && old.children().count() == new.children().count()
        && old.children().zip(new.children()).all(|(old, new)| is_alike([old, new], factors))
}
