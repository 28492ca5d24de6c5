//! Situations that no example shows: outside every case, inside two, or refused elsewhere.

use gherkinz_z::Term;
use itertools::Itertools;

use super::{Doubt, DoubtKind, Inquiry};
use crate::alike::Alike;
use crate::context;
use crate::guard::Rule;

/// More cases than this are a table, and asking about each would bury the useful questions.
const MOST_CASES: usize = 12;

/// For each condition of a success, a situation where it alone fails and no case applies.
pub(super) fn uncovered(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let cases = &inquiry.learnt.cases;
    let domain = |case: &crate::case::Case| {
        let behaviour = inquiry.behaviour(case);
        let examples =
            inquiry.members(&case.members).into_iter().map(|member| Term::and(member.equations()));
        inquiry
            .guard(case)
            .into_iter()
            .chain((!behaviour.tabled.is_empty()).then(|| Term::or(examples)))
            .collect_vec()
    };
    let outside = Term::and(cases.iter().map(|case| Term::and(domain(case)).negated()));
    // With the numbers of a success, the answer cannot be due to them.
    let example = inquiry
        .successes()
        .take(1)
        .flat_map(|case| inquiry.learnt.observations[case.members[0]].equations())
        .collect_vec();
    let guards = cases.iter().take(MOST_CASES).map(domain);
    let doubts = guards.flat_map(|guard| {
        let doubts = (0..guard.len()).map(|at| {
            let required =
                guard[..at].iter().cloned().chain([guard[at].negated(), outside.clone()]).collect();
            inquiry.doubt(
                DoubtKind::Uncovered,
                Some(guard[at].negated()),
                required,
                guard[at + 1..]
                    .iter()
                    .cloned()
                    .chain(inquiry.keeps_types())
                    .chain(example.clone())
                    .collect(),
            )
        });
        doubts.collect_vec()
    });
    doubts.distinct_by(|doubt| doubt.about.clone()).collect()
}

/// Where the reasons for two different results hold together.
pub(super) fn overlaps(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let claim = |rule: &Rule| {
        context::terms(&rule.group.context)
            .cloned()
            .chain((!rule.tests.is_empty()).then(|| Term::or(rule.tests.clone())))
            .collect_vec()
    };
    let rules =
        inquiry.learnt.rules.iter().filter(|rule| !rule.exact).take(MOST_CASES).collect_vec();
    let pairs = rules.into_iter().array_combinations().filter(|[first, second]| {
        first.group.behaviour != second.group.behaviour
            && context::overlap(&first.group.context, &second.group.context, inquiry.setting)
    });
    let unshown = pairs
        .map(|[first, second]| (first, second, [claim(first), claim(second)].concat()))
        .filter(|(.., both)| !inquiry.is_shown(both));
    let doubts = unshown.map(|(first, second, both)| {
        let answers = [first, second]
            .map(|rule| inquiry.equations(&inquiry.learnt.behaviours[rule.group.behaviour]));
        Doubt {
            answers: answers.into(),
            ..inquiry.doubt(DoubtKind::Overlap, None, both, Vec::new())
        }
    });
    doubts.collect()
}

/// Where another operation is refused, on quantities that this one uses too.
pub(super) fn borrowed(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let doubts = inquiry.successes().take(MOST_CASES).flat_map(|case| {
        let members = inquiry.members(&case.members);
        let names = members.iter().flat_map(|member| &member.numbers).flat_map(Term::free_names);
        let names = names
            .filter(|name| !name.is_input())
            .chain(inquiry.setting.world.constants.iter().map(|(name, _)| name))
            .collect();
        let unshown = inquiry
            .clues
            .borrowed(inquiry.learnt.name, &names)
            .filter(|test| !members.iter().any(|member| member.before.holds(test) == Some(true)));
        let doubts = unshown.map(|test| {
            let required = inquiry.guard(case).into_iter().chain([test.clone()]).collect();
            inquiry.doubt(DoubtKind::BorrowedGuard, Some(test.clone()), required, Vec::new())
        });
        doubts.collect_vec()
    });
    doubts.collect()
}
