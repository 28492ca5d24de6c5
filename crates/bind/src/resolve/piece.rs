//! Each scenario as a script, with its errors and how its steps were read.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::Step;
use itertools::Itertools;
use rayon::prelude::*;

use super::Resolved;
use super::lower::Lowerer;
use super::plot::Plot;
use super::script::{Teller, Told};
use super::story::Telling;
use crate::{Reading, Status};

/// One scenario, as far as it could be read.
pub struct Piece<'a> {
    pub plot: &'a Plot<'a>,
    pub telling: &'a Telling<'a>,
    pub told: Told,
}

/// Every scenario, in file order.
pub fn tell_all<'a>(
    plots: &'a [Plot<'a>],
    model: &'a Resolved<'a>,
    wants_readings: bool,
) -> Vec<Piece<'a>> {
    let tellings: Vec<_> = plots
        .iter()
        .flat_map(|plot| plot.story.tellings.iter().map(move |telling| (plot, telling)))
        .sorted_by_key(|(_, telling)| telling.order)
        .collect();
    let tell = |(plot, telling)| {
        let teller = Teller {
            lowerer: Lowerer::new(model, plot, telling),
            told: Told::default(),
            wants_readings,
        };
        Piece { plot, telling, told: teller.tell() }
    };
    tellings.into_par_iter().map(tell).collect()
}

impl Piece<'_> {
    pub fn is_whole(&self) -> bool {
        !self.telling.scenario.damaged && self.errors().next().is_none()
    }

    /// Each with the line that it is about, and pointing into this scenario.
    pub fn errors(&self) -> impl Iterator<Item = (usize, Diagnostic)> {
        let first = self.plot.story.first();
        let moved = move |(line, error): &(usize, Diagnostic)| {
            let mut error = error.clone();
            let [there, here] = [first, self.telling].map(|telling| {
                telling.lines.get(*line).map_or(telling.scenario.span, |line| line.written.span)
            });
            if let Some(label) = error.labels.first_mut().filter(|_| there != here) {
                label.span = here;
            }
            (*line, error)
        };
        let early = self.telling.errors.iter().map(|(_, error)| (usize::MAX, error.clone()));
        early.chain(self.plot.errors.iter().chain(&self.told.errors).map(moved))
    }

    /// One for each step as it is written.
    pub fn readings(&self) -> Vec<Reading> {
        let errors: Vec<_> = self.errors().collect();
        let of_step = |step: &Step| {
            let is_its = |line: usize| {
                self.telling.lines.get(line).is_some_and(|line| std::ptr::eq(line.written, step))
            };
            let early = self
                .telling
                .errors
                .iter()
                .find(|(at, _)| at.is_some_and(|at| std::ptr::eq(at, step)))
                .map(|(_, error)| error);
            let error =
                early.or(errors.iter().find(|(line, _)| is_its(*line)).map(|(_, error)| error));
            let mut parts = self
                .told
                .readings
                .iter()
                .filter(|(line, _)| is_its(*line))
                .map(|(_, text)| text.as_str());
            let is_call = parts.clone().any(|part| part.starts_with("call "));
            let is_loose = parts.clone().any(|part| part.contains(['∨', '⇒', '•']));
            let reading = parts.join(if is_call || is_loose { ", " } else { " ∧ " });
            let (status, reading) = match error {
                Some(error) => (Status::Error, error.message.clone()),
                None if self.plot.named_facts.iter().any(|line| is_its(*line)) => {
                    (Status::NamedFact, reading)
                }
                None if reading.is_empty() => (Status::Understood, "true".to_owned()),
                None => (Status::Understood, reading),
            };
            Reading {
                heading: self.telling.heading.clone(),
                span: step.span,
                keyword: step.keyword,
                text: step.text.clone(),
                status,
                reading,
            }
        };
        self.telling.steps().map(of_step).collect()
    }
}
