//! Drafts a system's scenarios, and compares the draft with the truth.

use fastrand::Rng;
use gherkinz_bind::{Model, Options, bind};
use gherkinz_diagnostic::Sources;
use gherkinz_draft::draft;
use gherkinz_engine::{Binding, Bounds, Budget, Stepper, Trace, Value, World};
use gherkinz_scenario::{Vocabulary, read_feature};
use gherkinz_z::{Machine, Type};

use crate::examples::REASONS;
use crate::truth::{Operation, Point};

pub struct Drafted {
    pub model: Model,
    pub machine: Machine,
    pub world: World,
}

/// The call's own person, item or first account is always element 0.
const SUBJECT: Value = Value::Atom(0);

impl Drafted {
    pub fn new(feature: &str) -> Result<Drafted, String> {
        let mut sources = Sources::default();
        let file = sources.add("generated.feature", feature);
        let bound = bind(
            read_feature(&sources, file).0.as_slice(),
            &Vocabulary::default(),
            Options::default(),
        );
        if let Some(error) = bound.diagnostics.first() {
            return Err(format!(
                "{}: {}",
                error.message,
                error.span().map_or("", |span| sources.text(span))
            ));
        }
        let machine = draft(&bound.model).map_err(|errors| errors[0].message.clone())?.machine;
        let bounds = Bounds { set_size: 6, ..Bounds::default() };
        let world = World::all(&machine, &bounds, 1)
            .ok()
            .and_then(|mut worlds| worlds.worlds.pop())
            .ok_or("no constants")?;
        Ok(Drafted { model: bound.model, machine, world })
    }

    fn word(&self, ty: &Type, starts: &str) -> Option<Value> {
        let definition =
            self.model.types.iter().find(|definition| *ty == Type::Named(definition.name))?;
        Some(Value::Atom(
            definition
                .branches
                .iter()
                .position(|branch| branch.name.as_str().starts_with(starts))? as u32,
        ))
    }

    /// The whole state at a point, with bystanders that no call should touch.
    fn state(&self, point: Point) -> Binding {
        let atoms = |present: bool| {
            Value::set(present.then_some(SUBJECT).into_iter().chain([Value::Atom(5)]))
        };
        let values = self.model.state.iter().map(|noun| {
            let (ty, phrase) = (&noun.variable.ty, &noun.phrase);
            let value = match &phrase[..4] {
                "tall" => Value::Int(point.uses),
                "allo" => Value::Int(point.limit),
                "desk" => {
                    let [open, shut] = [["open", "yes"], ["shut", "no"]]
                        .map(|words| words.iter().find_map(|word| self.word(ty, word)));
                    let is_shut_fact = phrase.contains("shut");
                    let (wanted, opposite) =
                        if point.open != is_shut_fact { (open, shut) } else { (shut, open) };
                    wanted.unwrap_or(Value::Atom(u32::from(opposite == Some(SUBJECT))))
                }
                "memb" => atoms(point.member),
                "shel" => atoms(point.stocked),
                "hold" => {
                    let items = (1..=point.others_held as u32)
                        .map(Value::Atom)
                        .chain(point.linked.then_some(SUBJECT));
                    Value::set(
                        items
                            .map(|item| Value::pair(SUBJECT, item))
                            .chain([Value::pair(Value::Atom(5), Value::Atom(5))]),
                    )
                }
                _ if *ty == Type::Int => Value::Int(point.level),
                _ => Value::set(
                    [point.level, point.other, 7]
                        .into_iter()
                        .zip(0..)
                        .map(|(level, at)| Value::pair(Value::Atom(at), Value::Int(level))),
                ),
            };
            (noun.variable.name, value)
        });
        values.collect()
    }

    /// The point that a question asks about. What it leaves out is drawn at random.
    pub fn point(&self, situation: &Trace, rng: &mut Rng) -> Point {
        let mut point = Point::random(rng);
        for (name, value) in situation.start.with(&situation.steps[0].inputs).iter() {
            let asked = |open: bool| self.state(Point { open, ..point }).get(name) == Some(value);
            match (&name.as_str()[..4], value.as_int()) {
                ("tall", Some(uses)) => point.uses = uses,
                ("allo", Some(limit)) => point.limit = limit,
                ("amou", Some(amount)) => point.amount = amount,
                (_, Some(level)) => point.level = level,
                (_, None) => point.open = asked(true),
            }
        }
        point
    }

    /// A point at which an operation of the draft differs from the truth.
    pub fn difference(
        &self,
        at: usize,
        truth: &Operation,
        samples: usize,
        rng: &mut Rng,
    ) -> Option<Point> {
        let stepper = Stepper::new(&self.machine, &self.machine.operations[at]);
        let mut points = std::iter::repeat_with(|| Point::random(rng)).take(samples);
        points.find(|point| !self.agrees(&stepper, at, truth, *point))
    }

    fn agrees(&self, stepper: &Stepper<'_>, at: usize, truth: &Operation, point: Point) -> bool {
        let inputs = &self.machine.operations[at].inputs;
        let inputs = inputs.iter().enumerate().map(|(at, input)| {
            let earlier = inputs[..at].iter().filter(|other| other.ty == input.ty).count();
            (
                input.name,
                if input.ty == Type::Int {
                    Value::Int(point.amount)
                } else {
                    Value::Atom(earlier as u32)
                },
            )
        });
        let before = self.state(point);
        let found = stepper
            .transitions(&self.world, &before, &inputs.collect(), 2, Budget::default())
            .transitions;
        // No scenario shows two guards failing at once, so there the call may simply be impossible.
        let [step] = &found[..] else {
            return found.is_empty() && truth.run(point).is_err_and(|failed| failed.len() > 1);
        };
        let outcome = self.model.outcome.as_ref().and_then(|outcome| {
            Some((&outcome.variable.ty, step.outputs.get(outcome.variable.name)?))
        });
        let is = |word: &str| {
            outcome.is_some_and(|(ty, value)| self.word(ty, word).as_ref() == Some(value))
        };
        match truth.run(point) {
            Ok(after) => step.after == self.state(after) && (outcome.is_none() || is("success")),
            // Where two guards fail, either reason is right.
            Err(failed) => {
                step.after == before
                    && if truth.reasons {
                        failed.iter().any(|guard| is(REASONS[*guard]))
                    } else {
                        is("refused")
                    }
            }
        }
    }
}
