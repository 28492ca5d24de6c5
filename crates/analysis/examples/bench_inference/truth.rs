//! Small random systems with known rules, which run without any of gherkinz's own code.

use fastrand::Rng;

/// The values that one call depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Point {
    pub level: i64,
    /// The level of the second account, in a transfer.
    pub other: i64,
    pub uses: i64,
    pub limit: i64,
    pub amount: i64,
    pub open: bool,
    pub member: bool,
    pub stocked: bool,
    pub linked: bool,
    /// How many other items the person has.
    pub others_held: i64,
}

pub const MOST_AMOUNT: i64 = 60;

impl Point {
    pub fn random(rng: &mut Rng) -> Point {
        Point {
            level: rng.i64(0..=120),
            other: rng.i64(0..=120),
            uses: rng.i64(0..=12),
            limit: rng.i64(0..=80),
            amount: rng.i64(0..=MOST_AMOUNT),
            open: rng.bool(),
            member: rng.bool(),
            stocked: rng.bool(),
            linked: rng.bool(),
            others_held: rng.i64(0..=4),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Formula {
    Add { fee: i64 },
    Subtract { fee: i64 },
    Step(i64),
    Multiple(i64),
    Product,
    Growth { percent: i64 },
    Bonus { percent: i64 },
    Copy,
    Capped(i64),
    Floored,
}

impl Formula {
    /// The new level, before any cap or floor.
    fn unlimited(self, Point { level, amount, limit, .. }: Point) -> i64 {
        match self {
            Formula::Add { fee } => level + amount + fee,
            Formula::Subtract { fee } => level - amount - fee,
            Formula::Step(step) => level + step,
            Formula::Multiple(factor) => level + factor * amount,
            Formula::Product => level + amount * limit,
            Formula::Growth { percent } => level + level * percent / 100,
            Formula::Bonus { percent } => level + amount + amount * percent / 100,
            Formula::Copy => amount,
            Formula::Capped(_) => level + amount,
            Formula::Floored => level - amount,
        }
    }

    /// How far the result lies past its cap or floor, if it has one.
    pub fn excess(self, point: Point) -> Option<i64> {
        match self {
            Formula::Capped(cap) => Some(self.unlimited(point) - cap),
            Formula::Floored => Some(-self.unlimited(point)),
            _ => None,
        }
    }

    fn apply(self, point: Point) -> i64 {
        let excess = self.excess(point).unwrap_or(0).max(0);
        self.unlimited(point) + if self == Formula::Floored { excess } else { -excess }
    }

    fn random(rng: &mut Rng) -> Formula {
        let percent = 5 * rng.i64(1..=10);
        match rng.u8(0..14) {
            0 | 1 => Formula::Add { fee: 0 },
            2..=4 => Formula::Subtract { fee: 0 },
            5 => Formula::Add { fee: rng.i64(1..=5) },
            6 => Formula::Subtract { fee: rng.i64(1..=5) },
            7 => Formula::Step(rng.i64(1..=9)),
            8 => Formula::Multiple(rng.i64(2..=6)),
            9 => Formula::Product,
            10 => [Formula::Growth { percent }, Formula::Bonus { percent }][rng.usize(0..2)],
            11 => Formula::Copy,
            12 => Formula::Capped(rng.i64(60..=110)),
            _ => Formula::Floored,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    Affordable { fee: i64 },
    AmountAtMost(i64),
    AmountAtLeast(i64),
    UsesAtMost(i64),
    LevelAtLeast(i64),
    SumAtMost(i64),
    WithinLimit,
    Open,
    Member(bool),
    Stocked(bool),
    Linked(bool),
    HoldsAtMost(i64),
}

impl Guard {
    /// Zero where the guard only just holds, and negative where it fails.
    pub fn slack(self, point: Point) -> i64 {
        let is = |value: bool| i64::from(value) - 1;
        match self {
            Guard::Affordable { fee } => point.level - point.amount - fee,
            Guard::AmountAtMost(most) => most - point.amount,
            Guard::AmountAtLeast(least) => point.amount - least,
            Guard::UsesAtMost(most) => most - point.uses,
            Guard::LevelAtLeast(least) => point.level - least,
            Guard::SumAtMost(most) => most - point.level - point.amount,
            Guard::WithinLimit => point.limit - point.amount,
            Guard::Open => is(point.open),
            Guard::Member(wanted) => is(point.member == wanted),
            Guard::Stocked(wanted) => is(point.stocked == wanted),
            Guard::Linked(wanted) => is(point.linked == wanted),
            Guard::HoldsAtMost(most) => most - point.others_held - i64::from(point.linked),
        }
    }
}

/// What an operation is called on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// One number.
    Plain,
    /// One account's number.
    Account,
    /// Two accounts' numbers.
    Transfer,
    /// A person, who becomes a member or stops being one.
    Person(bool),
    /// A person and an item, which she takes or gives back.
    Loan(bool),
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub verb: &'static str,
    pub shape: Shape,
    pub formula: Formula,
    pub counts: bool,
    pub guards: Vec<Guard>,
    /// Whether each refusal gives its own reason.
    pub reasons: bool,
}

impl Operation {
    /// The values after a call, or the guards that refuse it.
    pub fn run(&self, point: Point) -> Result<Point, Vec<usize>> {
        let failed: Vec<usize> =
            (0..self.guards.len()).filter(|&at| self.guards[at].slack(point) < 0).collect();
        let point = Point { uses: point.uses + i64::from(self.counts), ..point };
        match self.shape {
            _ if !failed.is_empty() => Err(failed),
            Shape::Plain | Shape::Account => {
                Ok(Point { level: self.formula.apply(point), ..point })
            }
            Shape::Transfer => Ok(Point {
                level: self.formula.apply(point),
                other: point.other + point.amount,
                ..point
            }),
            Shape::Person(member) => Ok(Point { member, ..point }),
            Shape::Loan(linked) => Ok(Point { linked, stocked: !linked, ..point }),
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.shape, Shape::Plain | Shape::Account | Shape::Transfer)
    }

    pub fn reads_limit(&self) -> bool {
        self.is_numeric() && self.formula == Formula::Product
            || self.guards.contains(&Guard::WithinLimit)
    }

    fn random(verb: &'static str, shape: Shape, rng: &mut Rng) -> Operation {
        let formula = if shape == Shape::Transfer {
            Formula::Subtract { fee: rng.i64(-3..=3).max(0) }
        } else {
            Formula::random(rng)
        };
        let counts = rng.u8(0..3) == 0;
        let amount = [Guard::AmountAtMost(rng.i64(20..=50)), Guard::AmountAtLeast(rng.i64(3..=15))]
            [rng.usize(0..2)];
        let (mut guards, mut optional) = match (shape, formula) {
            (Shape::Person(joins), _) => (vec![Guard::Member(!joins)], vec![]),
            (Shape::Loan(true), _) => (
                vec![Guard::Stocked(true)],
                vec![Guard::Member(true), Guard::Linked(false), Guard::HoldsAtMost(rng.i64(0..=2))],
            ),
            (Shape::Loan(false), _) => (vec![Guard::Linked(true)], vec![Guard::Member(true)]),
            (_, Formula::Subtract { fee }) => {
                (vec![Guard::Affordable { fee }], vec![amount, Guard::WithinLimit])
            }
            (_, Formula::Add { .. }) => {
                (vec![], vec![amount, Guard::WithinLimit, Guard::SumAtMost(rng.i64(70..=130))])
            }
            _ => (vec![], vec![amount, Guard::LevelAtLeast(rng.i64(5..=30))]),
        };
        optional.push(Guard::Open);
        optional.extend(counts.then(|| Guard::UsesAtMost(rng.i64(2..=9))));
        rng.shuffle(&mut optional);
        optional.truncate(rng.usize(0..=2));
        guards.extend(optional);
        Operation { verb, shape, formula, counts, guards, reasons: rng.bool() }
    }
}

#[derive(Debug, Clone)]
pub struct System {
    pub level: &'static str,
    pub operations: Vec<Operation>,
}

impl System {
    pub fn random(collections: bool, rng: &mut Rng) -> System {
        let mut verbs =
            ["adjusts", "handles", "posts", "books", "processes", "records", "applies", "submits"];
        rng.shuffle(&mut verbs);
        let shapes = match (collections, rng.bool()) {
            (false, _) => vec![Shape::Plain; 3],
            (true, true) => vec![Shape::Account, Shape::Transfer, Shape::Account],
            (true, false) => vec![Shape::Loan(true), Shape::Person(rng.bool()), Shape::Loan(false)],
        };
        let operations = verbs.into_iter().zip(shapes).take(rng.usize(1..=3)).collect::<Vec<_>>();
        let operations = operations
            .into_iter()
            .map(|(verb, shape)| Operation::random(verb, shape, rng))
            .collect();
        System {
            level: ["balance", "stock", "score", "charge", "volume"][rng.usize(0..5)],
            operations,
        }
    }
}
