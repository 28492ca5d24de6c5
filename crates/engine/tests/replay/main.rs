//! Scripts replayed on small specifications.

mod against_listing;
mod verdicts;

use gherkinz_diagnostic::{Sources, Span};
use gherkinz_engine::World;
use gherkinz_engine::replay::{Call, Condition, Outcome, Replayer, Script, Stance};
use gherkinz_z::{Machine, Term, Type, Variable, elaborate, read, read_predicate};

struct Subject {
    machine: Machine,
    span: Span,
}

impl Subject {
    fn new(tex: &str) -> Self {
        let mut sources = Sources::default();
        let file = sources.add("test.tex", tex);
        let tree = read(&sources, file).expect("readable Z");
        Self { machine: elaborate(&tree).expect("a machine"), span: Span::new(file, 0..0) }
    }

    fn world(&self) -> World {
        World { types: self.machine.types.clone(), ..World::default() }
    }

    /// Steps are parted by `;`. Each is `given P`, `call Op`, `when P`, `then P`, `refused` or
    /// `otherwise`. `A` and `B` are individuals of the first type.
    fn script(&self, text: &str) -> Script {
        let machine = &self.machine;
        let mut script = Script::default();
        let set = machine.types.first().map_or("".into(), |set| set.name);
        let people = ["A", "B"].map(|name| Variable { name: name.into(), ty: Type::Named(set) });
        let atom = |variable: &Variable| {
            Some(Term::atom(
                set,
                people.iter().position(|it| it == variable)? as u32,
                variable.name,
            ))
        };
        for step in text.split(';').map(str::trim) {
            let (keyword, rest) = step.split_once(' ').unwrap_or((step, ""));
            let operation = script.calls.last().and_then(|call| machine.operation(call.operation));
            let own = operation.map_or(&machine.state, |operation| &operation.cases[0]);
            let variables = [&own.variables[..], &machine.constants.variables, &people].concat();
            let mut condition = || {
                let term = read_predicate(rest, self.span, &machine.types, &variables).expect(step);
                let named = people.iter().filter(|it| term.mentions(&|name| name == it.name));
                script.individuals.extend(named.filter_map(atom));
                Condition { term: term.substitute(&atom), span: self.span, stance: Stance::Rule }
            };
            match (keyword, script.calls.last_mut()) {
                ("given", _) => script.given.push(condition()),
                ("when", Some(call)) => call.conditions.push(condition()),
                ("then", Some(call)) => call.expected.push(condition()),
                ("refused", Some(call)) => call.expects_refusal = true,
                ("otherwise", Some(call)) => call.otherwise = true,
                ("call", _) => script.calls.push(Call {
                    operation: rest.into(),
                    span: self.span,
                    conditions: Vec::new(),
                    expected: Vec::new(),
                    keeps_the_rest: None,
                    expects_refusal: false,
                    otherwise: false,
                }),
                _ => panic!("not a step: {step}"),
            }
        }
        script
    }

    /// Also holds the quick check to the full one.
    fn replay(&self, text: &str) -> Outcome {
        let (world, script) = (self.world(), self.script(text));
        let replayer = Replayer::new(&self.machine, &world);
        let outcome = replayer.replay(&script);
        assert_eq!(replayer.check_sound(&script).is_ok(), outcome.sound, "{text}\n{outcome:?}");
        outcome
    }
}
