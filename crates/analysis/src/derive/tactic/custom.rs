//! The user's own choices: tactics on an expression, and partitions written in Z.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::{Machine, Name, Op, Operation, Term, Type, Variable, read_predicate};
use itertools::Itertools;

use super::{OPERATORS, Partition, Tactic, boundary, dnf, extension, free_type, ranges, standard};
use crate::derive::Options;

/// What an operator's partition calls the operands.
const OPERANDS: [&str; 2] = ["a", "b"];
/// The most disjuncts that the user's `dnf` tactic may make.
const MAX_DISJUNCTS: usize = 1_000;

/// Z as the user wrote it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

/// A tactic on an expression or a predicate, for each operation that has its variables.
#[derive(Debug, Clone)]
pub struct Added {
    pub tactic: Tactic,
    pub subject: Text,
    /// For [`Tactic::Ranges`].
    pub points: Vec<i64>,
}

/// Named for an operator, it replaces that one's standard partition. With any other name, it
/// splits each operation that has its variables.
#[derive(Debug, Clone)]
pub struct CustomPartition {
    pub name: Text,
    pub classes: Vec<Text>,
}

/// The user's choices for one operation.
pub struct Wishes<'a> {
    machine: &'a Machine,
    partitions: &'a [CustomPartition],
    pub named: Vec<Partition>,
    pub nested: Vec<Partition>,
}

type Read<T> = Result<T, Vec<Diagnostic>>;

impl<'a> Wishes<'a> {
    /// One for each chosen operation. A choice that fits no operation is an error.
    pub fn read(
        machine: &'a Machine,
        chosen: &[&Operation],
        options: &'a Options,
    ) -> Read<Vec<Self>> {
        let partitions = &options.partitions[..];
        let none = || Self { machine, partitions, named: Vec::new(), nested: Vec::new() };
        let (reader, mut all) = (none(), chosen.iter().map(|_| none()).collect_vec());
        let mut errors = Vec::new();
        for partition in partitions.iter().filter(|it| it.operator().is_none()) {
            let read = |operation: &Operation| reader.classes(partition, &reader.scope(operation));
            errors.extend(misfit(machine.operations.iter().map(read)));
            all.iter_mut().zip(chosen).for_each(|(it, operation)| it.named.extend(read(operation)));
        }
        for added in &options.tactics {
            let read = |operation: &&Operation| reader.added(added, &reader.scope(operation));
            errors.extend(misfit(chosen.iter().map(read)));
            all.iter_mut()
                .zip(chosen)
                .for_each(|(it, operation)| it.nested.extend(read(operation)));
        }
        if errors.is_empty() { Ok(all) } else { Err(errors) }
    }

    /// The user's partition for the term's outermost operator, if there is one.
    pub fn for_operator(&self, term: &Term) -> Option<Read<Partition>> {
        let (op, operands) = term.as_op()?;
        let own = self.partitions.iter().find(|partition| partition.operator() == Some(op))?;
        let formal = |(name, operand): (&str, &Term)| Variable {
            name: Name::new(name),
            ty: operand.ty().clone(),
        };
        let formals = OPERANDS.into_iter().zip(operands).map(formal).collect_vec();
        let actual = |it: &Variable| Some(operands[formals.iter().position(|f| f == it)?].clone());
        let mut read =
            self.classes(own, &[&self.machine.constants.variables[..], &formals].concat());
        for class in read.iter_mut().flat_map(|partition| &mut partition.classes) {
            class.conditions.iter_mut().for_each(|term| *term = term.substitute(&actual));
        }
        Some(read.map_err(|errors| {
            let (names, term) = (formals.iter().map(|it| it.name), term.shown());
            let hint = format!(
                "it is used on `{term}`, with `{}` for the operands",
                names.format("` and `")
            );
            errors.into_iter().map(|error| error.hint(&hint)).collect()
        }))
    }

    fn scope(&self, operation: &Operation) -> Vec<Variable> {
        let Machine { constants, state, .. } = self.machine;
        [&constants.variables[..], &state.variables, &operation.inputs].concat()
    }

    fn classes(&self, partition: &CustomPartition, scope: &[Variable]) -> Read<Partition> {
        let read = |it: &Text| read_predicate(&it.text, it.span, &self.machine.types, scope);
        let classes = partition.classes.iter().map(|class| Ok(read(class)?.conjuncts()));
        Ok(Partition::new(Tactic::Custom, classes.collect::<Read<Vec<_>>>()?))
    }

    fn added(
        &self,
        Added { tactic, subject, points }: &Added,
        scope: &[Variable],
    ) -> Read<Partition> {
        let term = self.formula(subject, scope)?;
        let (partition, wanted) = match tactic {
            Tactic::Standard => match self.for_operator(&term) {
                Some(own) => return own,
                None => (standard::partition(&term), "an operator such as `+` or `∪` outermost"),
            },
            Tactic::FreeType => {
                (free_type::partition(&term, &self.machine.types), "an expression of a free type")
            }
            Tactic::Ranges => {
                ((*term.ty() == Type::Int).then(|| ranges::partition(&term, points)), "a number")
            }
            Tactic::Boundary => (boundary::around(&term), "a comparison of two numbers"),
            Tactic::Extension => {
                (extension::partition(&term), "`x ∈ {a, b}`, or `s ⊆ {a, b}` with up to 6 members")
            }
            Tactic::Dnf => {
                let ways = dnf::ways(&term, &|_| true, MAX_DISJUNCTS);
                let ways = ways.filter(|_| *term.ty() == Type::Bool);
                (
                    ways.map(|ways| Partition::new(Tactic::Dnf, ways)),
                    "a predicate of up to 1,000 disjuncts",
                )
            }
            Tactic::Valid
            | Tactic::Invalid
            | Tactic::Quantifier
            | Tactic::Guard
            | Tactic::Custom => (None, "to be chosen by default, and cannot be added"),
        };
        partition.ok_or_else(|| {
            let message = format!("the tactic `{}` needs {wanted}", tactic.name());
            vec![Diagnostic::error(message).at(subject.span, "")]
        })
    }

    /// A predicate, or else an expression.
    fn formula(&self, Text { text, span }: &Text, scope: &[Variable]) -> Read<Term> {
        let read = |text: &str| read_predicate(text, *span, &self.machine.types, scope);
        read(text).or_else(|errors| {
            let equation = read(&format!("({text}) = ({text})")).ok();
            equation.and_then(|it| Some(it.as_binary(Op::Eq)?.0.clone())).ok_or(errors)
        })
    }
}

impl CustomPartition {
    pub fn operator(&self) -> Option<Op> {
        let found =
            OPERATORS.iter().find(|(_, spellings)| spellings.contains(&self.name.text.trim()));
        found.map(|(op, _)| *op)
    }
}

/// If no operation could use a choice, the errors of the one that came nearest.
fn misfit(attempts: impl Iterator<Item = Read<Partition>>) -> Vec<Diagnostic> {
    let Some(failures) = attempts.map(Result::err).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    // One that read the text, and only could not split it, has no hint about names.
    let distance = |errors: &Vec<Diagnostic>| {
        (!errors.iter().any(|error| error.message.starts_with("the tactic")), errors.len())
    };
    let hint = "it fits no operation; it may name the constants, the state before and the inputs";
    let nearest = failures.into_iter().min_by_key(distance).unwrap_or_default();
    nearest.into_iter().map(|error| error.hint(hint)).collect()
}
