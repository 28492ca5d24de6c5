//! Reads each `--where`, as Z or else as a sentence.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Bounds;
use gherkinz_z::{Kind, Machine, Name, Term, Type, Variable, read_predicate};
use itertools::Itertools;

use super::plain;
use crate::input::Loaded;

/// The constraints, and the individuals that they name. Given sets grow to hold those.
pub fn read(
    loaded: &mut Loaded,
    operation: Option<Name>,
    texts: &[String],
) -> anyhow::Result<(Vec<Term>, Vec<Term>)> {
    let mut add =
        |text: &String| Span::new(loaded.parsed.sources.add("--where", text), 0..text.len());
    let spans = texts.iter().map(&mut add).collect_vec();
    let (terms, errors): (Vec<_>, Vec<_>) =
        spans.into_iter().map(|span| read_one(loaded, operation, span)).partition_result();
    if !errors.is_empty() {
        return Err(loaded.reject(errors.concat()));
    }
    let mut individuals = Vec::new();
    let terms =
        terms.iter().map(|term| numbered(term, loaded.machine(), &mut individuals)).collect();
    for (set, count) in individuals.iter().map(Term::ty).counts() {
        if let Type::Named(set) = set {
            loaded.bounds.sizes.insert(*set, loaded.bounds.size(*set).max(count as u32));
        }
    }
    Ok((terms, individuals))
}

fn read_one(loaded: &Loaded, operation: Option<Name>, span: Span) -> Result<Term, Vec<Diagnostic>> {
    let (machine, text) = (loaded.machine(), loaded.sources().text(span));
    let case = operation.and_then(|name| machine.operation(name)?.cases.first());
    let own = &case.unwrap_or(&machine.state).variables;
    let mut variables = [&machine.constants.variables[..], own].concat();
    let mut elements = elements_in(text, machine, &loaded.bounds);
    elements.retain(|(element, _)| variables.iter().all(|other| other.name != element.name));
    variables.extend(elements.iter().map(|(element, _)| element.clone()));

    let mut as_z = match read_predicate(text, span, &machine.types, &variables) {
        Ok(term) => {
            let atom = |free: &Variable| Some(elements.iter().find(|(v, _)| v == free)?.1.clone());
            return Ok(term.substitute(&atom));
        }
        Err(errors) => errors,
    };
    if let Some(first) = as_z.first_mut() {
        let names = own.iter().map(|variable| plain(variable.name)).join(", ");
        first.hints.push(format!("the variables here are {names}"));
        if operation.is_none() && text.contains(['\'', '?', '!']) {
            first.hints.push("after-values, inputs and outputs need --operation".into());
        }
    }
    Err(as_z)
}

/// The elements of given sets, such as `PERSON2`, that the text may name.
fn elements_in(text: &str, machine: &Machine, bounds: &Bounds) -> Vec<(Variable, Term)> {
    let sets = machine.types.iter().filter(|set| set.branches.is_empty()).map(|set| set.name);
    let mentioned = sets.filter(|set| text.contains(set.as_str()));
    let elements = mentioned.flat_map(|set| (0..bounds.size(set)).map(move |index| (set, index)));
    let element = |(set, index): (Name, u32)| {
        let name = set.decorated(&(index + 1).to_string());
        let variable = Variable { name, ty: Type::Named(set) };
        text.contains(name.as_str()).then(|| (variable, Term::atom(set, index, name)))
    };
    elements.filter_map(element).collect()
}

/// Gives each named individual one element of its set, the same in every constraint.
fn numbered(term: &Term, machine: &Machine, individuals: &mut Vec<Term>) -> Term {
    let is_given =
        |set: &Name| machine.types.iter().any(|t| t.name == *set && t.branches.is_empty());
    match (term.kind(), term.ty()) {
        (Kind::Atom { index, name }, Type::Named(set))
            if is_given(set) && *name != set.decorated(&(index + 1).to_string()) =>
        {
            let peers = individuals.iter().filter(|other| other.ty() == term.ty());
            let is_same =
                |other: &Term| matches!(other.kind(), Kind::Atom { name: n, .. } if n == name);
            let index = peers.take_while(|other| !is_same(other)).count();
            let atom = Term::atom(*set, index as u32, *name);
            if !individuals.contains(&atom) {
                individuals.push(atom.clone());
            }
            atom
        }
        _ => term.map_children(|child| numbered(child, machine, individuals)),
    }
}
