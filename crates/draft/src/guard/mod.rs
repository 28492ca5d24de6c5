//! Finds guards that tell an operation's behaviours apart.
//!
//! The result is a decision list. Groups of observations are taken off one at a time, each with
//! the cheapest test that no remaining observation of another behaviour passes. A case's guard is
//! its own test and the negation of the earlier ones, so two cases never overlap.

mod candidates;
mod clues;
mod cover;
mod quantities;

use gherkinz_bind::{Divide, Number};
use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::Term;
use itertools::Itertools;
use smallvec::SmallVec;

pub use candidates::{Test, tests};
pub use clues::{Clues, stated_limits};

use crate::alike::Alike;
use crate::behaviour::{self, Behaviour};
use crate::budget::Budget;
use crate::cost::Cost;
use crate::evidence::{Clause, Observation};
use crate::{conflict, context, place};

/// More behaviours than this in one context, most with one example, are a look-up table.
const MOST_SINGLE_EXAMPLE_BANDS: usize = 3;
const MOST_PARTIAL_TESTS: usize = 2;
/// Refusals go first where all else is equal, so that a success's guard is a conjunction.
const SUCCESS_FIRST: Cost = 6;

/// The observations of one behaviour in one context.
#[derive(Debug, Clone)]
pub struct Group {
    pub behaviour: usize,
    pub context: Vec<Clause>,
    pub members: Vec<usize>,
}

#[derive(Debug, Clone)]
pub struct Rule {
    pub group: Group,
    /// Alternatives, of which one must hold; none if the context is enough.
    pub tests: Vec<Term>,
    /// Whether no test was found, so that the rule holds only at its examples.
    pub exact: bool,
    /// The observations of other behaviours that the tests keep out.
    pub opponents: Vec<usize>,
}

impl Group {
    fn states_rule(&self) -> bool {
        context::terms(&self.context).any(context::is_rule)
    }

    fn is_wider_than(&self, other: &Group) -> bool {
        self.behaviour == other.behaviour
            && self.context.len() < other.context.len()
            && context::terms(&self.context)
                .all(|term| context::terms(&other.context).contains(term))
    }
}

impl Rule {
    fn plain(group: Group) -> Rule {
        Rule { group, tests: Vec::new(), exact: false, opponents: Vec::new() }
    }
}

pub struct Separator<'a, 's> {
    pub all: &'a [Observation<'s>],
    pub behaviours: &'a [Behaviour],
    pub clues: &'a Clues,
    pub stated_limits: &'a [(Divide, Number)],
    pub budget: &'a Budget,
}

/// The observations that a group's rule must not capture.
#[derive(Default)]
struct Opponents {
    certain: Vec<usize>,
    /// Those that say nothing of something in the group's context, and may be taken not to share it.
    silent: Vec<usize>,
    assuming: Cost,
}

impl Separator<'_, '_> {
    pub fn separate(&self) -> Result<Vec<Rule>, Diagnostic> {
        let (last, mut open): (Vec<Group>, Vec<Group>) =
            self.groups().into_iter().partition(|group| self.all[group.members[0]].call.otherwise);
        let mut rules = Vec::new();
        let mut partial_tests = 0;
        while !open.is_empty() {
            let table = context::table(open.iter().map(|it| &it.context), self.all[0].setting());
            let opponents = open.iter().enumerate().map(|(at, group)| {
                self.opponents(group, table.overlapping(at).map(|other| &open[other]))
            });
            let opponents = opponents.collect_vec();
            let is_alone =
                |at: &usize| opponents[*at].certain.is_empty() && opponents[*at].silent.is_empty();
            // A wider group goes first, as its rule may account for the narrower one's examples too.
            let ready = (0..open.len())
                .filter(|&at| !open.iter().any(|other| other.is_wider_than(&open[at])))
                .collect_vec();
            let mut chosen = ready
                .iter()
                .copied()
                .filter(is_alone)
                .map(|at| Rule::plain(open[at].clone()))
                .collect_vec();
            chosen.sort_by_key(|rule| !rule.group.states_rule());
            let best = |partial: bool| {
                let options = ready.iter().filter(|&&at| !self.is_look_up(&open[at], &open));
                let options =
                    options.filter_map(|&at| self.cheapest(&open[at], &opponents[at], partial));
                options.min_by_key(|(cost, _)| *cost).map(|(_, rule)| rule)
            };
            if chosen.is_empty() {
                chosen.extend(best(false).or_else(|| {
                    partial_tests += 1;
                    (partial_tests <= MOST_PARTIAL_TESTS).then(|| best(true))?
                }));
            }
            if chosen.is_empty() {
                rules.extend(self.keep_examples(&mut open, &opponents)?);
            }
            rules.extend(chosen.into_iter().map(|rule| self.take(rule, &mut open)));
        }
        if let Some([one, other]) = last
            .iter()
            .array_combinations()
            .find(|[one, other]| one.behaviour != other.behaviour && self.overlap(one, other))
        {
            return Err(conflict::between(&self.all[one.members[0]], &self.all[other.members[0]]));
        }
        rules.extend(last.into_iter().map(Rule::plain));
        Ok(rules)
    }

    /// Removes from the open groups the rule's own observations, and those of narrower groups that it captures.
    fn take(&self, mut rule: Rule, open: &mut Vec<Group>) -> Rule {
        let tests = (!rule.tests.is_empty()).then(|| Term::or(rule.tests.clone()));
        let own = rule.group.clone();
        for group in open.iter_mut().filter(|group| group.behaviour == own.behaviour) {
            let is_narrower = own.is_wider_than(group);
            group.members.retain(|&member| {
                let captured = is_narrower && context::all_hold_at(&self.all[member], &tests);
                rule.group.members.extend(captured.then_some(member));
                !captured && own.members.binary_search(&member).is_err()
            });
        }
        open.retain(|group| !group.members.is_empty());
        rule.group.members.sort_unstable();
        rule
    }

    /// One group for each context of each behaviour. An example that a stated rule of its behaviour
    /// covers joins that rule's group.
    fn groups(&self) -> Vec<Group> {
        let mut groups = Vec::new();
        for (at, behaviour) in self.behaviours.iter().enumerate() {
            let clauses = |member: usize| behaviour::general_clauses(&self.all[member], behaviour);
            let by_context = behaviour.members.iter().copied().grouped_by(|&member| {
                (self.all[member].call.otherwise, context::key(clauses(member)))
            });
            let own = by_context.into_iter().map(|members| Group {
                behaviour: at,
                context: clauses(members[0]).cloned().collect(),
                members,
            });
            let (mut stated, mut others): (Vec<Group>, Vec<Group>) =
                own.partition(Group::states_rule);
            for group in &mut others {
                group.members.retain(|&member| {
                    let example = &self.all[member];
                    let covering = stated.iter_mut().find(|rule| {
                        !example.call.otherwise
                            && context::all_hold_at(example, context::terms(&rule.context))
                    });
                    covering.map(|rule| rule.members.push(member)).is_none()
                });
            }
            stated.iter_mut().for_each(|group| group.members.sort_unstable());
            groups
                .extend(stated.into_iter().chain(others).filter(|group| !group.members.is_empty()));
        }
        groups.sort_by_key(|group| group.members[0]);
        groups
    }

    fn overlap(&self, one: &Group, other: &Group) -> bool {
        context::overlap(&one.context, &other.context, self.all[0].setting())
    }

    fn opponents<'g>(&self, group: &Group, near: impl Iterator<Item = &'g Group>) -> Opponents {
        let behaviour = &self.behaviours[group.behaviour];
        let mut opponents = Opponents::default();
        for other in
            near.filter(|other| other.behaviour != group.behaviour && self.overlap(group, other))
        {
            for &at in &other.members {
                let observation = &self.all[at];
                let truths: SmallVec<_, 4> = context::terms(&group.context)
                    .map(|term| (term, context::holds_at(observation, term)))
                    .collect();
                if truths.iter().any(|(_, truth)| *truth == Some(false))
                    || behaviour.admits(observation, self.all)
                {
                    continue;
                }
                let open_terms = truths.iter().filter(|(_, truth)| truth.is_none());
                let speaker = &self.all[group.members[0]];
                match open_terms
                    .filter_map(|(term, _)| clues::assuming_false(term, observation, speaker))
                    .min()
                {
                    Some(cost) => {
                        opponents.silent.push(at);
                        opponents.assuming = opponents.assuming.max(cost);
                    }
                    None => opponents.certain.push(at),
                }
            }
        }
        opponents
    }

    fn is_look_up(&self, group: &Group, open: &[Group]) -> bool {
        let key = context::key(&group.context);
        let single = |other: &&Group| {
            other.members.len() == 1
                && other.context.len() == key.len()
                && context::key(&other.context) == key
        };
        open.iter().filter(single).nth(MOST_SINGLE_EXAMPLE_BANDS).is_some()
    }

    fn cheapest(
        &self,
        group: &Group,
        opponents: &Opponents,
        partial: bool,
    ) -> Option<(Cost, Rule)> {
        let everyone = opponents.certain.iter().chain(&opponents.silent).copied().collect_vec();
        let assuming =
            (!opponents.silent.is_empty()).then(|| (opponents.assuming, opponents.certain.clone()));
        let order =
            if self.behaviours[group.behaviour].refusal.is_some() { 0 } else { SUCCESS_FIRST };
        let options =
            std::iter::once((0, everyone)).chain(assuming).filter_map(|(extra, opponents)| {
                let mut rule = Rule { opponents, ..Rule::plain(group.clone()) };
                if rule.opponents.is_empty() {
                    return Some((extra + order, rule));
                }
                let tests = candidates::tests(self, group, &rule.opponents);
                let chosen = match partial {
                    false => cover::cheapest(&tests, &self.needed(group, &rule.opponents))?,
                    true => vec![cover::widest(&tests)?],
                };
                let passes = |at: &usize| chosen.iter().any(|test| test.passes[*at]);
                rule.group.members = (0..group.members.len())
                    .filter(|at| !partial || passes(at))
                    .map(|at| group.members[at])
                    .collect();
                rule.tests = chosen.iter().map(|test| test.term.clone()).collect();
                Some((extra + order + chosen.iter().map(|test| test.cost).sum::<Cost>(), rule))
            });
        options.min_by_key(|(cost, _)| *cost)
    }

    /// The members that a test must pass. One that the opponents' behaviour explains too may fall
    /// on either side.
    pub fn needed(&self, group: &Group, opponents: &[usize]) -> Vec<bool> {
        let rivals = self
            .behaviours
            .iter()
            .filter(|behaviour| {
                opponents.iter().any(|at| behaviour.members.binary_search(at).is_ok())
            })
            .collect_vec();
        let needed = group
            .members
            .iter()
            .map(|&at| !rivals.iter().all(|rival| rival.admits(&self.all[at], self.all)))
            .collect_vec();
        if needed.contains(&true) { needed } else { vec![true; needed.len()] }
    }

    /// Confines the first open group, and all that it competes with, to their examples.
    fn keep_examples(
        &self,
        open: &mut Vec<Group>,
        opponents: &[Opponents],
    ) -> Result<Vec<Rule>, Diagnostic> {
        let first = open[0].clone();
        let mut rules = Vec::new();
        for (group, opponents) in
            open.iter().zip(opponents).filter(|(group, _)| self.overlap(&first, group))
        {
            let shapes = group
                .members
                .iter()
                .map(|&at| &self.all[at])
                .into_group_map_by(|member| &member.numbers);
            let mut tests = Vec::new();
            for (columns, members) in shapes.into_iter().sorted_by_key(|(columns, _)| *columns) {
                let point = |observation: &Observation<'_>| {
                    columns.iter().map(|column| observation.number(column)).collect_vec()
                };
                let points = members
                    .iter()
                    .map(|member| (point(member), *member))
                    .collect::<std::collections::BTreeMap<_, _>>();
                for opponent in opponents.certain.iter().map(|&at| &self.all[at]) {
                    let theirs = point(opponent);
                    let alike = |mine: &Vec<Option<i64>>| {
                        mine.iter()
                            .zip(&theirs)
                            .all(|(mine, theirs)| theirs.is_none() || mine == theirs)
                    };
                    let clash = points.get(&theirs).or_else(|| {
                        theirs
                            .contains(&None)
                            .then(|| points.iter().find(|(mine, _)| alike(mine)))?
                            .map(|(_, member)| member)
                    });
                    if let Some(member) = clash {
                        return Err(conflict::between(member, opponent));
                    }
                }
                let rows = points
                    .keys()
                    .map(|row| row.iter().flatten().map(|&value| Term::int(value)).collect());
                tests.push(if columns.is_empty() {
                    Term::bool(true)
                } else {
                    place::one_of(columns.clone(), rows.collect())
                });
            }
            rules.push(Rule {
                group: group.clone(),
                tests,
                exact: true,
                opponents: opponents.certain.clone(),
            });
        }
        open.retain(|group| !self.overlap(&first, group));
        Ok(rules)
    }
}
