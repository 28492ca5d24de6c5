//! Puts the model together from the resolved plots.

use std::borrow::Cow;

use gherkinz_diagnostic::Span;
use gherkinz_engine::replay::Condition;
use gherkinz_z::{Arrow, Kind, Name, Op, Term, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Resolved;
use super::claim::{Node, Source, Value};
use super::label::Key;
use super::lexicon::Shape;
use super::lower::Lowerer;
use super::phrasing::{self, Phrasings};
use super::piece::Piece;
use super::plot::Plot;
use super::variables::{Entry, Role};
use crate::{
    Constant, Declaration, DeclarationKind, Model, Noun, Outcome, Scenario, Signature, Unit,
};

/// What `@types` says of single nouns.
#[derive(Default)]
struct Declared {
    sets: FxHashMap<&'static str, (Term, Span)>,
    values: FxHashMap<Name, (Term, Option<Span>)>,
}

pub fn assemble(plots: &[Plot], pieces: Vec<Piece>, resolved: &Resolved) -> Model {
    let mut model = Model { types: resolved.types.definitions.clone(), ..Model::default() };
    let mut declared = Declared::default();
    model.assumptions.extend(plots.iter().flat_map(|plot| plot.assumptions.iter().cloned()));
    for Piece { plot, telling, told } in pieces {
        let heading = telling.heading.clone();
        model.assumptions.extend(told.assumptions);
        let Some(kind) = plot.story.declares else {
            model.scenarios.push(Scenario {
                heading,
                script: told.script,
                from_background: told.from_background,
            });
            continue;
        };
        for condition in told.script.given {
            if kind != DeclarationKind::Types || !declared.take(&condition, plot, resolved) {
                model.declarations.push(Declaration { kind, condition, heading: heading.clone() });
            }
        }
    }
    for plot in plots {
        let mut lowerer = Lowerer::new(resolved, plot, plot.story.first());
        for claim in plot.given.iter().filter(|claim| plot.story.layer(claim.line).is_some()) {
            if let Some(name) =
                resolved.constant_set_by(claim).filter(|name| !declared.values.contains_key(name))
            {
                lowerer.line = claim.line;
                let value = lowerer.term(&claim.expr.operands[1]).ok();
                declared.values.extend(value.map(|value| (name, (value, None))));
            }
        }
    }
    let mut phrasings = phrasing::collect(plots, resolved);
    for entry in &resolved.variables.globals {
        let mut noun = noun(entry, resolved, &declared, &phrasings);
        match declared.values.get(&entry.name) {
            _ if entry.role == Role::State => model.state.push(noun),
            Some((value, span)) => {
                noun.declared = span.or(noun.declared);
                model.constants.push(Constant { noun, value: value.clone() });
            }
            None => {}
        }
    }
    for (at, operation) in resolved.variables.operations.iter().enumerate() {
        let nouns = |entries: &[Entry]| -> Vec<Noun> {
            entries.iter().map(|entry| noun(entry, resolved, &declared, &phrasings)).collect()
        };
        let (inputs, outputs) = (nouns(&operation.inputs), nouns(&operation.outputs));
        model.operations.push(Signature {
            name: operation.name,
            phrasing: phrasings.take_call(at, &inputs),
            inputs,
            outputs,
            refusable: operation.is_refusable,
            refusal_phrasings: phrasings.refusals.remove(&at).unwrap_or_default(),
        });
    }
    model.outcome = resolved.outcomes.iter().flatten().next().map(|outcomes| Outcome {
        variable: outcomes.variable.clone(),
        success: outcomes.success.clone(),
        refused: outcomes.refused.clone(),
    });
    model
}

impl Declared {
    /// Says whether the condition is all taken up as one noun's set or value.
    fn take(&mut self, condition: &Condition, plot: &Plot, resolved: &Resolved) -> bool {
        let is_declaring = plot.given.iter().any(|claim| {
            claim.expr.node == Node::Declared && plot.story.line_span(claim.line) == condition.span
        });
        let Some((op, [place, value])) = condition.term.as_op() else { return false };
        let is_constant = |name: Name| {
            resolved
                .variables
                .globals
                .iter()
                .any(|entry| entry.name == name && entry.role == Role::Constant)
        };
        match (op, place.as_var()) {
            _ if resolved.specification.is_some() => false,
            _ if *place.kind() == Kind::Carrier => true,
            _ if value.mentions(&|name| !is_constant(name)) => false,
            (Op::In, Some(name)) if is_declaring && !self.sets.contains_key(name.base()) => {
                self.sets.insert(name.base(), (value.clone(), condition.span)).is_none()
            }
            (Op::Eq, Some(name)) if is_constant(name) && !self.values.contains_key(&name) => {
                self.values.insert(name, (value.clone(), Some(condition.span))).is_none()
            }
            _ => false,
        }
    }
}

fn noun(entry: &Entry, resolved: &Resolved, declared: &Declared, phrasings: &Phrasings) -> Noun {
    let variable = resolved.variable(entry);
    let scale = resolved.scale(entry.sort);
    let declaration = declared
        .sets
        .get(entry.name.base())
        .filter(|(set, _)| set.ty().element() == Some(&variable.ty));
    let set = match declaration {
        Some((set, _)) => Some(Cow::into_owned(whole_type(set, resolved))),
        None => implied_set(resolved.lexicon.shape(entry.label), &variable.ty),
    };
    let fact = resolved.census.get(entry.label.key).filter(|noun| noun.source == Source::Fact);
    let is_fact = fact.is_some();
    // Where a condition is only ever denied, that denial is the exception.
    let is_usual = entry.role == Role::State && fact.is_some_and(|noun| !noun.ways.affirmed);
    let absent = match &variable.ty {
        Type::Set(element) => Some(Term::set_of((**element).clone(), Vec::new())),
        Type::Int if entry.role == Role::Output => Some(Term::int(0)),
        Type::Named(ty) if is_usual => resolved.types.constant(*ty, Value::word("yes")),
        Type::Named(ty) if entry.role == Role::Output || is_fact => ["none", "no"]
            .into_iter()
            .find_map(|word| resolved.types.constant(*ty, Value::word(word))),
        _ => None,
    };
    let phrasing = |key: Key, is_then| {
        phrasings.values.get(&(key, is_then)).filter(|_| entry.role != Role::Input).cloned()
    };
    Noun {
        variable,
        phrase: entry.label.text().to_owned(),
        set,
        declared: declaration.map(|(_, span)| *span),
        first_mention: entry.first,
        unit: Unit {
            name: scale.measure.map(|measure| measure.name.to_owned()),
            decimals: scale.decimals,
        },
        absent,
        given_phrasing: phrasing(entry.label.key, false),
        then_phrasing: phrasing(entry.label.key, true),
    }
}

/// A list of all a type's constants is that type.
fn whole_type<'t>(set: &'t Term, resolved: &Resolved) -> Cow<'t, Term> {
    match (set.as_op(), set.ty().element()) {
        (Some((Op::SetOf, members)), Some(ty @ Type::Named(name)))
            if members.iter().unique().count() == resolved.types.branches(*name).len() =>
        {
            Cow::Owned(Term::carrier(ty.clone()))
        }
        (Some((Op::Arrow(_), _)), _) => {
            Cow::Owned(set.map_children(|side| whole_type(side, resolved).into_owned()))
        }
        _ => Cow::Borrowed(set),
    }
}

/// Numbers are whole and not negative here; drafting widens them if an example is.
fn implied_set(shape: Option<Shape>, ty: &Type) -> Option<Term> {
    let side = |ty: &Type| if *ty == Type::Int { Term::op(Op::Nat, []) } else { Term::whole(ty) };
    let (left, right) = ty.sides()?;
    match shape? {
        Shape::Queue => Some(Term::op(Op::Seq, [side(right)])),
        Shape::Function => {
            Some(Term::op(Op::Arrow(Arrow::PARTIAL_FUNCTION), [side(left), side(right)]))
        }
        Shape::Relation => Some(Term::op(Op::Arrow(Arrow::RELATION), [side(left), side(right)])),
        Shape::Set => None,
    }
}
