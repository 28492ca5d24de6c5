//! One predicate, checked against a machine's types and variables.

use gherkinz_diagnostic::{Diagnostic, Span};

use super::paragraph::branch_meaning;
use super::{Checker, Internal, Meaning};
use crate::read::read_lines;
use crate::{Name, Term, Type, TypeDefinition, Variable};

/// Reads and type checks one predicate over the given types and variables.
///
/// It may mix LaTeX with the Unicode that is printed and with ASCII such as `<=` and `and`. The
/// elements of a given set `PERSON` are `PERSON1`, `PERSON2` and so on. Errors point inside `at`
/// if the text is as long as that span, and otherwise at all of it.
pub fn read_predicate(
    text: &str,
    at: Span,
    types: &[TypeDefinition],
    variables: &[Variable],
) -> Result<Term, Vec<Diagnostic>> {
    let mut checker = Checker::new();
    for ty in types {
        let carrier = Meaning::Value(Term::carrier(Type::Named(ty.name)));
        checker.define(&ty.name.into(), &[], carrier);
        for (branch, index) in ty.branches.iter().zip(0..) {
            checker.define(&branch.name.into(), &[], branch_meaning(ty.name, index, branch));
        }
    }
    checker.numbered = types.iter().filter(|ty| ty.is_given()).map(|ty| ty.name).collect();
    let term = checker.with_variables(variables, |checker| {
        let is_declared = |word: Name| {
            checker.globals.contains_key(&word)
                || checker.individual(word).is_some()
                || ["", "'", "?", "!"].iter().any(|d| checker.locals.has(word.decorated(d)))
        };
        let lines = read_lines(text, at, &is_declared)?;
        Ok::<_, Vec<_>>(Term::and(lines.iter().map(|line| checker.predicate(line))))
    })?;
    checker.require_known_types();
    let term = checker.inference.settle(&term);
    checker.take_errors()?;
    let unsupported = checker.unsupported_in(&term);
    if unsupported.is_empty() { Ok(term) } else { Err(unsupported) }
}

impl Checker {
    /// The element of a given set that a name such as `PERSON2` stands for.
    pub(super) fn individual(&self, name: Name) -> Option<Term> {
        let element = |set: &Name| {
            let digits =
                name.as_str().strip_prefix(set.as_str()).filter(|d| !d.starts_with('0'))?;
            Some((set.as_str().len(), Term::atom(*set, digits.parse::<u32>().ok()? - 1, name)))
        };
        self.numbered.iter().filter_map(element).max().map(|(_, atom)| atom)
    }

    /// Why parts of a term cannot be evaluated.
    pub fn unsupported_in(&self, term: &Term) -> Vec<Diagnostic> {
        let reason = |name| match Internal::of(name)? {
            Internal::Unsupported(index) => Some(self.unsupported[index].clone()),
            Internal::Unknown(_)
            | Internal::Faulty
            | Internal::Constant(_)
            | Internal::Formal(_) => None,
        };
        term.free_names().into_iter().filter_map(reason).collect()
    }
}
