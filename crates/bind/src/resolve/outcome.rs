//! The output that tells a refusal from a success.

use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::{Branch, Name, Operation, Term, Type, TypeDefinition, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::label::{Key, Label, listing, value_key};
use super::lower::Lowered;
use super::names::{Namer, camel_case, type_names, word_names};
use super::plot::{Plot, Verdict};
use super::types::Types;

#[derive(Debug, Clone)]
pub struct Outcomes {
    pub variable: Variable,
    pub success: Term,
    /// That the outcome is success.
    pub succeeds: Term,
    pub refused: Option<Term>,
    /// Each constant but success, with the key of the reason that it stands for.
    reasons: Arc<[(Key, Term)]>,
}

impl Outcomes {
    /// Defines the type of outcomes, if any call is refused.
    pub fn infer(plots: &[Plot], types: &mut Types, namer: &mut Namer) -> Option<Self> {
        let refusals = plots.iter().flat_map(|plot| &plot.calls).filter(|turn| turn.is_refused());
        let reasons = refusals.flat_map(|turn| {
            let given: Vec<&str> =
                turn.verdicts.iter().filter_map(|verdict| verdict.reason.as_deref()).collect();
            if given.is_empty() { vec!["refused"] } else { given }
        });
        let reasons: Vec<&str> = reasons.unique_by(|reason| reason_key(reason)).collect();
        reasons.first()?;
        let label = Label::new("outcome");
        let ty = namer.claim(&type_names(label));
        let names: Vec<Name> = ["success"]
            .iter()
            .chain(&reasons)
            .map(|word| namer.claim(&word_names(word, label)))
            .collect();
        types.define(TypeDefinition {
            name: ty,
            branches: names.iter().map(|&name| Branch { name, argument: None }).collect(),
        });
        let mut atoms = names.into_iter().zip(0..).map(|(name, index)| Term::atom(ty, index, name));
        let variable = Variable { name: namer.variable(label).decorated("!"), ty: Type::Named(ty) };
        let success = atoms.next()?;
        Some(Self::new(variable, success, reasons.into_iter().map(reason_key).zip(atoms).collect()))
    }

    /// For each of a specification's operations, the output whose type has a constant for success.
    pub fn of_each(operations: &[Operation], types: &Types) -> Vec<Option<Self>> {
        let mut known = FxHashMap::default();
        let mut of =
            |output| known.entry(output).or_insert_with(|| Self::of(output, types)).clone();
        operations.iter().map(|operation| operation.outputs.iter().find_map(&mut of)).collect()
    }

    fn of(variable: &Variable, types: &Types) -> Option<Self> {
        let Type::Named(ty) = variable.ty else { return None };
        let constants =
            types.branches(ty).iter().zip(0..).filter(|(branch, _)| branch.argument.is_none());
        let keyed = constants.map(|(branch, index)| {
            (reason_key(branch.name.as_str()), Term::atom(ty, index, branch.name))
        });
        let (successes, reasons): (Vec<_>, _) = keyed.partition(|(key, _)| {
            matches!(key.as_str(), "success" | "ok" | "okay" | "outcomesuccess")
        });
        Some(Self::new(variable.clone(), successes.into_iter().next()?.1, reasons))
    }

    fn new(variable: Variable, success: Term, reasons: Vec<(Key, Term)>) -> Self {
        let succeeds = Term::equal(variable.term(), success.clone());
        let mut outcomes =
            Self { variable, success, succeeds, refused: None, reasons: reasons.into() };
        outcomes.refused = outcomes.constant("refused").cloned();
        outcomes
    }

    /// A constant whose name had to differ from its reason starts with `outcome`.
    pub fn constant(&self, reason: &str) -> Option<&Term> {
        let name = camel_case(Label::new(reason).text());
        let keys = [reason_key(reason), reason_key(&name), reason_key(&format!("outcome {name}"))];
        keys.iter()
            .find_map(|key| self.reasons.iter().find(|(known, _)| known == key))
            .map(|(_, constant)| constant)
    }

    pub fn expectation(&self, verdict: &Verdict, at: Span) -> Lowered<Term> {
        let Some(reason) = &verdict.reason else {
            return Ok(if verdict.is_refusal {
                self.succeeds.negated()
            } else {
                self.succeeds.clone()
            });
        };
        let constant = self.constant(reason).ok_or_else(|| {
            let known = listing(self.reasons.iter().map(|(_, constant)| constant.shown()));
            Diagnostic::error(format!("`{}` has no value for `{reason}`", self.variable.name))
                .at(at, "")
                .hint(format!("give one of {known} as the reason, or write `it should be refused`"))
        })?;
        Ok(Term::equal(self.variable.term(), constant.clone()))
    }
}

fn reason_key(reason: &str) -> Key {
    value_key(Label::new(reason).text())
}
