//! Gathers the words and individuals of each sort, and how they are used.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Expr, Node, Value};
use super::label::{Key, Label, listing, nearest};
use super::plot::{Claim, Plot, Stage};
use super::sorts::{Body, Sort, Sorts};
use super::typing::Typing;
use super::variables::{Entry, Role, Variables};
use crate::DeclarationKind;

/// All that is known of one sort of words or individuals.
#[derive(Default)]
pub struct Class {
    pub label: Option<Label>,
    pub words: Vec<Value>,
    /// How many of the words, from the front, `@types` lists as the only ones.
    pub listed: Option<usize>,
    pub is_kind: bool,
    is_declared_kind: bool,
    is_passed: bool,
    is_named_in_property: bool,
    pub is_kept: bool,
    /// Some `Then` names one of its words, or a `Given` gives one of them an attribute.
    is_observed: bool,
    /// Some call leaves an output of this type unmentioned.
    pub needs_none: bool,
}

#[derive(Default)]
pub struct Classes {
    pub order: Vec<Sort>,
    pub by_sort: FxHashMap<Sort, Class>,
    seen: FxHashSet<(Sort, Key)>,
}

impl Classes {
    fn at(&mut self, sort: Sort) -> &mut Class {
        self.by_sort.entry(sort).or_insert_with(|| {
            self.order.push(sort);
            Class::default()
        })
    }

    /// Says whether the word is new to its class.
    fn add_word(&mut self, sort: Sort, word: Value) -> bool {
        let is_new = self.seen.insert((sort, word.key));
        self.at(sort).words.extend(is_new.then_some(word));
        is_new
    }

    fn label_within(&mut self, sorts: &Sorts, sort: Sort, label: Label) {
        match sorts.body(sort) {
            Body::Entity(None) => drop(self.at(sorts.root(sort)).label.get_or_insert(label)),
            Body::Set(element) => self.label_within(sorts, *element, label.singular()),
            Body::Tuple(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    let is_key = at + 1 < parts.len();
                    self.label_within(
                        sorts,
                        *part,
                        if is_key { label.then(Label::new("key")) } else { label },
                    );
                }
            }
            Body::Unknown | Body::Number | Body::Entity(Some(_)) | Body::Opaque(_) => {}
        }
    }
}

impl Class {
    /// A given set has no named elements, so a type whose members a property names cannot be one.
    pub fn is_given_set(&self) -> bool {
        let has_individuals = self.is_kind || self.words.iter().any(|word| word.is_individual);
        let is_open = self.listed.is_none()
            && !self.is_named_in_property
            && !self.words.iter().any(|word| word.is_nothing());
        self.words.is_empty()
            || has_individuals
                && is_open
                && (self.is_declared_kind || self.is_passed || self.is_kind && !self.is_observed)
    }
}

pub fn gather(plots: &mut [Plot], typing: &Typing, variables: &Variables) -> Classes {
    let sorts = &typing.sorts;
    let mut classes = Classes::default();
    let is_entity = |sort: Sort| *sorts.body(sort) == Body::Entity(None);
    for (kind, sort) in &typing.kinds {
        let class = classes.at(sorts.root(*sort));
        (class.label, class.is_kind) = (class.label.or(Some(*kind)), true);
    }
    let is_plain = |entry: &&Entry| is_entity(entry.sort);
    for entry in variables.entries().filter(is_plain).chain(variables.entries()) {
        classes.label_within(sorts, entry.sort, entry.label);
        if is_entity(sorts.innermost(entry.sort)) {
            let class = classes.at(sorts.innermost(entry.sort));
            class.is_kept |= entry.role == Role::State;
            class.is_passed |= entry.role == Role::Input;
        }
    }
    for (_, claim) in
        plots.iter().flat_map(Plot::claims).filter(|(_, claim)| claim.expr.node == Node::Declared)
    {
        claim.expr.operands[1].visit(&mut |part| match part.node {
            Node::Kind(_) => classes.at(sorts.innermost(part.sort)).is_declared_kind = true,
            Node::Word(word) if is_entity(part.sort) => {
                classes.add_word(sorts.root(part.sort), word);
                let class = classes.at(sorts.root(part.sort));
                class.listed = Some(class.words.len());
            }
            _ => {}
        });
    }
    for plot in plots.iter_mut() {
        let is_property = plot.story.declares.is_some_and(|kind| kind != DeclarationKind::Initial);
        let passed = plot.calls.iter().flat_map(|turn| {
            turn.arguments()
                .iter()
                .filter(|argument| argument.input.is_some())
                .map(|argument| (argument.line, &argument.value))
        });
        let mut errors = Vec::new();
        for (line, expr) in plot.claims().map(|(_, claim)| (claim.line, &claim.expr)).chain(passed)
        {
            expr.visit(&mut |part| {
                let Some(word) = part.as_value().filter(|_| is_entity(part.sort)) else { return };
                let sort = sorts.root(part.sort);
                classes.add_word(sort, word);
                let class = classes.at(sort);
                class.is_named_in_property |= is_property;
                if let Some(listed) = class.listed.map(|count| &class.words[..count])
                    && listed.iter().all(|known| known.key != word.key)
                    && word.key.as_str() != "none"
                {
                    errors.push((
                        line,
                        unknown_word(
                            plot,
                            line,
                            part,
                            listed.iter().map(|known| known.text.as_str()).collect(),
                        ),
                    ));
                }
            });
        }
        let places = plot.given.iter().filter_map(|claim| claim.expr.affirmed().operands.first());
        for key in places.filter(|place| place.is_op(Op::Apply)).map(|place| &place.operands[1]) {
            if key.as_value().is_some() && is_entity(key.sort) {
                classes.at(sorts.root(key.sort)).is_observed = true;
            }
        }
        for turn in &plot.calls {
            for claim in &turn.expected {
                claim.expr.visit(&mut |part| {
                    if part.as_value().is_some() && is_entity(part.sort) {
                        classes.at(sorts.root(part.sort)).is_observed = true;
                    }
                });
            }
            let outputs = variables.operations[turn.operation]
                .outputs
                .iter()
                .filter(|output| is_entity(output.sort));
            for output in outputs {
                let is_fixed = |(stage, claim): (Stage, &Claim)| {
                    stage == Stage::Then
                        && claim
                            .expr
                            .as_equation()
                            .and_then(|(place, _)| place.as_noun())
                            .is_some_and(|noun| noun.label.key == output.label.key)
                };
                classes.at(sorts.root(output.sort)).needs_none |= !turn.claims().any(is_fixed);
            }
        }
        plot.errors.extend(errors);
    }
    classes
}

pub fn unknown_word(plot: &Plot, line: usize, word: &Expr, choices: Vec<&str>) -> Diagnostic {
    let text = word.as_value().map_or("", |word| word.text.as_str());
    let hint = match nearest(text, choices.iter().copied()) {
        Some(meant) => format!("write `{meant}`"),
        None => format!("write one of {}", listing(choices)),
    };
    Diagnostic::error(format!("`{text}` is not among the declared values"))
        .at(plot.span(line, word), "")
        .hint(hint)
}
