//! Reads each `--where`, as Z or else as a sentence.

use gherkinz_diagnostic::{Diagnostic, Span};

use gherkinz_z::{Kind, Machine, Name, Term, Type, read_predicate};
use itertools::Itertools;

use crate::input::Loaded;
use crate::notation::plain;

/// The constraints, and the individuals that they name. Given sets grow to hold those.
pub fn read(
    loaded: &mut Loaded,
    operation: Option<Name>,
    texts: &[String],
) -> anyhow::Result<(Vec<Term>, Vec<Term>)> {
    let spans = texts.iter().map(|text| loaded.parsed.add_text("--where", text)).collect_vec();
    let read = |(span, text): (Span, &String)| {
        read_one(loaded, operation, span).map_err(|mut errors| {
            let is_decorated = looks_like_z(text) && text.contains(['\'', '?', '!']);
            if let Some(first) = errors.first_mut().filter(|_| operation.is_none() && is_decorated)
            {
                first.hints.push("after-values, inputs and outputs need --operation".into());
            }
            errors
        })
    };
    let (terms, errors): (Vec<_>, Vec<_>) =
        spans.into_iter().zip(texts).map(read).partition_result();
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

pub fn read_one(
    loaded: &Loaded,
    operation: Option<Name>,
    span: Span,
) -> Result<Term, Vec<Diagnostic>> {
    let (machine, text) = (loaded.machine(), loaded.sources().text(span));
    let case = operation.and_then(|name| machine.operation(name)?.cases.first());
    let own = &case.unwrap_or(&machine.state).variables;
    let variables = [&machine.constants.variables[..], own].concat();
    let mut as_z = match read_predicate(text, span, &machine.types, &variables) {
        Ok(term) => {
            return missing_element(&term, loaded, span).map_or(Ok(term), |error| Err(vec![error]));
        }
        Err(errors) => errors,
    };
    let vocabulary = &loaded.parsed.settings.vocabulary;
    let as_sentence =
        gherkinz_bind::read_sentence(text, span, machine, &loaded.units(), operation, vocabulary);
    if as_sentence.is_ok() || !looks_like_z(text) {
        return as_sentence;
    }
    if let Some(first) = as_z.first_mut() {
        let names = own.iter().map(|variable| plain(variable.name)).join(", ");
        first.hints.push(format!("the variables here are {names}"));
    }
    Err(as_z)
}

/// Settles whose errors to show for text that is neither.
fn looks_like_z(text: &str) -> bool {
    text.contains(['\\', '=', '<', '>', '{', '∈', '≠', '≤', '≥'])
}

/// An error for an element, such as `PERSON3`, that its given set is too small to have.
fn missing_element(term: &Term, loaded: &Loaded, span: Span) -> Option<Diagnostic> {
    match (term.kind(), given_set(loaded.machine(), term.ty())) {
        (Kind::Atom { index, name }, Some(set)) if *index >= loaded.bounds.size(set) => {
            let message = format!(
                "there is no `{}`, as {} has size {}",
                plain(*name),
                plain(set),
                loaded.bounds.size(set)
            );
            let hint = format!("add --size {}={}", plain(set), u64::from(*index) + 1);
            Some(Diagnostic::error(message).at(span, "").hint(hint))
        }
        _ => term.children().find_map(|child| missing_element(child, loaded, span)),
    }
}

pub fn given_set(machine: &Machine, ty: &Type) -> Option<Name> {
    machine.given_sets().find(|set| Type::Named(*set) == *ty)
}

/// Gives each named individual one element of its set, the same in every constraint.
fn numbered(term: &Term, machine: &Machine, individuals: &mut Vec<Term>) -> Term {
    match (term.kind(), given_set(machine, term.ty())) {
        (Kind::Atom { index, name }, Some(set))
            if *name != set.decorated(&(index + 1).to_string()) =>
        {
            let peers = individuals.iter().filter(|other| other.ty() == term.ty());
            let is_same =
                |other: &Term| matches!(other.kind(), Kind::Atom { name: n, .. } if n == name);
            let index = peers.take_while(|other| !is_same(other)).count();
            let atom = Term::atom(set, index as u32, *name);
            if !individuals.contains(&atom) {
                individuals.push(atom.clone());
            }
            atom
        }
        _ => term.map_children(|child| numbered(child, machine, individuals)),
    }
}
