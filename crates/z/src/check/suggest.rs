//! Errors about names that mean nothing, with what the author probably meant.

use gherkinz_diagnostic::Diagnostic;

use super::{Checker, Meaning};
use crate::tree::{Place, Symbol};
use crate::{Name, toolkit};

/// What LaTeX, or a programming language, would have in place of fuzz's symbols.
#[rustfmt::skip]
const HABITS: &[(&[&str], &str)] = &[
    (&[r"\le", r"\leqslant", "<=", "=<"], r"\leq"),
    (&[r"\ge", r"\geqslant", ">="], r"\geq"),
    (&[r"\ne", "<>"], r"\neq"),
    (&[r"\neg", r"\not", "not"], r"\lnot"),
    (&[r"\wedge", "and"], r"\land"),
    (&[r"\vee", "or"], r"\lor"),
    (&[r"\Rightarrow", r"\Longrightarrow", "=>"], r"\implies"),
    (&[r"\Leftrightarrow", r"\equiv", "<=>"], r"\iff"),
    (&[r"\rightarrow", r"\to", r"\tfun", "->", "-->"], r"\fun"),
    (&[r"\leftrightarrow", "<->"], r"\rel"),
    (&[r"\times"], r"\cross"),
    (&[r"\cdot"], "*"),
    (&[r"\bullet"], "@"),
    (&[r"\ldots", r"\dots", "..", "..."], r"\upto"),
    (&[r"\varnothing"], r"\emptyset"),
    (&[r"\union"], r"\cup"),
    (&[r"\backslash"], r"\setminus"),
    (&[r"\bmod"], r"\mod"),
    (&[r"\integer", "INT", "Int"], r"\num"),
    (&[r"\natural", "NAT", "Nat"], r"\nat"),
    (&[r"\sdef", r"\triangleq"], r"\defs"),
    (&[r"\ST"], r"\where"),
];

const FONTS: &[&str] = &[r"\mathit", r"\mathrm", r"\mathsf", r"\mathbb", r"\text", r"\textit"];

impl Checker {
    pub(super) fn undeclared(&self, name: Name, place: Place) -> Diagnostic {
        let error = Diagnostic::error(format!("`{name}` is not declared")).at(place, "");
        let text = name.as_str();
        let known = || self.locals.names().chain(self.globals.keys().copied());
        let tools = toolkit::TOOLS.iter().map(|tool| Name::new(tool.name));
        if let Some(&later) = self.everywhere.get(&name) {
            too_soon(error, later)
        } else if let Some((_, symbol)) = HABITS.iter().find(|(habits, _)| habits.contains(&text)) {
            error.hint(format!("write `{symbol}`"))
        } else if FONTS.contains(&text) {
            error.hint("fuzz takes no font commands: write the bare name")
        } else if text.len() > 1 && text.chars().all(|c| "+-*.=<>".contains(c)) {
            error.hint("fuzz reads these signs as one symbol: put a space between them")
        } else if name.unprimed().is_some_and(|before| self.locals.has(before)) {
            error.hint(r"to speak of the state after, declare `\Delta` of the state")
        } else {
            suggest(error, name, known().chain(tools))
        }
    }

    pub(super) fn undefined_schema(&self, name: Name, place: Place) -> Diagnostic {
        let error = Diagnostic::error(format!("no schema is named `{name}`")).at(place, "");
        let schemas = self.globals.iter().filter(|(_, g)| matches!(g.meaning, Meaning::Schema(_)));
        match self.everywhere.get(&name) {
            Some(&later) => too_soon(error, later),
            None => suggest(error, name, schemas.map(|(name, _)| *name)),
        }
    }

    pub(super) fn no_component(&mut self, symbol: &Symbol, others: impl Iterator<Item = Name>) {
        let error = Diagnostic::error(format!("the schema has no component `{}`", symbol.name));
        self.error(|_| suggest(error.at(symbol.place, ""), symbol.name, others));
    }
}

fn too_soon(error: Diagnostic, later: Place) -> Diagnostic {
    error.at(later, "it is defined here").hint("Z needs each definition before its first use")
}

/// Adds the nearest known name, if one is near.
fn suggest(error: Diagnostic, name: Name, known: impl Iterator<Item = Name>) -> Diagnostic {
    let typed = name.as_str().to_lowercase();
    let allowed = (typed.len() / 3).clamp(1, 3);
    let comparable = known.filter(|other| other.as_str().len().abs_diff(typed.len()) <= allowed);
    let distance = |other: Name| strsim::osa_distance(&typed, &other.as_str().to_lowercase());
    let exact = |other: Name| strsim::osa_distance(name.base(), other.base());
    let nearest = comparable.map(|other| (distance(other), exact(other), other)).min();
    match nearest {
        Some((slips, _, other)) if slips <= allowed && slips < typed.len() => {
            error.hint(format!("did you mean `{other}`?"))
        }
        _ => error,
    }
}
