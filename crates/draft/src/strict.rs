//! What `--strict` objects to.

use gherkinz_bind::Model;
use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::Type;

use crate::Draft;
use crate::alike::Alike;

/// One error for each assumption and each undeclared noun or word.
pub fn strict_errors(model: &Model, draft: &Draft) -> Vec<Diagnostic> {
    let assumed = draft.assumptions.iter().map(|assumption| {
        let error =
            Diagnostic::error(format!("assumed: {}", assumption.text.trim_end_matches('.')))
                .at(assumption.span, "");
        if assumption.confirmation.is_empty() {
            error
        } else {
            error.hint(format!("if that is right, say so:\n{}", assumption.confirmation))
        }
    });
    let is_declared = |ty: &Type| {
        let nouns = model.state.iter().chain(model.constants.iter().map(|constant| &constant.noun));
        *ty != Type::Int
            && nouns
                .filter(|noun| noun.declared.is_some())
                .any(|noun| contains(&noun.variable.ty, ty))
    };
    // An input or output that takes its values from a declared type needs no declaration of its own.
    let parameters = model
        .operations
        .iter()
        .flat_map(|signature| signature.inputs.iter().chain(&signature.outputs));
    let nouns = model.state.iter().chain(parameters.filter(|noun| !is_declared(&noun.variable.ty)));
    let reported = |noun: &&gherkinz_bind::Noun| {
        noun.variable.ty == Type::Int
            && draft.assumptions.iter().any(|assumption| {
                assumption.span == Some(noun.first_mention)
                    && assumption.confirmation.starts_with("@types")
            })
    };
    let undeclared = nouns
        .filter(|noun| noun.declared.is_none() && !reported(noun))
        .distinct_by(|noun| noun.variable.name)
        .map(|noun| {
            let form = match &noun.variable.ty {
                Type::Int => "is between … and …",
                Type::Named(_) => "is one of …",
                Type::Bool | Type::Set(_) | Type::Tuple(_) | Type::Binding(_) => "is a set of …",
            };
            Diagnostic::error(format!("the {} is not declared", noun.phrase))
                .at(noun.first_mention, "first mentioned here")
                .hint(format!("in a `@types` scenario, add `* the {} {form}`", noun.phrase))
        });
    assumed.chain(undeclared).collect()
}

fn contains(whole: &Type, part: &Type) -> bool {
    whole == part || whole.parts().any(|inner| contains(inner, part))
}
