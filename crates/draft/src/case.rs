//! Turns a decision list into cases, each with a guard that stands on its own.

use gherkinz_z::{Interval, Kind, Op, Term};
use itertools::Itertools;

use crate::alike::Alike;
use crate::evidence::{Clause, Observation};
use crate::guard::Rule;
use crate::setting::Setting;
use crate::{context, place};

#[derive(Debug, Clone)]
pub struct Case {
    pub behaviour: usize,
    pub guard: Vec<Clause>,
    pub members: Vec<usize>,
    pub exact: bool,
}

pub fn cases(rules: &[Rule], all: &[Observation<'_>]) -> Vec<Case> {
    let setting = all[0].setting();
    let mut cases: Vec<Case> = Vec::new();
    let table = context::table(rules.iter().map(|rule| &rule.group.context), setting);
    for (at, rule) in rules.iter().enumerate() {
        let group = &rule.group;
        let own = context::terms(&group.context).cloned().collect_vec();
        let otherwise =
            all[group.members[0]].call.otherwise.then(|| all[group.members[0]].call.span);
        let mut guard = group.context.clone();
        let mut shadowed_by = None;
        let earlier = table.overlapping(at).take_while(|other| *other < at);
        for earlier in earlier.map(|other| &rules[other]).filter(|earlier| {
            earlier.group.behaviour != group.behaviour && !(earlier.exact && rule.exact)
        }) {
            if context::overlap(&group.context, &earlier.group.context, setting) {
                let open = context::terms(&earlier.group.context)
                    .filter(|term| context::decides(&own, term, setting) != Some(true))
                    .cloned()
                    .collect_vec();
                if open.is_empty() && earlier.tests.is_empty() {
                    shadowed_by = Some(earlier.group.members[0]);
                }
                let exclusion = exclusion(open, &earlier.tests).conjuncts().into_iter();
                guard.extend(exclusion.map(|term| Clause {
                    term,
                    inferred: otherwise.is_none(),
                    span: otherwise,
                }));
            }
        }
        if !rule.tests.is_empty() {
            guard.extend(
                Term::or(rule.tests.iter().cloned()).conjuncts().into_iter().map(Clause::inferred),
            );
        }
        match shadowed_by
            .and_then(|member| cases.iter_mut().find(|case| case.members.contains(&member)))
        {
            Some(wider) if otherwise.is_none() => wider.members.extend(&group.members),
            _ => cases.push(Case {
                behaviour: group.behaviour,
                guard: simplified(guard, setting),
                members: group.members.clone(),
                exact: rule.exact,
            }),
        }
    }
    let mut cases = merged(cases, setting);
    cases.iter_mut().for_each(|case| case.members.sort_unstable());
    cases.sort_by_key(|case| (all[case.members[0]].refusal.is_some(), case.members[0]));
    cases
}

/// `¬ (context ∧ (test ∨ …))`, as an implication so that the context still guards the tests.
fn exclusion(mut context: Vec<Term>, tests: &[Term]) -> Term {
    let conclusion = match tests {
        [] => context.pop().map_or(Term::bool(false), |last| last.negated()),
        _ => Term::and(tests.iter().map(Term::negated)),
    };
    if context.is_empty() {
        conclusion
    } else {
        Term::op(Op::Implies, [Term::and(context), conclusion])
    }
}

/// Drops what another clause implies, and words comparisons in the plainest way.
fn simplified(guard: Vec<Clause>, setting: &Setting<'_>) -> Vec<Clause> {
    let plain = |clause: Clause| {
        if clause.inferred {
            Clause { term: plainer(&clause.term, setting), ..clause }
        } else {
            clause
        }
    };
    let guard =
        guard.into_iter().map(plain).distinct_by(|clause| clause.term.clone()).collect_vec();
    let is_implied = |at: usize| {
        let implies = |(other, clause): (usize, &Clause)| {
            other != at
                && implies(&clause.term, &guard[at].term)
                && (other < at || !implies(&guard[at].term, &clause.term))
        };
        guard[at].inferred && guard.iter().enumerate().any(implies)
    };
    (0..guard.len()).filter(|&at| !is_implied(at)).map(|at| guard[at].clone()).collect()
}

fn plainer(term: &Term, setting: &Setting<'_>) -> Term {
    let Some((op, [left, right])) = term.as_op() else { return term.clone() };
    if matches!(op, Op::Implies | Op::And | Op::Or) {
        return term.map_children(|part| plainer(part, setting));
    }
    if let (Op::Neq, Kind::Atom { index, .. }, gherkinz_z::Type::Named(ty)) =
        (op, right.kind(), right.ty())
        && let Some([first, second]) = setting
            .model
            .types
            .iter()
            .find(|definition| definition.name == *ty)
            .map(|definition| &definition.branches[..])
    {
        let other = if *index == 0 {
            Term::atom(*ty, 1, second.name)
        } else {
            Term::atom(*ty, 0, first.name)
        };
        return Term::equal(left.clone(), other);
    }
    let is_backwards = !matches!(op, Op::Eq | Op::Neq) && left.as_int().is_some();
    if let Some(mirrored) = op.mirrored().filter(|_| is_backwards && right.as_int().is_none()) {
        return plainer(&Term::op(mirrored, [right.clone(), left.clone()]), setting);
    }
    let some = match (op, right.as_int()) {
        (Op::Gt, Some(0)) | (Op::Ge, Some(1)) => Some(true),
        (Op::Le, Some(0)) | (Op::Lt, Some(1)) => Some(false),
        _ => None,
    };
    match (left.as_op(), some) {
        (Some((Op::Card, [set])), Some(some)) => {
            place::has_value(&inhabited(set), &Term::bool(some))
        }
        _ => term.clone(),
    }
}

/// The predicate that a set is not empty.
fn inhabited(set: &Term) -> Term {
    let image = set
        .as_binary(Op::Image)
        .and_then(|(relation, keys)| Some((relation, keys.children().exactly_one().ok()?)));
    match image.map(|(relation, key)| (relation, relation.as_op(), key)) {
        Some((_, Some((Op::Inverse, [relation])), key)) => {
            Term::op(Op::In, [key.clone(), Term::op(Op::Ran, [relation.clone()])])
        }
        Some((relation, _, key)) => Term::in_domain(relation, key),
        None => Term::op(
            Op::Neq,
            [set.clone(), Term::new(Kind::Op(Op::SetOf, Vec::new()), set.ty().clone())],
        ),
    }
}

/// A one-sided comparison with a number: the quantity, whether it is kept low, and the last value.
pub fn bound(term: &Term) -> Option<(&Term, bool, i128)> {
    match term.as_interval().filter(|_| term.as_binary(Op::In).is_none())? {
        (quantity, Interval { low: i128::MIN, high }) => Some((quantity, true, high)),
        (quantity, Interval { low, high: i128::MAX }) => Some((quantity, false, low)),
        _ => None,
    }
}

pub fn implies(one: &Term, other: &Term) -> bool {
    bound(one).and(bound(other)).is_some() && other.settled_by([one]) == Some(true)
}

/// Joins cases of one behaviour whose guards differ in one word, or of which one is wider.
fn merged(cases: Vec<Case>, setting: &Setting<'_>) -> Vec<Case> {
    let mut merged: Vec<Case> = Vec::new();
    for mut case in cases {
        while let Some((at, guard)) = merged.iter().enumerate().find_map(|(at, known)| {
            (known.behaviour == case.behaviour && known.exact == case.exact)
                .then(|| Some((at, union(&known.guard, &case.guard, setting)?)))?
        }) {
            let known = merged.remove(at);
            case = Case { guard, members: [known.members, case.members].concat(), ..case };
        }
        merged.push(case);
    }
    merged
}

fn union(one: &[Clause], other: &[Clause], setting: &Setting<'_>) -> Option<Vec<Clause>> {
    let only = |mine: &[Clause], theirs: &[Clause]| {
        context::terms(mine).positions(|term| !context::terms(theirs).contains(term)).collect_vec()
    };
    let (at, theirs) = match (&only(one, other)[..], &only(other, one)[..]) {
        ([], _) => return Some(one.to_vec()),
        (_, []) => return Some(other.to_vec()),
        ([mine], [theirs]) => (*mine, &other[*theirs]),
        _ => return None,
    };
    let mut guard = one.to_vec();
    if one[at].term == theirs.term.negated() {
        guard.remove(at);
        return Some(guard);
    }
    let ((place, mine), (same, more)) = (choice(&one[at].term)?, choice(&theirs.term)?);
    let words = mine.iter().chain(more).cloned().sorted().dedup().collect_vec();
    let of_type = setting
        .model
        .types
        .iter()
        .find(|definition| *place.ty() == gherkinz_z::Type::Named(definition.name))?;
    if words.len() == of_type.branches.len() {
        guard.remove(at);
    } else {
        guard[at] = Clause {
            term: Term::op(Op::In, [place.clone(), place::set_of(words)]),
            inferred: one[at].inferred || theirs.inferred,
            ..one[at]
        };
    }
    (place == same).then_some(guard)
}

/// Reads `x = a` and `x ∈ {a, b}` as a place and its words.
pub fn choice(term: &Term) -> Option<(&Term, &[Term])> {
    let (place, words) = match term.as_op()? {
        (Op::Eq, [place, word]) => (place, std::slice::from_ref(word)),
        (Op::In, [place, set]) => (place, set.as_op().filter(|(op, _)| *op == Op::SetOf)?.1),
        _ => return None,
    };
    words.iter().all(|word| matches!(word.kind(), Kind::Atom { .. })).then_some((place, words))
}
