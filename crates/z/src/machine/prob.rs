//! What ProB would reject or search only partly, going by ProZ's documented rules.

use gherkinz_diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::reserved::B_RESERVED;
use crate::tree::{Paragraph, Specification};
use crate::{Conjunct, Machine, Name, Op, Schema, Term, Type, Variable};

/// Warnings for a specification and the machine that it elaborates to.
///
/// They need no search, so they leave out ProB's limits on the number of solutions.
pub fn prob_warnings(specification: &Specification, machine: &Machine) -> Vec<Diagnostic> {
    let mut warnings = super::find(specification).map(|(_, found)| found).unwrap_or_default();
    warnings.extend(specification.paragraphs.iter().flat_map(about_paragraph));
    let cases = machine.operations.iter().flat_map(|operation| &operation.cases);
    let all = [&machine.constants, &machine.state, &machine.init].into_iter().chain(cases);
    let conjuncts = all.chain(&machine.invariant).chain(&machine.scope).flat_map(|s| &s.conjuncts);
    warnings.extend(conjuncts.unique_by(|conjunct| &conjunct.term).filter_map(about_operators));
    for schema in [&machine.constants, &machine.init] {
        warnings.extend(unbounded(&schema.variables, schema, schema.name));
    }
    for operation in &machine.operations {
        let about = |case| unbounded(&operation.inputs, case, operation.name);
        let found = operation.cases.iter().flat_map(about);
        warnings.extend(found.unique_by(|warning| warning.message.clone()));
    }
    warnings.extend(too_large_for_fuzz(machine));
    warnings.sort_by_key(Diagnostic::span);
    warnings.into_iter().unique().collect()
}

/// ProB reads Z through fuzz, whose tables have fixed sizes.
fn too_large_for_fuzz(machine: &Machine) -> Option<Diagnostic> {
    const MAX_STATE_VARIABLES: usize = 1024;
    let message =
        format!("fuzz and ProB cannot read more than {MAX_STATE_VARIABLES} state variables");
    let warning = Diagnostic::warning(message).at(machine.state.span, "").hint("split the model");
    (machine.state.variables.len() > MAX_STATE_VARIABLES).then_some(warning)
}

fn about_paragraph(paragraph: &Paragraph) -> Vec<Diagnostic> {
    let formal = match paragraph {
        Paragraph::Axioms { formals, .. }
        | Paragraph::Schema { formals, .. }
        | Paragraph::Definition { formals, .. }
        | Paragraph::Abbreviation { formals, .. } => formals.first(),
        Paragraph::GivenSets(_)
        | Paragraph::FreeType { .. }
        | Paragraph::Constraint(_)
        | Paragraph::Conjecture { .. }
        | Paragraph::Directive { .. } => None,
    };
    let generic = formal.map(|formal| {
        Diagnostic::warning("ProB does not support generic definitions")
            .at(formal.place, "")
            .hint("write the definition out for each type that it is used with")
    });
    let names = crate::check::defined(paragraph).into_iter();
    let reserved =
        names.filter(|symbol| B_RESERVED.contains(&symbol.name.as_str())).map(|symbol| {
            Diagnostic::warning(format!(
                "`{}` is a keyword of B, into which ProB translates Z",
                symbol.name
            ))
            .at(symbol.place, "")
            .hint("choose another name")
        });
    generic.into_iter().chain(reserved).collect()
}

fn about_operators(conjunct: &Conjunct) -> Option<Diagnostic> {
    let uses = |test: &dyn Fn(Op, &[Term]) -> bool| {
        conjunct.term.any(&mut |term| term.as_op().is_some_and(|(op, operands)| test(op, operands)))
    };
    let is_negative = |term: &Term| {
        term.as_int().is_some_and(|value| value < 0) || matches!(term.as_op(), Some((Op::Neg, _)))
    };
    let (message, hint) = if uses(&|op, _| op == Op::ReflexiveClosure) {
        (r"ProB does not support `\star`", r"write `R\plus \cup \id X`")
    } else if uses(&|op, operands| op == Op::Mod && operands.iter().any(is_negative)) {
        (
            r"ProB does not support `\mod` of a negative number",
            "add a multiple of the divisor first",
        )
    } else {
        return None;
    };
    Some(Diagnostic::warning(message).at(conjunct.span, "").hint(hint))
}

/// The conjuncts that mention each name.
type Mentions<'a> = FxHashMap<Name, Vec<&'a Conjunct>>;

/// Warns of the numbers that a schema leaves without a limit, as far as its conjuncts show.
fn unbounded(variables: &[Variable], schema: &Schema, owner: Name) -> Vec<Diagnostic> {
    let numbers = variables.iter().filter(|v| v.ty == Type::Int).map(|v| v.name).collect_vec();
    let mut mentions = Mentions::default();
    for conjunct in schema.conjuncts.iter().filter(|_| !numbers.is_empty()) {
        for name in conjunct.term.free_names() {
            mentions.entry(name).or_default().push(conjunct);
        }
    }
    let warning = |name: Name| {
        let first = about(name, &mentions).next().and_then(|conjunct| conjunct.span);
        Diagnostic::warning(format!(
            "`{name}` is unbounded in `{owner}`, so ProB tries only -1 to 3"
        ))
        .at(first.or(schema.span), first.map_or("this schema does not limit it", |_| ""))
        .hint(r"declare it with a range, such as `0 \upto 100`")
    };
    numbers.into_iter().filter(|name| !is_limited(*name, &mentions)).map(warning).collect()
}

fn about<'a>(name: Name, mentions: &'a Mentions<'_>) -> impl Iterator<Item = &'a Conjunct> {
    mentions.get(&name).into_iter().flatten().copied()
}

/// Whether a number is limited both ways: by itself, or by an equation that fixes a limited one.
fn is_limited(name: Name, mentions: &Mentions<'_>) -> bool {
    let is_confined = |name: Name, skipped: Option<&Term>| {
        let others = about(name, mentions).filter(|conjunct| Some(&conjunct.term) != skipped);
        let limits = others.map(|conjunct| limits(name, &conjunct.term)).collect_vec();
        limits.iter().any(|limit| limit.0) && limits.iter().any(|limit| limit.1)
    };
    let confines = |conjunct: &Conjunct| {
        let result = conjunct.term.as_binary(Op::Eq).filter(|(left, _)| *left.ty() == Type::Int);
        let result = result.and_then(|(left, _)| left.as_var());
        result.is_some_and(|result| is_confined(result, Some(&conjunct.term)))
    };
    is_confined(name, None) || about(name, mentions).any(confines)
}

/// Whether a predicate gives a number a lower limit, and whether it gives it an upper one.
fn limits(name: Name, predicate: &Term) -> (bool, bool) {
    let has = |term: &Term| term.has_free(name);
    let Some((op, operands)) = predicate.as_op().filter(|_| has(predicate)) else {
        return (has(predicate), has(predicate));
    };
    let each = || operands.iter().map(|operand| limits(name, operand));
    match (op, operands) {
        (Op::And, _) => each().fold((false, false), |a, b| (a.0 || b.0, a.1 || b.1)),
        (Op::Or, _) => each().fold((true, true), |a, b| (a.0 && b.0, a.1 && b.1)),
        (Op::Lt | Op::Le, [low, high]) | (Op::Gt | Op::Ge, [high, low]) => {
            let subtracted =
                |side: &Term| side.as_binary(Op::Sub).is_some_and(|(_, taken)| has(taken));
            let above = (has(high) && !subtracted(high)) || subtracted(low);
            (above, !above)
        }
        (Op::In, [member, set]) if has(member) => {
            (true, !matches!(set.as_op(), Some((Op::Nat | Op::Nat1, _))))
        }
        (Op::Eq, [left, right]) => {
            // An equation that only works out a result limits nothing else.
            let is_result =
                |side: &Term| side.as_var().is_some_and(|other| other != name && other.is_result());
            let fixed = !is_result(left) && !is_result(right);
            (fixed, fixed)
        }
        _ => (false, false),
    }
}
