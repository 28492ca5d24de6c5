//! Grows an operation's testing tree. Nothing is solved here.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::World;
use gherkinz_z::{Name, Term};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::{Branch, Source, Space};
use super::fold::fold;
use super::tactic::custom::Wishes;
use super::tactic::{Class, Partition, choose, guard};
use super::{Objective, Options, Standing, Tactic, Tests};

/// The most objectives in one operation's tree.
const MAX_OBJECTIVES: usize = 10_000;

pub fn grow(space: &Space, wishes: &Wishes, options: &Options) -> Result<Tests, Vec<Diagnostic>> {
    let tests = Tests { operation: space.operation.name, objectives: vec![], cases: vec![] };
    let numbers = FxHashMap::default();
    let mut tree = Tree { space, wishes, options, tests, numbers, errors: Vec::new() };
    tree.valid_inputs();
    if !options.valid_only {
        tree.invalid_inputs();
    }
    if tree.is_full() {
        let name = space.operation.name.shown();
        let message = format!("the tree of `{name}` has more than {MAX_OBJECTIVES} objectives");
        let hint = "add fewer tactics, or leave out the default ones with --no-default-tactics";
        tree.errors.push(Diagnostic::error(message).hint(hint));
    }
    if tree.errors.is_empty() { Ok(tree.tests) } else { Err(tree.errors) }
}

struct Tree<'a> {
    space: &'a Space<'a>,
    wishes: &'a Wishes<'a>,
    options: &'a Options,
    tests: Tests,
    /// How many objectives each tactic has made.
    numbers: FxHashMap<Tactic, usize>,
    errors: Vec<Diagnostic>,
}

impl Tree<'_> {
    fn valid_inputs(&mut self) {
        let space = self.space;
        let root = self.add(None, Tactic::Valid, None, Class::default());
        for branch in &space.branches {
            let written = branch.guards.iter().filter(|guard| guard.source == Source::Written);
            let summary = written.map(|guard| guard.term.clone()).collect_vec();
            let class = Class { summary: Some(summary), ..Class::new(branch.guard_terms()) };
            let at = self.add(Some(root), Tactic::Dnf, Some(branch.case), class);
            self.tests.objectives[at].possible.clone_from(&branch.open);
            let effects = branch.effects().cloned().collect_vec();
            let (limits, guards): (Vec<_>, Vec<_>) =
                branch.guards.iter().partition(|guard| guard.source == Source::Limit);
            let [limits, guards] =
                [limits, guards].map(|it| it.iter().map(|guard| guard.term.clone()).collect_vec());
            self.split(at, &choose::Material { guards, limits, effects, with_shapes: true });
            for partition in &self.wishes.named {
                self.apply(at, std::slice::from_ref(partition));
            }
            self.apply(at, &self.wishes.nested);
        }
        if space.branches.len() > 1 {
            let applies =
                |branch: &Branch| Term::and(branch.guard_terms().chain(branch.open.clone()));
            self.near_misses(root, &[Term::or(space.branches.iter().map(applies))]);
        }
    }

    fn invalid_inputs(&mut self) {
        let class = Class::new(self.space.refusal());
        let root = self.add(None, Tactic::Invalid, None, Class { summary: Some(vec![]), ..class });
        self.near_misses(root, &[]);
        // The root alone could be met by breaking a limit of the search.
        if self.tests.objectives.len() == root + 1 {
            self.tests.objectives.pop();
        }
    }

    fn near_misses(&mut self, root: usize, possible: &[Term]) {
        let is_valid = self.tests.is_valid(root);
        if is_valid && self.options.no_defaults {
            return;
        }
        for (case, class) in guard::near_misses(self.space, is_valid, &self.options.search_limits) {
            let guards = class.summary.clone().unwrap_or_default();
            let at = self.add(Some(root), Tactic::Guard, Some(case), class);
            self.tests.objectives[at].possible = possible.to_vec();
            // The case that takes over has its own parts.
            if !is_valid {
                self.split(at, &choose::Material { guards, ..Default::default() });
            }
        }
    }

    /// Splits an objective once for each default tactic that suits what is new in it.
    fn split(&mut self, at: usize, material: &choose::Material) {
        if self.options.no_defaults || self.is_full() {
            return;
        }
        let (partitions, errors) = choose::defaults(material, self.space, self.wishes);
        self.errors.extend(errors);
        if partitions.is_empty() {
            return;
        }
        let (facts, world) = (self.facts(at), self.space.world);
        let mut seen = FxHashSet::default();
        for Partition { tactic, classes } in partitions {
            for class in classes.iter().filter_map(|class| within(class, &facts, world)) {
                if class.conditions.is_empty() || !seen.insert(class.conditions.clone()) {
                    continue;
                }
                let guards = class.summary.clone().unwrap_or_else(|| class.conditions.clone());
                let part = self.add(Some(at), tactic, None, class);
                if tactic == Tactic::Dnf {
                    self.split(part, &material.only(guards));
                }
            }
        }
    }

    /// Splits an objective by the first partition, each part by the second, and so on.
    fn apply(&mut self, at: usize, partitions: &[Partition]) {
        let [first, rest @ ..] = partitions else { return };
        for class in &first.classes {
            if self.is_full() {
                return;
            }
            let part = self.add(Some(at), first.tactic, None, class.clone());
            self.apply(part, rest);
        }
    }

    fn facts(&self, at: usize) -> FxHashSet<Term> {
        let valid = self.space.machine.state.terms();
        valid.chain(self.tests.conditions(at)).flat_map(|term| term.conjuncts()).collect()
    }

    fn add(
        &mut self,
        parent: Option<usize>,
        tactic: Tactic,
        case: Option<Name>,
        class: Class,
    ) -> usize {
        let number = self.numbers.entry(tactic).and_modify(|number| *number += 1).or_insert(1);
        let number = if parent.is_some() { format!(r"\_{number}") } else { String::new() };
        let inherited = parent.iter().flat_map(|at| &self.tests.objectives[*at].preferred);
        let objective = Objective {
            name: self.tests.operation.decorated(&format!(r"\_{}{number}", tactic.code())),
            parent,
            tactic,
            case,
            summary: class.summary.unwrap_or_else(|| class.conditions.clone()),
            conditions: class.conditions,
            possible: Vec::new(),
            preferred: inherited.cloned().chain(class.preferred).collect(),
            standing: Standing::Split,
            covered_by: None,
        };
        self.tests.objectives.push(objective);
        self.tests.objectives.len() - 1
    }

    fn is_full(&self) -> bool {
        self.tests.objectives.len() > MAX_OBJECTIVES
    }
}

/// The class without what the facts say already; `None` if they plainly rule it out.
fn within(class: &Class, facts: &FxHashSet<Term>, world: &World) -> Option<Class> {
    let folded = class.conditions.iter().map(|term| fold(term, world));
    let conditions =
        folded.filter(|it| it.as_bool() != Some(true) && !facts.contains(it)).collect_vec();
    let is_ruled_out =
        |term: &Term| term.as_bool() == Some(false) || facts.contains(&term.negated());
    (!conditions.iter().any(is_ruled_out)).then(|| Class { conditions, ..class.clone() })
}
