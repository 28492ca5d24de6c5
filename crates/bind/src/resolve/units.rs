//! The unit and the scale of each sort of numbers.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_scenario::english::{Measure, is_among};
use gherkinz_scenario::sentence::Number;
use gherkinz_z::{Name, Op};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Node;
use super::label::Label;
use super::plot::Plot;
use super::sorts::{Body, Sort, Sorts};
use super::variables::{Entry, Operation, Role, Variables};
use crate::Unit;

/// In Z a number is its value in this measure, times ten to the power `decimals`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Scale {
    pub measure: Option<Measure>,
    pub decimals: u32,
}

#[derive(Debug, Default)]
pub struct Units {
    scales: FxHashMap<Sort, Scale>,
}

impl Scale {
    /// A written number as a whole number of this scale; `None` if that is too fine or too large.
    pub fn count(self, number: &Number) -> Option<i64> {
        number.scaled(self.measure, self.decimals)
    }

    /// Takes in another measure, if the two convert.
    fn absorb(&mut self, other: Option<Measure>) -> bool {
        let (Some(own), Some(new)) = (self.measure, other) else {
            self.measure = self.measure.or(other);
            return true;
        };
        match own.milliseconds.zip(new.milliseconds) {
            Some((longer, shorter)) if shorter < longer => self.measure = other,
            Some(_) => {}
            None => return own == new,
        }
        true
    }
}

impl Units {
    pub fn of(&self, sort: Sort, sorts: &Sorts) -> Scale {
        self.scales.get(&sorts.innermost(sort)).copied().unwrap_or_default()
    }

    /// The `known` units are a specification's, which no step can change.
    pub fn infer(
        plots: &mut [Plot],
        sorts: &Sorts,
        variables: &Variables,
        known: &[(Name, Unit)],
    ) -> Self {
        let given = |entry: &Entry| {
            let of_name =
                known.iter().filter(|(name, _)| *name == entry.name).map(|(_, unit)| unit);
            let unit = of_name.dedup().exactly_one().ok()?;
            let measure =
                unit.name.as_ref().and_then(|name| Measure::spelled(&name.to_lowercase()));
            Some((sorts.innermost(entry.sort), Scale { measure, decimals: unit.decimals }))
        };
        let known: FxHashMap<Sort, Scale> = variables.entries().filter_map(given).collect();
        let mut units = Self { scales: known.clone() };
        let mut first_measured: FxHashMap<Sort, Span> = FxHashMap::default();
        let mut products = Vec::new();
        for plot in plots.iter_mut() {
            let mut errors = Vec::new();
            for (line, expr) in plot.exprs() {
                expr.visit(&mut |part| match &part.node {
                    Node::Number(number) => {
                        let sort = sorts.root(part.sort);
                        let scale = units.scales.entry(sort).or_default();
                        scale.decimals = scale.decimals.max(number.decimals);
                        let Some(measure) = number.measure else { return };
                        let first = *first_measured.entry(sort).or_insert(plot.span(line, part));
                        if let (false, Some(other)) = (scale.absorb(number.measure), scale.measure)
                        {
                            errors
                                .push((line, mixed(plot.span(line, part), measure, first, other)));
                        }
                    }
                    Node::Scaled(op, _) => {
                        let factors = part.operands.iter().take(if *op == Op::Mul { 2 } else { 1 });
                        let kept = factors.filter(|factor| !matches!(factor.node, Node::Number(_)));
                        products.extend(
                            kept.map(|factor| (sorts.root(factor.sort), sorts.root(part.sort))),
                        );
                    }
                    _ => {}
                });
            }
            plot.errors.extend(errors);
        }
        let meetings = meetings(plots, sorts, variables);
        for (plot, meeting) in meetings
            .iter()
            .filter_map(|one| Some((one.plot, units.foreign_money(&one.numbers, sorts)?)))
        {
            let [(input, own), (state, other)] = meeting;
            let line = plots[plot].calls.last().map_or(0, |turn| turn.line);
            plots[plot].errors.push((line, mixed(input.first, own, state.first, other)));
        }
        while units.spread(&meetings, &products, sorts) {}
        units.scales.extend(known);
        units
    }

    /// An input in one currency, where all the state that its operation touches is in another.
    fn foreign_money<'e>(
        &self,
        entries: &[&'e Entry],
        sorts: &Sorts,
    ) -> Option<[(&'e Entry, Measure); 2]> {
        let money = |role| {
            let of_role = entries.iter().filter(move |entry| (entry.role == Role::Input) == role);
            of_role.filter_map(|entry| {
                Some((*entry, self.of(entry.sort, sorts).measure.filter(|m| m.is_money)?))
            })
        };
        let input = money(true).find(|(_, own)| money(false).all(|(_, other)| other != *own))?;
        Some([input, money(false).find(|(entry, _)| entry.role == Role::State)?])
    }

    /// Gives quantities that may meet in arithmetic one scale. Says whether anything changed.
    fn spread(&mut self, meetings: &[Meeting], products: &[(Sort, Sort)], sorts: &Sorts) -> bool {
        let mut changed = false;
        let mut raise = |units: &mut Self, sort: Sort, to: Scale| {
            let scale = units.scales.entry(sorts.innermost(sort)).or_default();
            let before = *scale;
            scale.decimals = scale.decimals.max(to.decimals);
            if is_time(*scale) && is_time(to) {
                scale.absorb(to.measure);
            }
            changed |= *scale != before;
        };
        for (factor, product) in products {
            let scale = self.of(*factor, sorts);
            if !scale.measure.is_some_and(Measure::is_percent) {
                raise(self, *product, Scale { measure: None, ..scale });
            }
        }
        for meeting in meetings {
            for source in &meeting.numbers {
                let scale = self.of(source.sort, sorts);
                for entry in meeting.numbers.iter().filter(|_| scale.decimals > 0 || is_time(scale))
                {
                    if meeting
                        .are_alike([source, entry].map(|one| (*one, self.of(one.sort, sorts))))
                    {
                        raise(self, entry.sort, scale);
                    }
                }
            }
        }
        changed
    }
}

fn is_time(scale: Scale) -> bool {
    scale.measure.is_some_and(|measure| measure.milliseconds.is_some())
}

/// The numbers that one operation's scenarios speak of.
struct Meeting<'v> {
    /// One that calls it.
    plot: usize,
    operation: Label,
    numbers: Vec<&'v Entry>,
}

impl Meeting<'_> {
    /// Whether two numbers seem to be of one kind. A wrong guess costs only a factor in a formula.
    fn are_alike(&self, [(one, own), (other, theirs)]: [(&Entry, Scale); 2]) -> bool {
        const SUMS: &str = "balance fee price cost total limit credit charge change fund overdraft";
        const PAYING: &str = "withdraw deposit pay transfer spend load charge refund insert top";
        let is_count = |entry: &Entry| {
            entry.label.head().is_among("quantity count qty stock") || entry.label.is_plural()
        };
        let (bare, measure) = match (own.measure, theirs.measure) {
            (Some(a), Some(b)) => return a == b || is_time(own) && is_time(theirs),
            (None, None) => return is_count(one) == is_count(other),
            (Some(measure), None) => (other, measure),
            (None, Some(measure)) => (one, measure),
        };
        let is_paid =
            bare.role == Role::Input && self.operation.words().any(|verb| is_among(verb, PAYING));
        match measure.is_money {
            true => bare.label.head().is_among(SUMS) || is_paid && !is_count(bare),
            false => !measure.is_percent() && bare.role == Role::Input && !is_count(bare),
        }
    }
}

fn meetings<'v>(plots: &[Plot], sorts: &Sorts, variables: &'v Variables) -> Vec<Meeting<'v>> {
    let ports = |op: &'v Operation| (None, op.inputs.iter().chain(&op.outputs).collect());
    let mut meetings: Vec<(Option<usize>, Vec<&Entry>)> =
        variables.operations.iter().map(ports).collect();
    let mut seen = FxHashSet::default();
    for (at, plot) in plots.iter().enumerate() {
        let nouns: Vec<_> = plot
            .exprs()
            .flat_map(|(_, expr)| expr.mentions())
            .map(|noun| noun.label.key)
            .unique()
            .collect();
        for operation in plot.calls.iter().map(|turn| turn.operation).unique() {
            let (first, entries) = &mut meetings[operation];
            first.get_or_insert(at);
            entries.extend(
                nouns
                    .iter()
                    .filter(|key| seen.insert((operation, **key)))
                    .filter_map(|key| variables.global(*key)),
            );
        }
    }
    let is_number = |entry: &&Entry| *sorts.body(sorts.innermost(entry.sort)) == Body::Number;
    let meeting = |((plot, entries), operation): ((Option<usize>, Vec<&'v Entry>), &Operation)| {
        Some(Meeting {
            plot: plot?,
            operation: operation.label,
            numbers: entries.into_iter().filter(is_number).collect(),
        })
    };
    meetings.into_iter().zip(&variables.operations).filter_map(meeting).collect()
}

fn mixed(here: Span, own: Measure, there: Span, other: Measure) -> Diagnostic {
    Diagnostic::error(format!("`{}` and `{}` do not convert into each other", own.name, other.name))
        .at(here, format!("this is in `{}`", own.name))
        .at(there, format!("and this is in `{}`", other.name))
        .hint("write both in one unit")
}
