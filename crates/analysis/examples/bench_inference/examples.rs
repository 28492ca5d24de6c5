//! Writes a system's example scenarios. Titles and verbs give no hint of the rules.

use std::fmt::Write;

use fastrand::Rng;

use crate::truth::{Guard, MOST_AMOUNT, Operation, Point, Shape, System};

pub const REASONS: [&str; 3] = ["alpha", "beta", "gamma"];
const OTHER_ITEMS: [&str; 4] = ["Dune", "Kim", "Ubik", "Nana"];

fn draw(rng: &mut Rng, wanted: impl Fn(Point) -> bool) -> Option<Point> {
    std::iter::repeat_with(|| Point::random(rng))
        .take(200_000)
        .find(|point| point.amount > 0 && wanted(*point))
}

/// Three successes, and examples on both sides of each boundary.
pub fn around_boundaries(operation: &Operation, rng: &mut Rng) -> Vec<Point> {
    let within = |point: Point| operation.formula.excess(point).is_none_or(|excess| excess < 0);
    // A loan that no guard asks about goes unmentioned, so the example must not have one.
    let is_shown = |point: Point| {
        !point.linked || operation.guards.iter().any(|guard| matches!(guard, Guard::Linked(_)))
    };
    let mut points: Vec<Point> = (0..3)
        .filter_map(|_| {
            draw(rng, |point| operation.run(point).is_ok() && within(point) && is_shown(point))
        })
        .collect();
    for guard in &operation.guards {
        let others_hold = |point: Point| {
            is_shown(point)
                && operation.guards.iter().all(|other| other == guard || other.slack(point) >= 0)
        };
        points.extend([0, -1].into_iter().filter_map(|slack| {
            draw(rng, |point| others_hold(point) && guard.slack(point) == slack)
        }));
    }
    if operation.is_numeric() && operation.formula.excess(points[0]).is_some() {
        let past = |point: Point, excess: &std::ops::Range<i64>| {
            operation.formula.excess(point).is_some_and(|by| excess.contains(&by))
        };
        points.extend([0..1, 1..2, 2..99].iter().filter_map(|excess| {
            draw(rng, |point| operation.run(point).is_ok() && past(point, excess))
        }));
    }
    points
}

/// Two of the examples from [`around_boundaries`]: the two sides of one guard, if there is any.
pub fn one_boundary(operation: &Operation, rng: &mut Rng) -> Vec<Point> {
    let points = around_boundaries(operation, rng);
    let refusals = (1..points.len()).filter(|&at| operation.run(points[at]).is_err());
    let last = rng.choice(refusals.collect::<Vec<_>>()).unwrap_or(1);
    points[last - 1..=last].to_vec()
}

/// A success, and a refusal if there is one, anywhere at all.
pub fn any_two(operation: &Operation, rng: &mut Rng) -> Vec<Point> {
    [true, operation.guards.is_empty()]
        .into_iter()
        .filter_map(|ok| draw(rng, |point| operation.run(point).is_ok() == ok))
        .collect()
}

pub fn feature(system: &System, examples: &[Vec<Point>]) -> Result<String, std::fmt::Error> {
    let mut text = "Feature: Generated\n\n  @types\n  Scenario: Types\n".to_owned();
    if system.operations[0].is_numeric() {
        writeln!(text, "    * the amount is between 0 and {MOST_AMOUNT}")?;
    } else {
        text.push_str("    * the members are a set of people\n    * the shelf is a set of items\n");
    }
    for (operation, points) in system.operations.iter().zip(examples) {
        for (number, point) in points.iter().enumerate() {
            writeln!(text, "\n  Scenario: Example {}", number + 1)?;
            let (given, when, then) = steps(system, operation, *point);
            for (keyword, steps) in [("Given", given), ("When", vec![when]), ("Then", then)] {
                steps.iter().try_for_each(|step| writeln!(text, "    {keyword} {step}"))?;
            }
        }
    }
    Ok(text)
}

fn steps(
    system: &System,
    operation: &Operation,
    point: Point,
) -> (Vec<String>, String, Vec<String>) {
    let (verb, amount) = (operation.verb, point.amount);
    let when = match operation.shape {
        Shape::Plain => format!("the clerk {verb} {amount}"),
        Shape::Account => format!("the clerk {verb} {amount} on account \"A\""),
        Shape::Transfer => format!("the clerk {verb} {amount} from account \"A\" to account \"B\""),
        Shape::Person(_) => format!("\"Ada\" {verb}"),
        Shape::Loan(_) => format!("\"Ada\" {verb} \"Emma\""),
    };
    let mut given = changing(system, operation, point, false);
    let has = |wanted: fn(&Guard) -> bool| operation.guards.iter().any(wanted);
    given.extend(operation.reads_limit().then(|| format!("the allowance is {}", point.limit)));
    given.extend(
        has(|guard| *guard == Guard::Open)
            .then(|| format!("the desk is {}", if point.open { "open" } else { "shut" })),
    );
    if matches!(operation.shape, Shape::Loan(_)) {
        given.extend(
            has(|guard| matches!(guard, Guard::Member(_)))
                .then(|| membership("Ada", "members", point.member, false)),
        );
        let held = if has(|guard| matches!(guard, Guard::HoldsAtMost(_))) {
            point.others_held as usize
        } else {
            0
        };
        given.extend(OTHER_ITEMS.iter().take(held).map(|item| format!("\"Ada\" holds \"{item}\"")));
        // An author gives only what matters, and a membership that is given is a stated condition.
        given.retain(|step| {
            !step.contains("\"Emma\"")
                || has(if step.contains("shelf") {
                    |guard| matches!(guard, Guard::Stocked(_))
                } else {
                    |guard| matches!(guard, Guard::Linked(_))
                })
        });
    }
    let then = match operation.run(point) {
        Ok(after) => changing(system, operation, after, true),
        Err(failed) if operation.reasons => {
            vec![format!("there should be an \"{}\" error", REASONS[failed[0]])]
        }
        Err(_) => vec!["it should be refused".to_owned()],
    };
    (given, when, then)
}

/// The steps for what the operation changes, before or after it.
fn changing(system: &System, operation: &Operation, point: Point, after: bool) -> Vec<String> {
    let is = if after { "should be" } else { "is" };
    let account =
        |name: &str, value: i64| format!("the {} of account \"{name}\" {is} {value}", system.level);
    let holds = [["does not hold", "holds"], ["should not hold", "should hold"]]
        [usize::from(after)][usize::from(point.linked)];
    let mut steps = match operation.shape {
        Shape::Plain => vec![format!("the {} {is} {}", system.level, point.level)],
        Shape::Account => vec![account("A", point.level)],
        Shape::Transfer => vec![account("A", point.level), account("B", point.other)],
        Shape::Person(_) => vec![membership("Ada", "members", point.member, after)],
        Shape::Loan(_) => vec![
            membership("Emma", "shelf", point.stocked, after),
            format!("\"Ada\" {holds} \"Emma\""),
        ],
    };
    steps.extend(operation.counts.then(|| format!("the tally {is} {}", point.uses)));
    steps
}

fn membership(name: &str, set: &str, present: bool, after: bool) -> String {
    let is = [["is not", "is"], ["should not be", "should be"]][usize::from(after)]
        [usize::from(present)];
    format!("\"{name}\" {is} in the {set}")
}
