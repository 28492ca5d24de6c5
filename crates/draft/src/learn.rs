//! From observations to the cases of every operation.

use gherkinz_bind::{Divide, Number, Signature};
use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Name, Term};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::behaviour::{self, Behaviour};
use crate::budget::Budget;
use crate::case::{self, Case};
use crate::effect;
use crate::evidence::Observation;
use crate::guard::{Clues, Rule, Separator, stated_limits};
use crate::setting::Setting;

/// What was learnt about one operation.
pub struct Learnt<'s> {
    pub name: Name,
    pub signature: &'s Signature,
    pub observations: Vec<Observation<'s>>,
    pub behaviours: Vec<Behaviour>,
    stated_limits: Vec<(Divide, Number)>,
    pub rules: Vec<Rule>,
    pub cases: Vec<Case>,
    /// Whether a search stopped for want of budget.
    pub cut_short: bool,
}

pub struct Lesson<'s> {
    /// In the model's order, without those that have no observation or contradict themselves.
    pub operations: Vec<Learnt<'s>>,
    pub clues: Clues,
    pub errors: Vec<Diagnostic>,
}

/// `walks` has the calls of each scenario.
pub fn learn<'s>(setting: &Setting<'s>, walks: Vec<Vec<Observation<'s>>>) -> Lesson<'s> {
    let grouped: Vec<Result<Learnt<'s>, Vec<Diagnostic>>> = (by_operation(setting, walks)
        .into_par_iter())
    .map(|(signature, walks)| {
        let mut observations = Vec::with_capacity(walks.iter().map(Vec::len).sum());
        observations.extend(walks.into_iter().flatten());
        let budget = Budget::default();
        let behaviours = behaviour::group(&mut observations, &budget)?;
        Ok(Learnt {
            name: signature.name,
            signature,
            stated_limits: stated_limits(signature, &observations),
            observations,
            behaviours,
            rules: Vec::new(),
            cases: Vec::new(),
            cut_short: budget.is_spent(),
        })
    })
    .collect();
    let mut lesson = Lesson { operations: Vec::new(), clues: Clues::default(), errors: Vec::new() };
    for operation in grouped {
        match operation {
            Ok(operation) => {
                lesson.clues.note_behaviours(&operation.behaviours, &operation.observations);
                lesson.operations.push(operation);
            }
            Err(errors) => lesson.errors.extend(errors),
        }
    }
    setting
        .model
        .declarations
        .iter()
        .for_each(|declaration| lesson.clues.note_rule(&declaration.condition.term));

    let errors = lesson
        .operations
        .par_iter_mut()
        .filter_map(|operation| operation.separate(&lesson.clues).err());
    lesson.errors.par_extend(errors);
    // A test that explains one operation is likely in another, so those with tests choose again.
    for operation in &lesson.operations {
        let tests = operation.rules.iter().filter(|rule| !rule.exact).flat_map(|rule| &rule.tests);
        tests.for_each(|test| lesson.clues.note_test(test, operation.name));
    }
    lesson.clues.note_spares(setting.model);
    let again = lesson.operations.par_iter_mut().filter(|operation| {
        operation.may_borrow(&lesson.clues) || operation.may_use_a_spare(&lesson.clues)
    });
    lesson.errors.par_extend(again.filter_map(|operation| operation.separate(&lesson.clues).err()));
    lesson
}

/// Observations are large, so they stay where they are if their scenario makes one call.
fn by_operation<'s>(
    setting: &Setting<'s>,
    walks: Vec<Vec<Observation<'s>>>,
) -> Vec<(&'s Signature, Vec<Vec<Observation<'s>>>)> {
    let mut by_name: FxHashMap<Name, Vec<_>> = FxHashMap::default();
    let mut add =
        |walk: Vec<Observation<'s>>| by_name.entry(walk[0].call.operation).or_default().push(walk);
    for walk in walks {
        match walk.len() {
            1 => add(walk),
            _ => walk.into_iter().for_each(|observation| add(vec![observation])),
        }
    }
    let signatures = setting.model.operations.iter();
    signatures.filter_map(|signature| Some((signature, by_name.remove(&signature.name)?))).collect()
}

impl Learnt<'_> {
    pub fn separator<'a>(&'a self, clues: &'a Clues, budget: &'a Budget) -> Separator<'a, 'a> {
        let Learnt { observations: all, behaviours, stated_limits, .. } = self;
        Separator { all, behaviours, clues, stated_limits, budget }
    }

    fn separate(&mut self, clues: &Clues) -> Result<(), Diagnostic> {
        let budget = Budget::default();
        self.rules = self.separator(clues, &budget).separate()?;
        self.cases = case::cases(&self.rules, &self.observations);
        self.cut_short |= budget.is_spent();
        Ok(())
    }

    /// Whether a guard has a made-up number, while a named one goes unused.
    fn may_use_a_spare(&self, clues: &Clues) -> bool {
        let is_made_up = |test: &Term| test.children().any(|side| side.as_int().is_some());
        let guessed = |rule: &&Rule| rule.exact || rule.tests.iter().any(is_made_up);
        self.rules.iter().filter(guessed).any(|rule| {
            let example = &self.observations[rule.group.members[0]];
            example.numbers.iter().chain(&effect::constants(example)).any(|it| clues.is_spare(it))
        })
    }

    /// Whether another operation has a test that this one could have, and has not.
    fn may_borrow(&self, clues: &Clues) -> bool {
        let tested = self.rules.iter().filter(|rule| !rule.tests.is_empty());
        let quantities = tested.flat_map(|rule| &self.observations[rule.group.members[0]].numbers);
        let names = quantities.flat_map(|quantity| quantity.free_names()).collect();
        let is_own = |test: &Term| self.rules.iter().any(|rule| rule.tests.contains(test));
        !clues.borrowed(self.name, &names).all(is_own)
    }
}
