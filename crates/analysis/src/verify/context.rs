//! What the rest of a model adds to one scenario's meaning.

use std::borrow::Cow;

use gherkinz_bind::{DeclarationKind, Model, Scenario};
use gherkinz_engine::replay::{Call, Condition, Script, Stance};
use gherkinz_z::{Name, Op, Term};

/// The scenario's script, with open inputs held to their `@types`, and with "no other scenario
/// applies" spelled out.
pub(super) fn script_of<'a>(scenario: &'a Scenario, model: &Model) -> Cow<'a, Script> {
    let mut script = Cow::Borrowed(&scenario.script);
    for (at, call) in scenario.script.calls.iter().enumerate() {
        let mut added = declared_inputs(call, model);
        if call.otherwise {
            let others = other_situations(call.operation, model);
            // An example stands for more situations than it names, so these may not be all.
            script.to_mut().calls[at].otherwise = !others.iter().all(|(_, stated)| *stated);
            added
                .extend(others.into_iter().filter_map(|(situation, _)| Some(situation?.negated())));
        }
        for term in added {
            let condition = Condition { term, span: call.span, stance: Stance::Rule };
            script.to_mut().calls[at].conditions.push(condition);
        }
    }
    script
}

fn declared_inputs(call: &Call, model: &Model) -> Vec<Term> {
    let is_fixed = |input: Name| {
        let mut equations = call.conditions.iter().filter_map(|it| it.term.as_binary(Op::Eq));
        equations.any(|(left, _)| left.as_var() == Some(input))
    };
    let signatures = model.operations.iter().filter(|signature| signature.name == call.operation);
    let inputs = signatures.flat_map(|signature| &signature.inputs);
    let open: Vec<_> = inputs.filter(|input| !is_fixed(input.variable.name)).collect();
    let is_open = |name| open.iter().any(|input| input.variable.name == name);

    let sets = (open.iter().filter(|input| input.declared.is_some()))
        .filter_map(|input| Some(Term::op(Op::In, [input.variable.term(), input.set.clone()?])));
    let rules = (model.declarations.iter().filter(|it| it.kind == DeclarationKind::Types))
        .map(|it| &it.condition.term)
        .filter(|rule| rule.mentions(&is_open) && !rule.mentions(&|n| n.is_input() && !is_open(n)));
    sets.chain(rules.cloned()).collect()
}

/// For each other call of the operation: when it applies, if that can be said without its
/// individuals and earlier calls, and whether that is all stated as rules.
fn other_situations(operation: Name, model: &Model) -> Vec<(Option<Term>, bool)> {
    let mut situations = Vec::new();
    for Scenario { script, .. } in &model.scenarios {
        for (at, call) in script.calls.iter().enumerate() {
            if call.operation == operation && !call.otherwise {
                let mut conditions = script.given.iter().chain(&call.conditions);
                let situation = (at == 0 && script.individuals.is_empty())
                    .then(|| Term::and(conditions.clone().map(|it| it.term.clone())));
                let stated = situation.is_some() && conditions.all(|it| it.stance == Stance::Rule);
                situations.push((situation, stated));
            }
        }
    }
    situations
}
