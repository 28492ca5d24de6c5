//! How the whole model uses each noun.

use gherkinz_diagnostic::Span;
use gherkinz_z::Op;
use rustc_hash::FxHashMap;

use super::claim::{Expr, Mention, Node, Source, Time};
use super::label::{Key, Label};
use super::plot::{Plot, Stage};
use crate::DeclarationKind;

#[derive(Debug, Clone)]
pub struct Usage {
    /// Its first spelling, or a later one that has more words.
    pub label: Label,
    pub source: Source,
    pub first: Span,
    /// The plot and line of its first mention.
    pub origin: (usize, usize),
    pub mentions: usize,
    pub ways: Ways,
}

/// The ways in which a noun is used anywhere.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ways {
    /// A scenario's own `Given` says what it is.
    pub given: bool,
    pub in_background: bool,
    /// A `When` is about it.
    pub supplied: bool,
    /// An action names it.
    pub object: bool,
    pub before: bool,
    pub after: bool,
    /// A `Then` gives less than its whole value.
    pub in_part: bool,
    pub changed: bool,
    pub declared: bool,
    /// `@types` gives its value.
    pub fixed: bool,
    /// `@initial` or a property speaks of it.
    pub in_property: bool,
    /// Some step says that it holds, and not only that it does not.
    pub affirmed: bool,
    pub number: bool,
    pub word: bool,
}

/// In order of first mention.
#[derive(Debug, Default)]
pub struct Census {
    pub nouns: Vec<Usage>,
    places: FxHashMap<Key, usize>,
}

impl Census {
    pub fn take(plots: &[Plot]) -> Self {
        let mut census = Self::default();
        for (at, plot) in plots.iter().enumerate() {
            for (line, expr) in plot.exprs() {
                expr.visit(&mut |part| census.count(part, plot, (at, line)));
            }
            for (stage, claim) in plot.claims() {
                census.note(&claim.expr, stage, plot.story.lines()[claim.line].in_background);
            }
        }
        census.mark_constants(plots);
        let actions =
            plots.iter().flat_map(|plot| &plot.calls).filter_map(|turn| turn.action.as_ref());
        for action in actions {
            let objects = action.objects.iter().map(|(_, object)| *object);
            let names = action.arguments.iter().flat_map(|argument| argument.names());
            for label in objects.chain(names) {
                [label, label.as_one()]
                    .into_iter()
                    .for_each(|l| census.mark(Some(l), |ways| ways.object = true));
            }
        }
        census
    }

    pub fn get(&self, key: Key) -> Option<&Usage> {
        self.places.get(&key).map(|at| &self.nouns[*at])
    }

    /// A constant is equal to something made of values and other constants.
    fn mark_constants(&mut self, plots: &[Plot]) {
        let types = plots.iter().filter(|plot| plot.story.declares == Some(DeclarationKind::Types));
        let mut open: Vec<(&Expr, &Expr)> = types
            .flat_map(|plot| &plot.given)
            .filter_map(|claim| claim.expr.as_equation())
            .collect();
        loop {
            let is_fixed =
                |noun: &Mention| self.get(noun.label.key).is_some_and(|usage| usage.ways.fixed);
            let settled: Vec<_> =
                open.extract_if(.., |(_, value)| value.mentions().iter().all(is_fixed)).collect();
            if settled.is_empty() {
                return;
            }
            for (place, _) in settled {
                self.mark(place.as_noun().map(|noun| noun.label), |ways| ways.fixed = true);
            }
        }
    }

    fn count(&mut self, expr: &Expr, plot: &Plot, origin: (usize, usize)) {
        let Some(Mention { label, time, source, .. }) = expr.as_noun() else { return };
        let at = *self.places.entry(label.key).or_insert(self.nouns.len());
        if at == self.nouns.len() {
            let first = plot.span(origin.1, expr);
            self.nouns.push(Usage {
                label,
                source,
                first,
                origin,
                mentions: 0,
                ways: Ways::default(),
            });
        }
        let usage = &mut self.nouns[at];
        if label.words().count() > usage.label.words().count() {
            usage.label = label;
        }
        usage.mentions += plot.story.features;
        usage.ways.before |= time == Time::Before;
        usage.ways.after |= time == Time::After;
    }

    fn mark(&mut self, label: Option<Label>, mark: impl FnOnce(&mut Ways)) {
        if let Some(at) = label.and_then(|label| self.places.get(&label.key)) {
            mark(&mut self.nouns[*at].ways);
        }
    }

    fn note(&mut self, claim: &Expr, stage: Stage, in_background: bool) {
        let topic = claim.topic().map(|noun| noun.label);
        let affirmed = claim.affirmed();
        self.mark(topic, |ways| ways.affirmed |= !claim.is_op(Op::Not));
        let is_valued = matches!(affirmed.node, Node::Op(Op::Eq | Op::In))
            && affirmed.operands[0].place_noun().is_some()
            && affirmed.operands[1].is_literal();
        match stage {
            Stage::Given if is_valued && in_background => {
                self.mark(topic, |ways| ways.in_background = true)
            }
            Stage::Given if is_valued => self.mark(topic, |ways| ways.given = true),
            Stage::When => self.mark(topic, |ways| ways.supplied = true),
            Stage::Declaration(DeclarationKind::Types) if claim.node == Node::Declared => {
                self.mark(claim.operands[0].as_noun().map(|noun| noun.label), |ways| {
                    ways.declared = true
                });
            }
            Stage::Declaration(DeclarationKind::Types) => {}
            Stage::Declaration(_) => {
                claim
                    .mentions()
                    .iter()
                    .for_each(|noun| self.mark(Some(noun.label), |ways| ways.in_property = true));
            }
            Stage::Then if !is_valued || affirmed.operands[0].as_noun().is_none() => {
                self.mark(topic, |ways| ways.in_part = true);
            }
            Stage::Given | Stage::Then => {}
        }
        claim.visit(&mut |part| {
            let [place, value] = &part.operands[..] else { return };
            let changed = part.node == Node::Becomes;
            let number = matches!(value.node, Node::Number(_));
            let word = value.as_value().is_some_and(|value| !value.is_nothing());
            self.mark(place.place_noun().map(|noun| noun.label), |ways| {
                ways.changed |= changed;
                ways.number |= number;
                ways.word |= word && !part.is_op(Op::Apply);
            });
        });
    }
}
