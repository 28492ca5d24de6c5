//! The compiled search against one that tries every assignment with the reference evaluator.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use gherkinz_engine::explore::{Exploration, Options, Problem, explore};
use gherkinz_engine::{Binding, Value, World, evaluate, holds};
use gherkinz_z::{Conjunct, Machine, Name, Op, Operation, Role, Schema, Term, Type, Variable};
use itertools::Itertools;

use crate::generate::{Generator, declarations, world};

const MACHINES: u64 = 150;
const MAX_STATES: usize = 40;
const MAX_PARAMETERS: usize = 8;

type Declared = Vec<(Variable, Term)>;

struct Sample {
    machine: Machine,
    world: World,
    states: Vec<Binding>,
    /// Each assignment to the inputs and outputs, which all operations share.
    parameters: Vec<Binding>,
}

fn assignments(declared: &Declared, world: &World) -> Vec<Binding> {
    let entries = |(variable, set): &(Variable, Term)| {
        let values = evaluate(set, world, &Binding::default()).unwrap();
        values.as_set().unwrap().iter().map(|value| (variable.name, value.clone())).collect_vec()
    };
    declared.iter().map(entries).multi_cartesian_product().map(Binding::from_iter).collect()
}

fn schema(name: &str, declared: &Declared, conjuncts: Vec<(Role, Term)>) -> Schema {
    let name = Name::new(name);
    let conjunct = |(role, term)| Conjunct { term, role, schema: name, span: None, origin: None };
    let variables = declared.iter().map(|(variable, _)| variable.clone()).collect();
    Schema { name, variables, conjuncts: conjuncts.into_iter().map(conjunct).collect(), span: None }
}

fn memberships(role: Role, declared: &Declared) -> Vec<(Role, Term)> {
    declared.iter().map(|(v, set)| (role, Term::op(Op::In, [v.term(), set.clone()]))).collect()
}

/// Shares the generator's variables out among the state, the parameters and the constants.
fn sample(seed: u64) -> Sample {
    let (mut generator, mut world) = (Generator::new(seed), world());
    let (mut state, mut parameters) = (Declared::new(), Declared::new());
    let mut all = declarations();
    generator.rng.shuffle(&mut all);
    for declaration in all {
        let fits = |group: &Declared, most| {
            assignments(&[&group[..], std::slice::from_ref(&declaration)].concat(), &world).len()
                <= most
        };
        if fits(&state, MAX_STATES) {
            state.push(declaration);
        } else if fits(&parameters, MAX_PARAMETERS) {
            parameters.push(declaration);
        } else {
            let value = generator.rng.choice(assignments(&vec![declaration], &world)).unwrap();
            world.constants = world.constants.with(&value);
        }
    }
    let is_in = |group: &Declared, name| group.iter().any(|(variable, _)| variable.name == name);
    let primed: Declared = state.iter().map(|(v, set)| (v.primed(), set.clone())).collect();
    let everything = [&state[..], &primed, &parameters].concat();
    // Most random terms mention only constants, so some are drawn again.
    let mut term = |ty: &Type, allowed: &dyn Fn(Name) -> bool| {
        let depth = generator.rng.u32(1..4);
        let drawn = std::iter::repeat_with(|| generator.term(ty, depth));
        let usable =
            drawn.filter(|term| !term.mentions(&|name| is_in(&parameters, name) && !allowed(name)));
        usable.take(6).find_or_last(|term| term.mentions(&|name| is_in(&everything, name))).unwrap()
    };
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut case = |name: &str| {
        let mut written = Vec::from_iter(rng.bool().then(|| term(&Type::Bool, &|_| true)));
        for (variable, _) in &state {
            let mut update =
                || Term::equal(variable.primed().term(), term(&variable.ty, &|_| true));
            written.push(match rng.u32(..8) {
                0 | 1 => Term::equal(variable.primed().term(), variable.term()),
                2 => Term::or([update(), update()]),
                3 => term(&Type::Bool, &|_| true)
                    .rename(&|n| (n == variable.name).then(|| n.primed())),
                4 => Term::op(Op::Implies, [update(), term(&Type::Bool, &|_| true)]),
                _ => update(),
            });
        }
        let declared =
            [(Role::State, &state), (Role::State, &primed), (Role::Declared, &parameters)];
        let declared = declared.into_iter().flat_map(|(role, group)| memberships(role, group));
        schema(
            name,
            &everything,
            declared.chain(written.into_iter().map(|t| (Role::Written, t))).collect(),
        )
    };
    let mut inputs = parameters.iter().map(|(variable, _)| variable.clone()).collect_vec();
    let outputs = inputs.split_off(inputs.len().min(1 + seed as usize % 2));
    let operations =
        [("One", vec![case("A")]), ("Two", vec![case("B"), case("C")])].map(|(name, cases)| {
            Operation {
                name: name.into(),
                inputs: inputs.clone(),
                outputs: outputs.clone(),
                cases,
                span: None,
            }
        });

    let states = assignments(&state, &world);
    let start = rng.choice(&states).unwrap();
    let starts = state.iter().map(|(v, _)| {
        (Role::Written, Term::equal(v.term(), world.literal(start.get(v.name).unwrap(), &v.ty)))
    });
    let invariant = (0..2).map(|_| (Role::Written, term(&Type::Bool, &|_| false))).collect();
    let machine = Machine {
        types: world.types.clone(),
        constants: schema("Constants", &Vec::new(), Vec::new()),
        state: schema("State", &state, memberships(Role::State, &state)),
        init: schema(
            "Init",
            &state,
            memberships(Role::State, &state).into_iter().chain(starts).collect(),
        ),
        operations: operations.into(),
        invariant: Some(schema("Invariant", &state, invariant)),
        scope: None,
        always: Vec::new(),
        reachable: Vec::new(),
    };
    Sample { parameters: assignments(&parameters, &world), machine, world, states }
}

#[derive(Debug, Default, PartialEq)]
struct Summary {
    states: u64,
    /// By operation and by case.
    transitions: BTreeMap<Name, u64>,
    /// With the length of the shortest trace.
    findings: BTreeMap<String, usize>,
}

fn by_brute_force(Sample { machine, world, states, parameters }: &Sample) -> Summary {
    let is_initial = |state: &&Binding| holds(&machine.init.predicate(), world, state).unwrap();
    let mut queue: VecDeque<_> = states.iter().filter(is_initial).map(|state| (state, 0)).collect();
    let mut seen: BTreeSet<&Binding> = queue.iter().map(|(state, _)| *state).collect();
    let primed = states.iter().map(|state| state.renamed(|name| Some(name.primed()))).collect_vec();
    let mut summary = Summary::default();
    while let Some((state, depth)) = queue.pop_front() {
        let mut problems = Vec::new();
        let invariant = machine.invariant.as_ref().unwrap();
        for (at, conjunct) in invariant.terms().enumerate() {
            problems.extend(
                (holds(&conjunct, world, state) == Ok(false)).then(|| format!("broken {at}")),
            );
        }
        problems.extend(
            holds(&invariant.predicate(), world, state).err().map(|_| "undefined Invariant".into()),
        );
        let mut is_stuck = true;
        for operation in &machine.operations {
            let mut steps = BTreeSet::new();
            for case in &operation.cases {
                let (predicate, count) =
                    (case.predicate(), summary.transitions.entry(case.name).or_default());
                for (values, (after, primed)) in
                    parameters.iter().cartesian_product(states.iter().zip(&primed))
                {
                    match holds(&predicate, world, &state.with(values).with(primed)) {
                        Ok(false) => continue,
                        Ok(true) => {
                            *count += 1;
                            steps.insert((values, after));
                            queue.extend(seen.insert(after).then_some((after, depth + 1)));
                        }
                        Err(_) => problems.push(format!("undefined {}", operation.name)),
                    }
                    is_stuck = false;
                }
            }
            *summary.transitions.entry(operation.name).or_default() += steps.len() as u64;
            let inputs = |values: &Binding| -> Vec<Option<Value>> {
                operation.inputs.iter().map(|input| values.get(input.name).cloned()).collect()
            };
            if !steps.iter().map(|(values, _)| inputs(values)).all_unique() {
                problems.push(format!("open {}", operation.name));
            }
        }
        for problem in problems.into_iter().chain(is_stuck.then(|| "deadlock".into())) {
            summary.findings.entry(problem).or_insert(depth);
        }
    }
    Summary { states: seen.len() as u64, ..summary }
}

fn summarise(found: &Exploration, machine: &Machine) -> Summary {
    let mut summary = Summary { states: found.states, ..Summary::default() };
    for (counts, operation) in found.operations.iter().zip(&machine.operations) {
        summary.transitions.insert(counts.name, counts.transitions);
        summary
            .transitions
            .extend(operation.cases.iter().map(|case| case.name).zip(counts.cases.clone()));
    }
    for finding in &found.findings {
        let problem = match &finding.problem {
            Problem::Invariant { conjunct } => format!("broken {conjunct}"),
            Problem::Undefined { within, .. } => format!("undefined {within}"),
            Problem::Open { operation, .. } => format!("open {operation}"),
            other => format!("{other:?}").to_lowercase(),
        };
        summary.findings.insert(problem, finding.path.trace.steps.len());
    }
    summary
}

fn assert_traces_are_real(found: &Exploration, Sample { machine, world, .. }: &Sample) {
    for trace in found.findings.iter().map(|finding| &finding.path.trace) {
        let mut state = &trace.start;
        for step in &trace.steps {
            let cases = &machine.operation(step.operation).unwrap().cases;
            let case = cases.iter().find(|case| case.name == step.case).unwrap();
            let after = step.after.renamed(|name| Some(name.primed()));
            let values = state.with(&step.inputs).with(&step.outputs).with(&after);
            assert_eq!(holds(&case.predicate(), world, &values), Ok(true));
            state = &step.after;
        }
    }
}

#[test]
fn the_search_agrees_with_the_evaluator_on_generated_machines() {
    let machines = std::env::var("MACHINES").map_or(MACHINES, |count| count.parse().unwrap());
    let mut lively = 0;
    for seed in 0..machines {
        let sample = sample(seed);
        let found =
            explore(&sample.machine, std::slice::from_ref(&sample.world), &Options::default());
        assert_eq!(summarise(&found, &sample.machine), by_brute_force(&sample), "seed {seed}");
        assert!(found.operations.iter().all(|counts| counts.cut.is_empty()), "seed {seed}");
        assert_traces_are_real(&found, &sample);
        lively += u64::from(found.states > 3);
    }
    assert!(lively > machines / 3, "only {lively} machines have more than three states");
}
