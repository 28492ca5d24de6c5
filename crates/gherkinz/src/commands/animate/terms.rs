//! Reads the values and predicates that follow a command.

use gherkinz_bind::wording::Wording;
use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::{Value, World};
use gherkinz_scenario::english::is_among;
use gherkinz_z::{Kind, Name, Operation, Term, Type, Variable};
use itertools::Itertools;

use super::command::Text;
use crate::commands::find::constraints;
use crate::input::Loaded;
use crate::notation::plain;
use crate::terminal;

/// What a command's arguments ask for.
#[derive(Default)]
pub struct Given {
    pub constraints: Vec<Term>,
    /// The variables that were given a value outright.
    pub named: Vec<Name>,
    /// Whether there was a predicate as well.
    pub has_predicate: bool,
}

pub struct Reader<'r> {
    pub loaded: &'r mut Loaded,
    pub wording: &'r Wording,
    pub world: &'r World,
    /// The names that the user has given to elements of given sets.
    pub individuals: &'r mut Vec<(String, Term)>,
    pub operation: Option<&'r Operation>,
}

impl Reader<'_> {
    /// Reads `5 name=value … where PREDICATE`. Bare values go to the operation's inputs in order,
    /// and a name is the first of `variables` that it fits. A predicate alone needs no `where`.
    pub fn given(&mut self, all: Text<'_>, variables: &[Variable]) -> anyhow::Result<Given> {
        let listed = self.values(all, variables);
        match listed {
            Err(error) if !all.text.split_whitespace().contains(&"where") => {
                let predicate = self.predicate(all.span);
                let predicate = predicate
                    .map_err(|other| if is_like_predicate(all.text) { other } else { error })?;
                Ok(Given { constraints: vec![predicate], named: Vec::new(), has_predicate: true })
            }
            listed => listed,
        }
    }

    fn values(&mut self, mut rest: Text<'_>, variables: &[Variable]) -> anyhow::Result<Given> {
        let mut pairs: Vec<(&Variable, Text)> = Vec::new();
        let inputs = self.operation.map_or(&[][..], |operation| &operation.inputs);
        let mut predicate = None;
        while !rest.is_empty() {
            let (word, after) = rest.split_word();
            if word.text == "where" {
                predicate = Some(after.span);
                break;
            }
            let (variable, value);
            if after.text.starts_with('=') {
                variable = self.variable(word, variables)?;
                (value, rest) = after.after(1).split_word();
            } else {
                let open =
                    inputs.iter().find(|input| pairs.iter().all(|(taken, _)| taken != input));
                variable = open.ok_or_else(|| self.surplus(word, inputs))?;
                (value, rest) = (word, after);
            }
            pairs.push((variable, value.part(0, value.text.trim_end_matches(',').len())));
        }
        let mut given = Given { has_predicate: predicate.is_some(), ..self.equations(pairs)? };
        given.constraints.extend(predicate.map(|span| self.predicate(span)).transpose()?);
        Ok(given)
    }

    pub fn equations(&mut self, pairs: Vec<(&Variable, Text<'_>)>) -> anyhow::Result<Given> {
        let mut given = Given::default();
        for (variable, value) in pairs {
            given.constraints.push(self.equation(variable, value)?);
            given.named.push(variable.name);
        }
        Ok(given)
    }

    fn variable<'v>(
        &self,
        word: Text<'_>,
        variables: &'v [Variable],
    ) -> anyhow::Result<&'v Variable> {
        let exact = variables.iter().find(|variable| {
            let name = plain(variable.name);
            name == word.text
                || variable.name.as_str() == word.text
                || name.strip_suffix(['?', '!']) == Some(word.text)
        });
        let alike = || {
            variables.iter().find(|variable| {
                plain(variable.name).trim_end_matches(['?', '!']).eq_ignore_ascii_case(word.text)
            })
        };
        exact.or_else(alike).ok_or_else(|| {
            let names = variables.iter().map(|variable| plain(variable.name)).join(", ");
            self.error(
                word,
                format!("there is no variable `{}` here", word.text),
                format!("write one of {names}"),
            )
        })
    }

    fn surplus(&self, word: Text<'_>, inputs: &[Variable]) -> anyhow::Error {
        let hint = match inputs {
            [] => "write `name=value`, or `where` and a predicate".to_owned(),
            _ => format!(
                "the inputs are {}",
                inputs.iter().map(|input| plain(input.name)).join(", ")
            ),
        };
        self.error(word, format!("`{}` is the value of nothing", word.text), hint)
    }

    fn equation(&mut self, variable: &Variable, value: Text<'_>) -> anyhow::Result<Term> {
        let literal = match variable.ty {
            Type::Int => self.number(variable, value)?,
            Type::Named(set) if self.world.atoms(set).is_some() => {
                self.atom(set, value.unquoted(), value.span)?
            }
            _ => {
                let text = format!("{} = {}", variable.name, value.text);
                let equation = Text::added(self.loaded, "value", &text);
                return self.predicate(equation.span);
            }
        };
        Ok(Term::equal(variable.term(), literal))
    }

    fn number(&self, variable: &Variable, value: Text<'_>) -> anyhow::Result<Term> {
        let unit = self.wording.unit(variable.name, self.operation.map(|operation| operation.name));
        unit.read(value.unquoted()).map(Term::int).ok_or_else(|| {
            let message = format!("`{}` is no value for {}", value.text, plain(variable.name));
            self.error(value, message, format!("write a number such as {}", unit.figures(125)))
        })
    }

    /// A free type's constant, or an element of a given set. A new name takes the next element.
    fn atom(&mut self, set: Name, word: &str, span: Span) -> anyhow::Result<Term> {
        let ty = Type::Named(set);
        let count = self.world.atoms(set).unwrap_or_default();
        let atoms =
            (0..count).map(|index| self.world.literal(&Value::Atom(index), &ty)).collect_vec();
        let name = |atom: &Term| {
            if let Kind::Atom { name, .. } = atom.kind() { plain(*name) } else { String::new() }
        };
        let known = self.individuals.iter().find(|(known, atom)| known == word && *atom.ty() == ty);
        let found = (atoms.iter().find(|atom| name(atom) == word))
            .or(known.map(|(_, atom)| atom))
            .or_else(|| {
                atoms.iter().filter(|atom| name(atom).eq_ignore_ascii_case(word)).exactly_one().ok()
            });
        if let Some(atom) = found {
            return Ok(atom.clone());
        }
        let is_given = self.world.branches(&ty).is_empty();
        let is_numbered = word.trim_end_matches(char::is_numeric).eq_ignore_ascii_case(&plain(set));
        let is_free = |atom: &&Term| self.individuals.iter().all(|(_, named)| named != *atom);
        let is_name = word.starts_with(char::is_alphanumeric) && !is_numbered;
        if let Some(atom) = atoms.iter().find(is_free).filter(|_| is_given && is_name) {
            terminal::note(&format!("{word} is {} from now on.", name(atom)));
            self.individuals.push((word.to_owned(), atom.clone()));
            return Ok(atom.clone());
        }
        let hint = match is_given {
            true => format!(
                "{0} has {count} elements, from {0}1; --size {0}=N gives it more",
                plain(set)
            ),
            false => format!("write one of {}", atoms.iter().map(name).join(", ")),
        };
        let message = format!("`{word}` is not in {}", plain(set));
        Err(self.loaded.reject([Diagnostic::error(message).at(span, "").hint(hint)]))
    }

    fn predicate(&mut self, span: Span) -> anyhow::Result<Term> {
        let operation = self.operation.map(|operation| operation.name);
        let term = constraints::read_one(self.loaded, operation, span);
        let term = term.map_err(|errors| self.loaded.reject(errors))?;
        let text = self.loaded.sources().text(span);
        if is_english(text)
            && let Some(unit) = self.wording.misscaled(text, &term, operation)
        {
            let error = Diagnostic::error("these numbers are not in the model's unit").at(span, "");
            return Err(self
                .loaded
                .reject([error.hint(format!("write them like {}", unit.show(125)))]));
        }
        self.with_individuals(&term, span)
    }

    /// A sentence numbers its individuals by itself; here they must last for the whole walk.
    fn with_individuals(&mut self, term: &Term, span: Span) -> anyhow::Result<Term> {
        if let (Kind::Atom { name, .. }, Type::Named(set)) = (term.kind(), term.ty())
            && self.world.branches(term.ty()).is_empty()
        {
            return self.atom(*set, &plain(*name), span);
        }
        let children = term.children().map(|child| self.with_individuals(child, span));
        let mut children = children.collect::<anyhow::Result<Vec<_>>>()?.into_iter();
        Ok(term.map_children(|child| children.next().unwrap_or_else(|| child.clone())))
    }

    fn error(&self, at: Text<'_>, message: String, hint: String) -> anyhow::Error {
        self.loaded.reject([Diagnostic::error(message).at(at.span, "").hint(hint)])
    }
}

/// Decides whose error to show when a text is neither values nor a predicate.
fn is_like_predicate(text: &str) -> bool {
    text.contains(['<', '>', '\\', '≤', '≥', '≠', '∈', '∧', '∨'])
        || is_english(text)
        || text.split_whitespace().any(|word| is_among(word, "and or"))
}

fn is_english(text: &str) -> bool {
    text.split_whitespace()
        .any(|word| is_among(&word.to_lowercase(), "the my is are has have should"))
}
